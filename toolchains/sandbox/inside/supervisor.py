"""Writes a job's files, runs its commands and holds them to their limits.

Requests come on stdin and answers go to stdout. The worker keeps stdin open, so end of file means that the
worker is gone and everything must die.
"""

from __future__ import annotations

import _thread
import binascii
import marshal
import os
import resource
import select
import signal
import sys
import time

from . import memory, processes
from .kernel import (
    LIBC,
    MOST_THREADS,
    adopt_orphans,
    counts_by_namespace,
    forbid_growth,
    give_way,
    memory_file,
    set_limit,
)
from .processes import kill_everything, reaped_seconds
from .scratch import scratch_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any

    from .refusals import Listener

    Step = dict[str, Any]

POLL_SECONDS = 0.01
SLEEP_GRACE_SECONDS = 2
PR_SET_DUMPABLE = 4
STACK_BYTES = 64 << 20
CROWD = 48
_LONGEST_PAUSE_SECONDS = 0.05
_FASTEST_GROWTH = 10 << 30
"""More bytes of memory than one thread can take in a second."""
_SMALL_CHUNK_BYTES, _FEW_CHUNKS, _NAP_MILLISECONDS = 8 << 10, 4, 2


class RunningCommand:
    """A command that is our child and leads a process group, with all that it has started."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.notices: list[int] = []
        """The descriptors that become ready when it ends."""
        self.streams: list[int] = []
        """Our ends of its output streams that are still open."""
        self.listener: Listener | None = None
        """Under Landlock, the listener that answers those of its system calls that may be refused."""

    def tree(self) -> processes.Tree:
        return processes.descendants()

    def status(self, ready: list[int]) -> int | None:
        """Returns its wait status if it has ended. `ready` holds the descriptors that are ready."""
        ended, status = os.waitpid(self.pid, os.WNOHANG)
        return status if ended else None

    def end(self) -> float:
        """Kills what is left of it.

        Returns any CPU seconds that it used and that our children's usage omits.
        """
        kill_everything(self.pid)
        return 0


class JobFolder:
    """Where a job's commands start. This one is the current folder, which namespaces have made safe."""

    def run(self, step: Step, environment: dict[str, str]) -> dict[str, Any]:
        return self.reported(run(step, environment, self))

    def meter(self, step: Step, stdin: int) -> Meter:
        return Meter(step, self, stdin=stdin)

    def finish(self) -> None:
        """Ends whatever has stayed from one step to the next."""

    def start(self, step: Step, environment: dict[str, str], streams: list[int]) -> RunningCommand:
        if step["niceness"] is None:
            return RunningCommand(self._spawn(step, environment, streams))
        # A thread cannot raise its priority again, so a throwaway thread lowers its own and starts the
        # command.
        started, done = [], _thread.allocate_lock()

        def spawn() -> None:
            try:
                give_way(step["niceness"])
                started.append(self._spawn(step, environment, streams))
            finally:
                done.release()

        done.acquire()
        _thread.start_new_thread(spawn, ())
        done.acquire()
        return RunningCommand(started[0])

    def _spawn(self, step: Step, environment: dict[str, str], streams: list[int]) -> int:
        """Starts a command with `posix_spawn`, since `fork` costs several milliseconds more."""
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

    def stored_bytes(self, tree: processes.Tree) -> int:
        """Returns the size of the job's files and, while it has processes, of its System V objects."""
        return scratch_bytes() + (memory.system_v_bytes() if tree else 0)

    def is_overfull(self) -> bool:
        """Returns whether `stored_bytes` last found more than a job may store."""
        return False

    def reported(self, result: dict[str, Any]) -> dict[str, Any]:
        return result


