// Makes a loaded interpreter a fork server, for warm.py. The interpreter calls serve(), which returns
// only in a copy of it: inside a job's namespaces, on its streams, without capabilities, as a child of its
// supervisor, and with the arguments in the variable FORK_ARGUMENTS.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REQUESTS = 3, ANSWERS = 4, MOST_DESCRIPTORS = 64 };

static int must(int result) {
    if (result < 0) {
        perror("fork server");
        _exit(1);
    }
    return result;
}

static int open_of(const char *pid, const char *folder, const char *name, int flags) {
    char path[128];
    snprintf(path, sizeof path, "/proc/%s/%s/%s", pid, folder, name);
    return must(open(path, flags | O_CLOEXEC));
}

static void join(int namespace) {
    must(setns(namespace, 0));
    close(namespace);
}

// An interpreter may have duplicated its standard streams, so every copy of one is replaced.
static void take_streams(const int streams[3]) {
    struct stat standard[3], other;
    for (int stream = 0; stream < 3; stream++) must(fstat(stream, &standard[stream]));
    for (int descriptor = 0; descriptor < MOST_DESCRIPTORS; descriptor++)
        for (int stream = 0; stream < 3; stream++)
            if (!fstat(descriptor, &other) && other.st_dev == standard[stream].st_dev &&
                other.st_ino == standard[stream].st_ino)
                must(dup3(streams[stream], descriptor, descriptor < 3 ? 0 : O_CLOEXEC));
    for (int stream = 0; stream < 3; stream++) close(streams[stream]);
}

// A copy would otherwise share these with the server, and so with the next job.
static void renew_event_descriptors(void) {
    for (int descriptor = 3; descriptor < MOST_DESCRIPTORS; descriptor++) {
        char path[64], kind[64] = "";
        snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
        if (readlink(path, kind, sizeof kind - 1) < 0 || strncmp(kind, "anon_inode:[event", 17)) continue;
        int fresh = must(strstr(kind, "poll") ? epoll_create1(0) : eventfd(0, EFD_NONBLOCK));
        must(dup3(fresh, descriptor, O_CLOEXEC));
        close(fresh);
    }
}

static void drop_capabilities(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[2] = {0};
    for (int capability = 0; !prctl(PR_CAPBSET_DROP, capability, 0, 0, 0); capability++) {}
    must(syscall(SYS_capset, &header, none));
}

void serve(void) {
    static char line[1 << 16];
    static volatile pid_t started;
    dprintf(ANSWERS, "ready\n");
    for (ssize_t length; (length = TEMP_FAILURE_RETRY(read(REQUESTS, line, sizeof line))) > 0;) {
        line[length - 1] = 0;
        char *rest = line, *supervisor = strsep(&rest, "\x1f");
        int own = open_of("self", "ns", "pid", O_RDONLY);
        join(open_of(supervisor, "ns", "pid", O_RDONLY));
        started = -1;
        pid_t between = vfork(); // it shares our memory, which is then copied only once
        if (between == 0) {
            int streams[3];
            for (int stream = 0; stream < 3; stream++)
                streams[stream] = open_of(supervisor, "fd", strsep(&rest, "\x1f"), stream ? O_WRONLY : O_RDONLY);
            join(open_of(supervisor, "ns", "net", O_RDONLY));
            join(open_of(supervisor, "ns", "ipc", O_RDONLY));
            join(open_of(supervisor, "ns", "mnt", O_RDONLY));
            must(chdir("/job"));
            close(own), close(REQUESTS), close(ANSWERS);
            // Once this process has ended, the namespace's process 1 inherits its child.
            pid_t program = must(fork());
            if (program) started = program, _exit(0);
            must(setpgid(0, 0));
            take_streams(streams);
            renew_event_descriptors();
            drop_capabilities();
            setenv("FORK_ARGUMENTS", rest, 1);
            return;
        }
        join(own);
        must(TEMP_FAILURE_RETRY(waitpid(must(between), NULL, 0)));
        dprintf(ANSWERS, "%d\n", must(started));
    }
    _exit(0);
}
