"""Usage: python -m tests.checks.faults. Kills and hang-ups at seeded moments, from preparation to export."""

import json
import os
import random
import re
import shutil
import signal
import sqlite3
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

import click

from graders.workspace.exporting.exports import offers
from tests.checks.product import Product, print_table
from tests.checks.terminal import Terminal
from toolchains.sandbox.inside import processes, supervisor

_MODELS, _PROBLEMS = 50, 60
_PROGRAM = "def f(n):\n    return n * {}\ndef check(candidate):\n    assert candidate(4) == ????\ncheck(f)"
_BEHIND = {
    "worker": b"^codeeval-worker",
    "warm compiler": b"python/check.py\0$",
    "resident": b"inside.resident",
}
_EXPORT = "results.jsonl"
_JAVA_VALUES = ("1", '"high"')
_PREPARING = rb"ArchiveClassesAtExit"


def _write_replies(folder: Path) -> None:
    """Each new model brings one new program, so that compilers have work until the end."""
    folder.mkdir()
    java = [{"reply": f"class Tide {{ int height = {value}; }}", "lang": "java"} for value in _JAVA_VALUES]
    (folder.parent / "java.json").write_text(json.dumps(java))
    for model in range(_MODELS):
        answers = [("12", "7", "(", "1 / 0")[n % 4] for n in range(_PROBLEMS)]
        answers[model] += f" + 0 * {model}"
        entries = [
            {"id": n, "code": _PROGRAM.format(3), "answer": answer} for n, answer in enumerate(answers)
        ]
        (folder / f"model{model}_py_output.json").write_text(json.dumps(entries))


def _living() -> dict[int, bytes]:
    """The name and command line of every process that we have started, however indirectly."""
    tree = processes.descendants()
    living = (pid for pid, fields in tree.items() if fields[0] != b"Z")
    return {
        pid: processes.read(f"/proc/{pid}/comm") + processes.read(f"/proc/{pid}/cmdline") for pid in living
    }


def _find(pattern: bytes) -> list[int]:
    return [pid for pid, command in _living().items() if re.search(pattern, command)]


def _require(holds: object, complaint: str) -> None:
    if not holds:
        raise click.ClickException(complaint)


def _eventually(condition: Callable[[], object], complaint: Callable[[], str], pause: float = 0.05) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        _require(time.monotonic() < deadline, complaint())
        time.sleep(pause)


