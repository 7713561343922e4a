"""Process 1 of the sandbox: writes a job's files, runs its commands and holds them to their limits.

It reads one request on stdin and answers on stdout. The worker keeps stdin open, so end of file
means that the worker is gone and everything must die. This starts once per job, under `-I -S`: it
imports little, and nothing of the product.
"""

from __future__ import annotations

import ctypes
import marshal
import os
import resource
import select
import signal
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Step = dict[str, Any]
    Start = Callable[[Step, dict[str, str], list[int]], int]
    """Starts a step on these standard streams as our child, and returns its process id."""

POLL_SECONDS = 0.01
SLEEP_GRACE_SECONDS = 2
TICKS = os.sysconf("SC_CLK_TCK")
PR_SET_DUMPABLE = 4
PR_SET_CHILD_SUBREAPER = 36
STACK_BYTES = 64 << 20
LIBC = ctypes.CDLL(None, use_errno=True)


def read(path: str) -> bytes:
    """A file under /proc, or nothing if its process has just ended."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""


def stat_fields(path: str) -> list[bytes]:
    return read(path).rpartition(b") ")[2].split()


def descendants() -> dict[int, list[bytes]]:
    children: dict[int, dict[int, list[bytes]]] = {}
    for name in os.listdir("/proc"):
        if name.isdigit() and (fields := stat_fields(f"/proc/{name}/stat")):
            children.setdefault(int(fields[1]), {})[int(name)] = fields
    found: dict[int, list[bytes]] = {}
    parents = [os.getpid()]
    while parents:
        generation = children.pop(parents.pop(), {})
        found.update(generation)
        parents.extend(generation)
    return found


def private_kb(pid: int) -> int:
    """Mapped files are left out: they are shared, and make an empty Julia look like 250 MB."""
    lines = read(f"/proc/{pid}/status").splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith((b"RssAnon", b"RssShmem")))


def is_runnable(pid: int) -> bool:
    try:
        threads = os.listdir(f"/proc/{pid}/task")
    except OSError:
        return True
    return any(stat_fields(f"/proc/{pid}/task/{tid}/stat")[:1] in ([b"R"], [b"D"]) for tid in threads)


def reaped_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def kill_everything() -> None:
    while True:
        # As process 1, one call reaches the whole namespace and no fork can outrun it.
        for pid in [-1] if os.getpid() == 1 else descendants():
            try:  # noqa: SIM105
                os.kill(pid, signal.SIGKILL)
            except ProcessLookupError:
                pass
        try:
            os.wait()
        except ChildProcessError:
            return


def set_limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (value if hard == resource.RLIM_INFINITY else min(value, hard), hard))


def spawn(step: Step, environment: dict[str, str], streams: list[int]) -> int:
    """Not by `fork`, which costs several milliseconds more."""
    os.putenv("PATH", environment["PATH"])
    try:
        return os.posix_spawnp(
            step["command"][0],
            step["command"],
            environment,
            file_actions=[(os.POSIX_SPAWN_DUP2, source, target) for target, source in enumerate(streams)],
            setpgroup=0,
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
        )
    except (OSError, ValueError) as error:
        os.write(streams[2], f"cannot start {step['command'][0]}: {error}\n".encode())
        return os.fork() or os._exit(127)


def live_seconds(tree: dict[int, list[bytes]]) -> float:
    return sum(int(field) for fields in tree.values() for field in fields[11:15]) / TICKS


class Meter:
    """Samples the process tree and says which limit it has passed."""

    def __init__(self, step: Step, used_before: float = 0) -> None:
        self.step = step
        self.started = self.sampled = time.monotonic()
        self.baseline = reaped_seconds() + used_before
        self.cpu = self.asleep = 0.0
        self.peak_kb = 0

    def breach(self) -> str | None:
        now = time.monotonic()
        if now - self.sampled < POLL_SECONDS:
            return None
        tree = descendants()
        cpu = reaped_seconds() - self.baseline + live_seconds(tree)
        # Waiting for a core is not sleeping, so a busy machine cannot cause a timeout.
        if cpu <= self.cpu and not any(map(is_runnable, tree)):
            self.asleep += now - self.sampled
        self.cpu, self.sampled = max(cpu, self.cpu), now
        self.peak_kb = max(self.peak_kb, sum(map(private_kb, tree)))

        seconds = self.step["cpu_seconds"]
        if self.peak_kb > self.step["memory_mb"] * 1024:
            return "memory"
        if sum(int(fields[17]) for fields in tree.values()) > self.step["threads"]:
            return "threads"
        stalled = self.asleep > seconds + SLEEP_GRACE_SECONDS or now - self.started > 60 + 50 * seconds
        return "time" if stalled or self.cpu > seconds else None


def run(step: Step, environment: dict[str, str], start: Start) -> dict[str, Any]:
    stdin = os.memfd_create("stdin")
    os.write(stdin, step["stdin"])
    os.lseek(stdin, 0, os.SEEK_SET)
    (out, out_end), (err, err_end) = os.pipe(), os.pipe()
    meter = Meter(step)
    pid = start(step, environment, [stdin, out_end, err_end])
    for descriptor in (stdin, out_end, err_end):
        os.close(descriptor)

    captured = {out: bytearray(), err: bytearray()}
    streams = [out, err]
    cap = step["output_bytes"]

    def drain(stream: int) -> None:
        if chunk := os.read(stream, 1 << 16):
            captured[stream] += chunk[: cap + 1 - len(captured[stream])]
        else:
            streams.remove(stream)

    def flooded() -> bool:
        return step["stop_on_flood"] and any(len(data) > cap for data in captured.values())

    ending = status = None
    pause = POLL_SECONDS / 64
    while ending is None and status is None:
        # With both streams closed, the exit is probably about to come.
        pause = pause if streams else min(pause * 2, POLL_SECONDS)
        for ready in select.select([0, *streams], [], [], POLL_SECONDS if streams else pause)[0]:
            if ready == 0:
                kill_everything()
                sys.exit(1)
            drain(ready)
        ended, wait_status = os.waitpid(pid, os.WNOHANG)
        if ended:
            status = wait_status
        else:
            ending = "output" if flooded() else meter.breach()
    kill_everything()
    while streams:
        drain(streams[0])
    os.close(out)
    os.close(err)

    cpu = max(meter.cpu, reaped_seconds() - meter.baseline)
    code = -signal.SIGKILL if status is None else os.waitstatus_to_exitcode(status)
    if ending is None and (flooded() or cpu > step["cpu_seconds"]):
        ending = "output" if flooded() else "time"
    return {
        "ending": ending or ("signalled" if code < 0 else "exited"),
        "code": abs(int(code)),
        "stdout": bytes(captured[out][:cap]),
        "stderr": bytes(captured[err][:cap]),
        "cpu_seconds": cpu,
        "memory_mb": meter.peak_kb / 1024,
    }


def write_files(files: list[tuple[str, bytes]]) -> None:
    for name, data in files:
        os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
        with open(name, "wb") as file:
            file.write(data)


def ends_the_job(step: Step, result: dict[str, Any]) -> bool:
    return bool(step["required"] and (result["ending"], result["code"]) != ("exited", 0))


def run_all(request: dict[str, Any], start: Start = spawn) -> list[dict[str, Any]]:
    write_files(request["files"])
    results = []
    for step in request["steps"]:
        results.append(run(step, request["environment"], start))
        if ends_the_job(step, results[-1]):
            break
    return results


def take_charge() -> None:
    LIBC.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)  # or a job could reach our descriptors through /proc
    LIBC.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # process 1 gets no signal that it does not handle
    set_limit(resource.RLIMIT_CORE, 0)
    set_limit(resource.RLIMIT_STACK, STACK_BYTES)


def receive() -> Any:
    """None once the worker is gone."""
    size = int.from_bytes(sys.stdin.buffer.read(8), "little")
    message = sys.stdin.buffer.read(size)
    return marshal.loads(message) if 0 < size == len(message) else None


def send(answer: Any) -> None:
    message = marshal.dumps(answer)
    sys.stdout.buffer.write(len(message).to_bytes(8, "little") + message)
    sys.stdout.buffer.flush()


def main() -> None:
    take_charge()
    if request := receive():
        send(run_all(request))
    os._exit(0)


if __name__ == "__main__":
    main()
