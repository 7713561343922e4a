"""Builds the seccomp filter, which blocks the system calls that would get past Landlock."""

import errno
import os
import socket
from functools import cache, partial
from typing import Any

from toolchains.sandbox.inside.kernel import memory_file
from toolchains.sandbox.inside.landlock import NEW_LISTENER, SCOPED_VERSION

# These let a program act without a system call. Libuv and others try them, and can do without.
_REFUSED = "io_uring_setup bpf perf_event_open mount"
# Programs may use these under bubblewrap, whose namespaces make them harmless.
_LACKING = """
    bind listen shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl
    mq_open mq_unlink truncate setpriority ioprio_set ptrace process_vm_readv process_vm_writev
    unshare setns add_key request_key keyctl
"""
# Landlock does not guard a file's attributes, and compilers expect to set them. A process that cannot leave
# its group dies with it.
_IGNORED = """
    chmod fchmod fchmodat utime utimes futimesat utimensat setsid setpgid
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
"""
_NEWER_THAN_LIBSECCOMP = (452, 463, 466, 469)  # fchmodat2, setxattrat, removexattrat, file_setattr
_ONLY_ON_ITSELF = "prlimit64 sched_setaffinity sched_setparam sched_setattr"
_SIGNALLING = "tkill pidfd_send_signal rt_sigqueueinfo rt_tgsigqueueinfo"
_SET_ATTRIBUTES = (0x40086602, 0x401C5820)  # the ioctls FS_IOC_SETFLAGS and FS_IOC_FSSETXATTR

_SENDING = {"sendto": 3, "sendmsg": 2, "sendmmsg": 3}
"""The calls that send on a socket, each with the index of the argument that holds its flags."""

# Landlock decides these calls. Each has the indexes of its paths, and of the flags if it is an `open`.
_ON_PATHS = {
    "open": ((0,), 1),
    "openat": ((1,), 2),
    "creat": ((0,), None),
    "mkdir": ((0,), None),
    "mkdirat": ((1,), None),
    "mknod": ((0,), None),
    "mknodat": ((1,), None),
    "symlink": ((1,), None),
    "symlinkat": ((2,), None),
    "rename": ((0, 1), None),
    "renameat": ((1, 3), None),
    "renameat2": ((1, 3), None),
    "link": ((0, 1), None),
    "linkat": ((1, 3), None),
}
_WATCHED_FLAGS = (os.O_CREAT, os.O_DIRECTORY, os.O_RDWR)


@cache
def policy(landlock_version: int) -> dict[str, Any]:
    """Returns the filters' part of a Landlock policy. Raises RuntimeError where libseccomp is missing.

    The `watching` filter allows no more than the plain one, but leaves some answers to `inside.refusals`.
    """
    import pyseccomp as seccomp  # The import looks for libseccomp, so it is done only here.

    number = partial(seccomp.resolve_syscall, seccomp.Arch.NATIVE)
    plain, watching = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.SyscallFilter(seccomp.ALLOW)
    answers: dict[int, tuple[str, int]] = {}

    def answer(code: int, names: str, *conditions: tuple[int, ...], is_noted: bool = False) -> None:
        for name in names.split():
            arguments = [seccomp.Arg(*condition) for condition in conditions]
            plain.add_rule(seccomp.ERRNO(code), name, *arguments)
            watching.add_rule(seccomp.NOTIFY if is_noted else seccomp.ERRNO(code), name, *arguments)
            if is_noted:
                answers[number(name)] = name, code

    def has(index: int, bits: int) -> tuple[int, ...]:
        return index, seccomp.MASKED_EQ, bits, bits

    answer_and_note = partial(answer, is_noted=True)
    answer(errno.EPERM, _REFUSED)
    answer_and_note(errno.EPERM, _LACKING)
    answer_and_note(0, _IGNORED)
    answer(0, "chown fchown lchown fchownat")  # which can change nothing under bubblewrap either
    answer(errno.ENOSYS, "openat2")  # whose flags cannot be seen from here
    answer_and_note(errno.EOPNOTSUPP, "fallocate")  # which can fill a disk between two samples
    for newer in _NEWER_THAN_LIBSECCOMP:
        for rules in (plain, watching):
            rules.add_rule(seccomp.ERRNO(errno.ENOSYS), newer)
    answer(errno.EPERM, "seccomp", has(1, NEW_LISTENER))  # whose answers could take the place of ours
    answer_and_note(errno.EPERM, _ONLY_ON_ITSELF, (0, seccomp.NE, 0))
    answer(errno.EPERM, "sched_setscheduler", (0, seccomp.NE, 0))  # which .NET tries on each of its threads

    # Java and glibc open Unix and TCP streams unasked. These stay unconnected, as they would under bubblewrap
    # unless the job itself listens.
    for family in range(socket.AF_INET6):
        if family not in (socket.AF_UNIX, socket.AF_INET):
            answer_and_note(errno.EPERM, "socket socketpair", (0, seccomp.EQ, family))
    answer_and_note(errno.EPERM, "socket socketpair", (0, seccomp.GT, socket.AF_INET6))
    for bit in (2, 4, 8):  # every other type than SOCK_STREAM has one of these
        answer_and_note(errno.EPERM, "socket", has(1, bit))
    for protocol in range(1, socket.IPPROTO_TCP):
        answer_and_note(errno.EPERM, "socket", (2, seccomp.EQ, protocol))
    answer_and_note(errno.EPERM, "socket", (2, seccomp.GT, socket.IPPROTO_TCP))
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):  # a datagram can be sent to any address
        answer_and_note(errno.EPERM, "socketpair", (1, seccomp.MASKED_EQ, 0xF, kind))
    answer(errno.ECONNREFUSED, "connect")
    for name, flags in _SENDING.items():
        answer(errno.ECONNREFUSED, name, has(flags, socket.MSG_FASTOPEN))  # which connects too

    for request in _SET_ATTRIBUTES:
        answer(errno.EPERM, "ioctl", (1, seccomp.MASKED_EQ, 0xFFFFFFFF, request))
    if landlock_version < SCOPED_VERSION:
        answer_and_note(errno.EPERM, _SIGNALLING)
        answer_and_note(errno.EPERM, "kill", (0, seccomp.NE, 0), (1, seccomp.NE, 0))

    on_paths = {}
    for name, (paths, index) in _ON_PATHS.items():
        on_paths[number(name)] = {
            "paths": paths,
            "flags": index,
            "relative": name.endswith(("at", "at2")) and name != "creat",
        }
        if index is None:
            watching.add_rule(seccomp.NOTIFY, name)
            continue
        # Before its third version, Landlock lets a file be truncated that is not opened for writing.
        for mode in (os.O_RDONLY, os.O_ACCMODE):
            answer(
                errno.EPERM, name, (index, seccomp.MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC)
            )
        # These must not overlap with those, or which of the two rules holds would be up to libseccomp.
        for flag in _WATCHED_FLAGS:
            watching.add_rule(
                seccomp.NOTIFY, name, seccomp.Arg(index, seccomp.MASKED_EQ, flag | os.O_TRUNC, flag)
            )
        for mode in (os.O_WRONLY, os.O_RDWR):
            truncating = (index, seccomp.MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC)
            watching.add_rule(seccomp.NOTIFY, name, seccomp.Arg(*truncating))
    return {
        "seccomp": _exported(plain),
        "watching": _exported(watching),
        "answers": answers,
        "on_paths": on_paths,
        "seccomp_call": number("seccomp"),
    }


def _exported(rules: Any) -> bytes:
    with os.fdopen(memory_file("filter"), "w+b") as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