class Meter:
    """Samples a command's process tree, and says which limit it has exceeded."""

    def __init__(
        self, step: Step, place: JobFolder, used_before: float = 0, stdin: int | None = None
    ) -> None:
        self.step, self.place = step, place
        spare = step["spare_mb"] << 20 if step.get("arguments") else 0
        self.memory = memory.Gauge(step["memory_mb"] << 20, place.stored_bytes({}), stdin, spare)
        self.started = self.sampled = self.glanced = time.monotonic()
        self.pause = 0.0
        """How long after the last sample the next is due, unless threads have been started since."""
        self.baseline = reaped_seconds() + used_before
        self.cpu = self.asleep = self.waiting = 0.0
        self.counted = 0
        self.has_waited_for_us = False
        self.running = RunningCommand(0)
        self.calm = self.at_last_sample = processes.on_the_machine()

    def restart(self, step: Step, used_before: float) -> None:
        """Goes on to the next step of the same process, however soon the next sample is due."""
        self.step, self.started = step, time.monotonic()
        self.baseline = reaped_seconds() + used_before
        self.cpu = self.asleep = self.waiting = self.pause = 0.0

    def breach(self) -> str | None:
        now = time.monotonic()
        if now - self.glanced < POLL_SECONDS:
            return None
        self.glanced, on_the_machine, group = now, processes.on_the_machine(), self.running.pid
        if now - self.sampled < self.pause and on_the_machine <= self.at_last_sample:
            return None
        self.at_last_sample = on_the_machine
        # Many processes are stopped before they are read, or a fork bomb would have thousands by the end.
        if group and (self.counted > CROWD or on_the_machine > self.calm + CROWD):
            processes.signal_all(group, signal.SIGSTOP)
            tree, self.calm = self.running.tree(), on_the_machine
            if processes.threads(tree) > self.step["threads"]:
                return "threads"
            time.sleep(POLL_SECONDS)  # so that the scheduler does not hold the reading against us
            processes.signal_all(group, signal.SIGCONT)
        else:
            tree, self.calm = self.running.tree(), min(self.calm, on_the_machine)
        self.counted = len(tree)
        cpu = reaped_seconds() - self.baseline + processes.live_seconds(tree)
        # Waiting for a core is not sleeping, so a busy machine cannot cause a timeout.
        if cpu <= self.cpu and (self.has_waited_for_us or any(map(processes.is_runnable, tree))):
            self.waiting += now - self.sampled
        elif cpu <= self.cpu:
            self.asleep += now - self.sampled
        is_busy = cpu > self.cpu
        self.cpu, self.sampled = max(cpu, self.cpu), now
        self.has_waited_for_us = False

        seconds = self.step["cpu_seconds"]
        if self.memory.is_exceeded(tree, self.place.stored_bytes(tree)):
            return "memory"
        if processes.threads(tree) > self.step["threads"]:
            return "threads"
        if self.place.is_overfull():
            return "scratch"
        self.pause = self._safe_pause(tree) if is_busy and not self.step.get("charges_sleep") else 0
        # Not all of the waiting is excused, or a stuck disk would hold us for ever.
        wall = now - self.started - 0.95 * self.waiting
        stalled = self.asleep > seconds + SLEEP_GRACE_SECONDS or wall > 60 + 50 * seconds
        return "time" if stalled or self.cpu + self.charged_sleep > seconds else None

    def _safe_pause(self, tree: processes.Tree) -> float:
        """Returns a time in which these threads can reach neither the limit of memory nor that of CPU time.

        Sampling at every poll would take a twentieth of the core from a program that only computes.
        """
        room = (self.step["memory_mb"] << 20) - self.memory.peak
        for_one_thread: float = min(room / _FASTEST_GROWTH, self.step["cpu_seconds"] - self.cpu)
        return min(_LONGEST_PAUSE_SECONDS, for_one_thread / max(1, processes.threads(tree))) - POLL_SECONDS

    @property
    def charged_sleep(self) -> float:
        return self.asleep if self.step.get("charges_sleep") else 0


