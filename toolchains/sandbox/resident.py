"""Process 1 of a sandbox that stays, and takes one job after another.

Each job gets new namespaces and scratch folders, with a supervisor of its own that has given up our
capabilities. We may also keep one warm process, which is asked with a line of arguments, separated by
SEPARATOR, and answers with a line: a compiler with its exit status and its output in Base64, a fork server
with the id of the process that it has started in the job's namespaces. It says "ready" first.

Whatever goes wrong here ends this sandbox, and the worker then runs the job the plain way.
"""

from __future__ import annotations

import binascii
import ctypes
import fcntl
import marshal
import os
import select
import shutil
import socket
import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from toolchains.sandbox import supervisor
    from toolchains.sandbox.supervisor import Step
else:
    sys.path.append(os.path.dirname(__file__))
    import supervisor

SEPARATOR = "\x1f"
LIBC = supervisor.LIBC
NEW_PID, NEW_MOUNT, NEW_NETWORK, NEW_IPC = 0x20000000, 0x20000, 0x40000000, 0x8000000
READ_ONLY, NO_SETUID, NO_DEVICES, NO_EXEC = 1, 2, 4, 8
BIND, RECURSIVE = 0x1000, 0x4000
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
PR_CAPBSET_DROP, CAPABILITY_VERSION = 24, 0x20080522
START_LIMITS = {"cpu_seconds": 120, "memory_mb": 4096, "threads": 512}
GROWN_MB = 1536
FORK_SECONDS = 60


def call(status: int) -> None:
    if status:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def drop_capabilities() -> None:
    capability = 0
    while LIBC.prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) == 0:
        capability += 1
    call(LIBC.capset(struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(24)))


def in_child(work: Callable[[], object]) -> int:
    """Forks. The child does the work and never returns into its parent's code."""
    if pid := os.fork():
        return pid
    try:
        work()
    except BaseException as error:
        os.write(2, f"{error!r}\n".encode())
        os._exit(1)
    os._exit(0)


def wait_for(pid: int) -> None:
    if os.waitpid(pid, 0)[1]:
        raise ChildProcessError("a supervisor failed")


class WarmProcess:
    def __init__(self, command: list[str], environment: dict[str, str], *, forks: bool) -> None:
        (stdin, self._requests), (self._answers, stdout) = os.pipe(), os.pipe()
        self._log = os.memfd_create("log")

        def start() -> None:
            if not forks:  # a fork server runs no sample's code until it has dropped them itself
                drop_capabilities()
            supervisor.spawn({"command": command}, environment, [stdin, stdout, self._log])

        wait_for(in_child(start))
        os.close(stdin)
        os.close(stdout)
        if (greeting := self._answer(supervisor.Meter(START_LIMITS).breach)) != b"ready":
            raise RuntimeError(f"the warm process said {greeting[:200]!r}")

    def compile(self, step: Step) -> dict[str, Any]:
        before = supervisor.live_seconds(supervisor.descendants())
        meter = supervisor.Meter(step, before)
        status, _, output = self._ask(step["arguments"], meter.breach).partition(b" ")
        return {
            "ending": "exited",
            "code": int(status),
            "stdout": binascii.a2b_base64(output)[: step["output_bytes"]],
            "stderr": b"",
            "cpu_seconds": max(0, supervisor.live_seconds(supervisor.descendants()) - before),
            "memory_mb": meter.peak_kb / 1024,
        }

    def fork(self, step: Step, outer_pid: str, streams: list[int]) -> int:
        polls = iter(range(int(FORK_SECONDS / supervisor.POLL_SECONDS)))
        words = [outer_pid, *map(str, streams), *step["arguments"]]
        return int(self._ask(words, lambda: "time" if next(polls, None) is None else None))

    def _ask(self, words: list[str], breach: Callable[[], str | None]) -> bytes:
        os.write(self._requests, SEPARATOR.join(words).encode() + b"\n")
        return self._answer(breach)

    def _answer(self, breach: Callable[[], str | None]) -> bytes:
        answer = bytearray()
        while not answer.endswith(b"\n"):
            ready = select.select([0, self._answers], [], [], supervisor.POLL_SECONDS)[0]
            if 0 in ready:
                os._exit(1)
            if ready and not (chunk := os.read(self._answers, 1 << 16)):
                raise RuntimeError(
                    f"the warm process ended: {os.pread(self._log, 2000, 0).decode(errors='replace')}"
                )
            if ready:
                answer += chunk
            if limit := breach():
                raise RuntimeError(f"the warm process passed a limit: {limit}")
        return bytes(answer.rstrip())


