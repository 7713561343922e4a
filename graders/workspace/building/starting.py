"""Starting and resuming a build."""

import re
from dataclasses import replace
from itertools import count
from pathlib import Path

from graders.benchmarks.cruxeval_x import dialects
from graders.benchmarks.cruxeval_x.function import Function, reading
from graders.engine.settings import Settings
from graders.files.atomic import require_writable
from graders.languages import names
from graders.model.errors import UserError
from graders.model.text import one_line
from graders.workspace.building import originals, writing
from graders.workspace.building.settings import Build, BuildStep
from graders.workspace.generating import wanted_replies
from graders.workspace.generating.starting import require_url, settled
from graders.workspace.running import control, process_locks
from store import generating, runs
from store.database import Database, Session
from store.filters import where
from store.run import UNFINISHED, Run, RunKind, RunState
from toolchains.setup import doctor


def start(database: Database, file: Path, build: Build, grading: Settings) -> list[Run]:
    """Starts or resumes a build, and returns its run and the run that grades for it.

    A build is identified by its output folder.
    """
    _require_servers(build)
    control.require_a_place(grading)
    require_writable(Path(build.out), folder=True)
    records = reading.read(file)
    with database.write() as session:
        run, build = _place(session, build)
        if run and run.state == RunState.ACTIVE and process_locks.is_generating(database, run.id):
            if Build.of(run.settings) != build or not originals.are_saved(session, build.group, records):
                raise UserError(f"Run {run.id} is building something else there. Pause or cancel it first.")
        else:
            originals.save(session, build, Function.name, [replace(r, group=build.group) for r in records])
        if run is None or run.state not in UNFINISHED:
            run = generating.create(session, RunKind.BUILD, where("group", build.group))
        both = settled(database, session, run, build.stored(), grading)
    control.set_state(database, [run.id for run in both], RunState.ACTIVE)
    return both


def parse_steps(text: str) -> list[int]:
    """Parses a list of steps, such as `1-3,7`. An empty text means all of them."""
    steps: set[int] = set()
    for part in text.replace(" ", "").split(",") if text.strip() else ["1-7"]:
        if not (match := re.fullmatch(r"([1-7])(?:-([1-7]))?", part)) or match[1] > (match[2] or match[1]):
            raise UserError("The steps are 1 to 7, given like 3 or 1-3,7.")
        steps.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return sorted(steps)


def choose_languages(text: str, steps: list[int]) -> tuple[list[str], list[str]]:
    """Returns the languages to build, and those that are left out because they are not installed here."""
    words = re.findall(r"[^,\s]+", text)
    for word in words:
        if names.canonical(word) not in dialects.BY_LANGUAGE:
            known = ", ".join(dialect.short_name for dialect in dialects.ALL)
            raise UserError(f"CRUXEval-X has no language '{word}'. Its languages are {known}.")
    chosen = [name for name in dialects.BY_LANGUAGE if not words or name in map(names.canonical, words)]
    looked_for = chosen if max(steps) > BuildStep.FRAME else []
    missing = [check.name for check in doctor.findings(looked_for, self_test=False) if not check.works]
    if missing and words:
        raise UserError(f"No toolchain was found. Run `codeeval-tui setup {' '.join(missing)}`.")
    return [name for name in chosen if name not in missing], missing


def _require_servers(build: Build) -> None:
    if build.steps == [BuildStep.ESCALATE] and not build.strong_model:
        raise UserError("Step 6 needs --strong-model.")
    usual = [build.asking] if {BuildStep.TRANSLATE, BuildStep.REPAIR} & set(build.steps) else []
    for settings in usual + (
        [build.strong] if BuildStep.ESCALATE in build.steps and build.strong_model else []
    ):
        if not settings.base_url:
            raise UserError("Translating needs --base-url and --model. `--steps 1-3` needs neither.")
        require_url(settings.base_url)
        wanted_replies.require_model(settings)


def _place(session: Session, build: Build) -> tuple[Run | None, Build]:
    """Returns the latest run that built into this folder, if any, and the build with its group filled in."""
    earlier = [run for run in runs.listed(session) if run.kind == RunKind.BUILD]
    if run := next((run for run in earlier if run.settings["out"] == build.out), None):
        return run, replace(build, group=run.settings["group"])
    if existing := [name for name in writing.PLACES if Path(build.out, name).exists()]:
        raise UserError(
            f"{build.out} holds {existing[0]}, which no build in this database wrote. "
            "Name another folder, or that build's database."
        )
    name, taken = one_line(Path(build.out).name, 80) or "build", {run.settings["group"] for run in earlier}
    candidates = (name + (f"-{number}" if number > 1 else "") for number in count(1))
    return None, replace(build, group=next(name for name in candidates if name not in taken))