@dataclass
class Round:
    folder: Path
    replies: Path
    chance: random.Random
    seconds: dict[str, float]
    """How long each phase takes undisturbed. A round that is given none fills it in, and has no faults."""
    faults: list[tuple[str, str]] = field(default_factory=list)

    def play(self) -> list[tuple[object, ...]]:
        run, export = Product(self.folder / "faults.db"), self.folder / _EXPORT
        phases: dict[str, tuple[object, ...]] = {
            "import": ("import", self.replies),
            "grading": ("grade",),
            "export": ("export", "jsonl", "--out", export),
        }
        for phase, arguments in phases.items():
            if phase in self.seconds:
                self._disturb(run, phase, arguments)
            if export.exists():
                _require(export.read_text().count("\n") == _MODELS * _PROBLEMS, "An export is not whole.")
            started = time.monotonic()
            run(*arguments, quiet=True)
            self.seconds.setdefault(phase, time.monotonic() - started)
        _eventually(lambda: not _living(), lambda: f"Processes are left: {_living()}")
        left = {path.name for path in self.folder.iterdir() if not path.name.startswith("faults.db")}
        _require(left == {_EXPORT}, f"Files are left: {left}")
        with closing(sqlite3.connect(run.database)) as database:
            _require(database.execute("PRAGMA integrity_check").fetchall() == [("ok",)], "It is damaged.")
            counts = "SELECT count(*), count(DISTINCT sample_id), count(DISTINCT run_id) FROM attempt"
            found, samples = database.execute(counts).fetchone(), _MODELS * _PROBLEMS
            _require(found == (samples, samples, 1), f"Attempts, their samples and their runs are {found}.")
        rows = map(json.loads, export.read_text().splitlines())
        return [tuple(row[name] for name in ("model", "id", "status", "cause")) for row in rows]

    def prepare(self) -> None:
        """Grades Java from an empty cache, and kills the worker or the compiler while that is prepared."""
        run, cache = Product(self.folder / "faults.db-java"), self.replies.with_name("cache")
        shutil.rmtree(cache, ignore_errors=True)
        run("import", self.replies.with_name("java.json"), quiet=True)
        run("grade", "--detach", quiet=True)
        _eventually(lambda: _find(_PREPARING), lambda: "Java was never prepared.", pause=0.005)
        time.sleep(self.chance.uniform(0, 0.5))
        victim = self.chance.choice(("worker", "compiler"))
        for pid in _find(_BEHIND.get(victim, _PREPARING)):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
                self.faults.append(("preparation", f"{victim} killed"))
        for _ in range(2):  # the first may only see the disturbed run to its end, with ungraded samples
            run("grade", quiet=True)
        left = list(cache.glob("*/prepared/java-*"))
        _require(len(left) == 1, f"Prepared folders are left: {left}")
        statuses = [row["status"] for row in run.rows("results")]
        _require(statuses == ["passed", "compile_error"], f"After preparation the statuses are {statuses}.")

    def _disturb(self, run: Product, phase: str, arguments: tuple[object, ...]) -> None:
        front = self.chance.choice(("app", "command"))
        terminal = Terminal([*run.command, *(arguments if front == "command" else ())], self.folder)
        start_up = 0.8 * min(self.seconds.values())
        if front == "app":
            self._press_keys(terminal, phase)
        else:
            terminal.settle(start_up)
        victims = self.chance.sample(list(_BEHIND), self.chance.randint(1, 3)) if phase == "grading" else []
        longest = max(0.1, self.seconds[phase] - start_up) / (len(victims) + 1)
        for victim in victims:
            terminal.settle(self.chance.uniform(0, longest))
            self._kill(terminal, phase, victim)
        terminal.settle(self.chance.uniform(0, longest))
        is_alive, is_killed = terminal.process.poll() is None, self.chance.random() < 0.5
        if is_killed:
            terminal.process.kill()
        terminal.hang_up()
        if is_alive:
            self.faults.append((phase, f"{front} {'killed' if is_killed else 'hung up'}"))
        _eventually(
            lambda: terminal.process.poll() is not None, lambda: f"The {front} outlives its terminal."
        )

    def _kill(self, terminal: Terminal, phase: str, victim: str) -> None:
        """Waits a little for one to appear."""
        for _ in range(40):
            if found := _find(_BEHIND[victim]):
                with suppress(ProcessLookupError):
                    os.kill(found[int(self.chance.random() * len(found))], signal.SIGKILL)
                    self.faults.append((phase, f"{victim} killed"))
                return
            terminal.settle(0.05)

    def _press_keys(self, app: Terminal, phase: str) -> None:
        app.seconds("", "Nothing to score" if phase == "import" else "overall")
        if phase == "import":
            app.seconds("i", "Tab completes")
            app.seconds(f"\x1b[200~{self.replies}/\x1b[201~", "model1_")
            app.seconds("\r", "Press Enter to import")
        elif phase == "grading":
            app.seconds("n", "to grade:")
        else:
            app.seconds("x", "Export")
            # The dialog opens on the benchmark's own kind, and lacks those of the others.
            kinds = [name for name, offer in offers().items() if offer.benchmark in ("", "cruxeval-x")]
            app.seconds("\x1b[B" * (kinds.index("jsonl") - kinds.index("codabench")), _EXPORT)
        app.seconds("\r", "")


@click.command()
@click.option("--rounds", type=click.IntRange(1), default=100, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True, help="Of the first round.")
def main(rounds: int, seed: int) -> None:
    """Fails at the first round that ends otherwise than an undisturbed one. The tiers take turns."""
    supervisor.take_charge()  # so that orphans stay our descendants
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # under nohup, they would inherit our deafness
    faults, seconds = Counter[tuple[str, str]](), dict[str, float]()
    with tempfile.TemporaryDirectory() as root:
        _write_replies(replies := Path(root, "replies"))
        os.environ["XDG_CACHE_HOME"] = str(Path(root, "cache"))

        def play(number: int) -> list[tuple[object, ...]]:
            with tempfile.TemporaryDirectory(dir=root) as folder:
                os.environ.update(TMPDIR=folder, CODEEVAL_SANDBOX=("bubblewrap", "landlock")[number % 2])
                played = Round(Path(folder), replies, random.Random(number), seconds)
                try:
                    played.prepare()
                    return played.play()
                finally:
                    faults.update(played.faults)
                    click.echo(f"Seed {number}: {', '.join(map(': '.join, played.faults))}", err=True)
                    processes.kill_everything()

        undisturbed = play(-2)
        for number in range(seed, seed + rounds):
            _require(play(number) == undisturbed, "The verdicts are not those of an undisturbed run.")
    print_table(("during", "fault", "times"), *((*fault, times) for fault, times in sorted(faults.items())))


if __name__ == "__main__":
    main()