def run(step: Step, environment: dict[str, str], place: JobFolder) -> dict[str, Any]:
    stdin = memory_file("stdin")
    os.write(stdin, step.pop("stdin"))
    os.lseek(stdin, 0, os.SEEK_SET)
    forbid_growth(stdin)  # since it does not count as the program's memory
    (out, out_end), (err, err_end) = os.pipe(), os.pipe()
    meter = place.meter(step, stdin)
    meter.running = running = place.start(step, environment, [stdin, out_end, err_end])
    for descriptor in (stdin, out_end, err_end):
        os.close(descriptor)

    captured = {out: bytearray(), err: bytearray()}
    streams = running.streams = [out, err]
    cap = step["output_bytes"]

    def drain(stream: int) -> int:
        if chunk := os.read(stream, 1 << 16):
            captured[stream] += chunk[: cap + 1 - len(captured[stream])]
        else:
            streams.remove(stream)
        return len(chunk)

    def flooded() -> bool:
        return step["stop_on_flood"] and any(len(data) > cap for data in captured.values())

    ending = status = None
    listener = running.listener
    pause, small_chunks = POLL_SECONDS / 64, 0
    while ending is None and status is None:
        # With both streams closed, the exit is probably about to come.
        waiting = [*streams, *running.notices]
        pause = pause if waiting else min(pause * 2, POLL_SECONDS)
        calls = [listener.descriptor] if listener and listener.has_callers else []
        if small_chunks > _FEW_CHUNKS and streams:
            _let_output_gather(streams, [0, *running.notices, *calls])
        ready = select.select([0, *waiting, *calls], [], [], POLL_SECONDS if waiting else pause)[0]
        if 0 in ready:
            running.end()
            sys.exit(1)
        if listener and listener.descriptor in ready:
            listener.answer()
            meter.has_waited_for_us = True
        sizes = [drain(stream) for stream in ready if stream in captured]
        small_chunks = small_chunks + 1 if 0 < max(sizes, default=0) < _SMALL_CHUNK_BYTES else 0
        if (status := running.status(ready)) is None:
            ending = "output" if flooded() else meter.breach()
    elsewhere = running.end()
    while streams:
        drain(streams[0])
    os.close(out)
    os.close(err)
    if listener:
        os.close(listener.descriptor)
    meter.memory.confirm()

    cpu = max(meter.cpu, reaped_seconds() - meter.baseline + elsewhere) + meter.charged_sleep
    code = -signal.SIGKILL if status is None else os.waitstatus_to_exitcode(status)
    if ending is None and (flooded() or cpu > step["cpu_seconds"]):
        ending = "output" if flooded() else "time"
    return {
        "ending": ending or ("signalled" if code < 0 else "exited"),
        "code": abs(int(code)),
        "stdout": bytes(captured[out][:cap]),
        "stderr": bytes(captured[err][:cap]),
        "cpu_seconds": cpu,
        "memory_mb": meter.memory.peak / 2**20,
        "refused": listener.refused if listener else "",
    }


def _let_output_gather(streams: list[int], urgent: list[int]) -> None:
    """Waits a moment, unless a stream ends or an urgent descriptor is ready.

    A program that prints line by line would otherwise spend much of its time on waking us.
    """
    poll = select.poll()
    for stream in streams:
        poll.register(stream, select.POLLHUP)
    for descriptor in urgent:
        poll.register(descriptor, select.POLLIN)
    poll.poll(_NAP_MILLISECONDS)


def write_files(files: list[tuple[str, bytes]]) -> None:
    for name, data in files:
        if folder := os.path.dirname(name):
            os.makedirs(folder, exist_ok=True)
        with open(name, "wb") as file:
            file.write(data)


def ends_the_job(step: Step, result: dict[str, Any]) -> bool:
    if not step["required"] or (result["ending"], result["code"]) != ("exited", 0):
        return bool(step["required"])
    return step["checksum"] is not None and step["checksum"] != checksum(result["stdout"])


def checksum(output: bytes) -> int:
    return binascii.crc32(output.translate(None, b" \t\r\n"))


def run_all(request: dict[str, Any], place: JobFolder) -> list[dict[str, Any]]:
    """Returns the result of each step, and after them the fetched files if the request wants any."""
    if request["project"]:
        from .project import lay_out

        lay_out(request["project"], request["removed"], may_mount=request.get("may_mount", False))
    write_files(request["files"])
    for name in request["executable"]:
        os.chmod(name, 0o755)
    results = []
    for step in request["steps"]:
        results.append(place.run(step, request["environment"]))
        if ends_the_job(step, results[-1]):
            break
    place.finish()
    if request["fetch"]:
        from .fetching import fetch

        results.append({"files": fetch(request["fetch"], request["fetched_bytes"])})
    return results


def take_charge() -> None:
    LIBC.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)  # or a job could reach our descriptors through /proc
    adopt_orphans()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # process 1 gets no signal that it does not handle
    set_limit(resource.RLIMIT_CORE, 0)
    set_limit(resource.RLIMIT_STACK, STACK_BYTES)
    if os.getpid() == 1 and counts_by_namespace():
        set_limit(resource.RLIMIT_NPROC, MOST_THREADS, for_good=True)


def receive(stream: IO[bytes] = sys.stdin.buffer) -> Any:
    """Reads the next message, or returns None once its sender is gone."""
    size = int.from_bytes(stream.read(8), "little")
    message = stream.read(size)
    return marshal.loads(message) if 0 < size == len(message) else None


def send(content: Any, stream: IO[bytes] = sys.stdout.buffer) -> None:
    message = marshal.dumps(content)
    stream.write(len(message).to_bytes(8, "little"))
    stream.write(message)
    stream.flush()