def take_files() -> list[tuple[str, bytes]]:
    """Leaves the folder empty, so that nothing of one program is there for the next."""
    paths = [os.path.join(folder, name) for folder, _, names in os.walk(".") for name in names]
    files = [(path, supervisor.read(path)) for path in paths]
    for name in os.listdir():
        shutil.rmtree(name) if os.path.isdir(name) else os.remove(name)
    return files


def renew_scratch(request: dict[str, Any]) -> None:
    """A toolchain that lies inside a scratch folder is mounted there again, as read-only as it was."""
    kept = {path: os.open(path, os.O_PATH) for path in request["kept"] if os.path.exists(path)}
    for scratch in request["scratch"]:
        options = f"size={request['scratch_bytes']},mode=755".encode()
        call(LIBC.mount(b"tmpfs", scratch.encode(), b"tmpfs", NO_SETUID | NO_DEVICES, options))
    for path, descriptor in kept.items():
        source = f"/proc/self/fd/{descriptor}"
        if not os.path.exists(path):
            os.makedirs(path if os.path.isdir(source) else os.path.dirname(path), exist_ok=True)
            if not os.path.isdir(source):
                os.mknod(path)
            call(LIBC.mount(source.encode(), os.fsencode(path), None, BIND | RECURSIVE, None))
        os.close(descriptor)


def run_isolated(request: dict[str, Any], warm: WarmProcess | None) -> tuple[list[dict[str, Any]], int]:
    """Also returns the supervisor, which has nothing left to do but end: that takes the kernel a while."""
    results, results_end = os.pipe()

    def supervise() -> None:
        outer_pid, folder = os.readlink("/proc/self"), os.getcwd()
        call(LIBC.unshare(NEW_MOUNT | NEW_NETWORK | NEW_IPC))
        renew_scratch(request)
        call(LIBC.mount(b"proc", b"/proc", b"proc", READ_ONLY | NO_SETUID | NO_DEVICES | NO_EXEC, None))
        with socket.socket(type=socket.SOCK_DGRAM) as control:
            fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
        os.chdir(folder)
        drop_capabilities()

        def start(step: Step, environment: dict[str, str], streams: list[int]) -> int:
            if warm and step["arguments"]:
                return warm.fork(step, outer_pid, streams)
            return supervisor.spawn(step, environment, streams)

        with open(results_end, "wb") as file:
            marshal.dump(supervisor.run_all(request, start), file)

    ours = os.open("/proc/self/ns/pid", os.O_RDONLY)
    call(LIBC.unshare(NEW_PID))
    child = in_child(supervise)
    call(LIBC.setns(ours, NEW_PID))
    os.close(ours)
    os.close(results_end)
    with open(results, "rb") as file:
        return marshal.loads(file.read()), child


def main() -> None:
    supervisor.take_charge()
    warm = None
    while request := supervisor.receive():
        if request["warm"] and warm is None:
            warm = WarmProcess(request["warm"], request["environment"], forks=request["forks"])
        first, results = request["steps"][0], []
        if warm and first["arguments"] and not request["forks"]:
            supervisor.write_files(request["files"])
            results = [warm.compile(first)]
            request["files"] = take_files()
            request["steps"] = [] if supervisor.ends_the_job(first, results[0]) else request["steps"][1:]
            if results[0]["memory_mb"] > GROWN_MB:
                supervisor.kill_everything()
                warm = None
        if request["steps"]:
            ran, ending = run_isolated(request, warm if request["forks"] else None)
            supervisor.send(results + ran)
            wait_for(ending)
        else:
            supervisor.send(results)


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        sys.exit(str(error))
