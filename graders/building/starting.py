"""Starting and resuming a build."""

import re
from dataclasses import replace
from itertools import count
from pathlib import Path

from sqlmodel import Session

from graders import health
from graders.benchmarks import function
from graders.benchmarks.cruxeval_x import dialects
from graders.benchmarks.function import reading
from graders.building import originals, writing
from graders.building.settings import Build, Step
from graders.errors import UserError
from graders.exporting.atomic import require_writable
from graders.generation import slots
from graders.generation.starting import require_url, settled
from graders.replies import names
from graders.running import presence, runs
from graders.running.settings import Settings
from graders.text import one_line
from store import generating, queue
from store.database import Database
from store.filters import where
from store.tables import Run, RunKind, RunState


def start(database: Database, file: Path, build: Build, grading: Settings) -> list[Run]:
    """The build's run and the one that grades for it. A build is known by its folder."""
    _require_servers(build)
    runs.require_a_place(grading)
    require_writable(Path(build.out), folder=True)
    records = reading.read(file)
    with database.write() as session:
        run, build = _place(session, build)
        if run and run.state == RunState.ACTIVE and presence.is_asking(database, run.id):
            if Build.of(run.settings) != build or not originals.are_saved(session, build.group, records):
                raise UserError(f"Run {run.id} is building something else there. Pause or cancel it first.")
        else:
            originals.save(session, build, function.NAME, [replace(r, group=build.group) for r in records])
        if run is None or run.state not in queue.UNFINISHED:
            run = generating.create(session, RunKind.BUILD, where("group", build.group))
        both = settled(database, session, run, build.stored(), grading)
    runs.set_state(database, [each.id for each in both], RunState.ACTIVE)
    return both


def parse_steps(text: str) -> list[int]:
    """Such as `1-3,7`. Nothing means all."""
    steps: set[int] = set()
    for part in text.replace(" ", "").split(",") if text.strip() else ["1-7"]:
        if not (found := re.fullmatch(r"([1-7])(?:-([1-7]))?", part)) or found[1] > (found[2] or found[1]):
            raise UserError("The steps are 1 to 7, given like 3 or 1-3,7.")
        steps.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return sorted(steps)


def choose_languages(text: str, steps: list[int]) -> tuple[list[str], list[str]]:
    """Also returns those that are left out, since no reply in them could be graded here."""
    words = re.findall(r"[^,\s]+", text)
    for word in words:
        if names.canonical(word) not in dialects.BY_LANGUAGE:
            known = ", ".join(dialect.short_name for dialect in dialects.ALL)
            raise UserError(f"CRUXEval-X has no language '{word}'. Its languages are {known}.")
    chosen = [name for name in dialects.BY_LANGUAGE if not words or name in map(names.canonical, words)]
    looked_for = chosen if max(steps) > Step.FRAME else []
    missing = [check.name for check in health.checks(looked_for, self_test=False) if not check.works]
    if missing and words:
        raise UserError(f"No toolchain was found. Run `codeeval-tui setup {' '.join(missing)}`.")
    return [name for name in chosen if name not in missing], missing


def _require_servers(build: Build) -> None:
    if build.steps == [Step.ESCALATE] and not build.strong_model:
        raise UserError("Step 6 needs --strong-model.")
    usual = [build.asking] * bool({Step.TRANSLATE, Step.REPAIR} & set(build.steps))
    for settings in usual + [build.strong] * bool(Step.ESCALATE in build.steps and build.strong_model):
        if not settings.base_url:
            raise UserError("Translating needs --base-url and --model. `--steps 1-3` needs neither.")
        require_url(settings.base_url)
        slots.require_model(settings)


def _place(session: Session, build: Build) -> tuple[Run | None, Build]:
    """The latest run in this folder, and the build with its group."""
    earlier = [run for run in queue.runs(session) if run.kind == RunKind.BUILD]
    if run := next((run for run in earlier if run.settings["out"] == build.out), None):
        return run, replace(build, group=run.settings["group"])
    if found := [name for name in writing.PLACES if Path(build.out, name).exists()]:
        raise UserError(
            f"{build.out} holds {found[0]}, which no build in this database wrote. "
            "Name another folder, or that build's database."
        )
    name, taken = one_line(Path(build.out).name, 80) or "build", {run.settings["group"] for run in earlier}
    candidates = (name + f"-{number}" * (number > 1) for number in count(1))
    return None, replace(build, group=next(each for each in candidates if each not in taken))
