"""Writing a build's files: the dataset, the report and the results of the steps."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from graders.benchmarks.cruxeval_x import dialects
from graders.benchmarks.cruxeval_x.translation.details import ExtractedFunction, Way
from graders.files.atomic import Content, write_files
from graders.files.formats import json_document, json_lines
from graders.files.markdown import escaped, table
from graders.workspace.building import ledger
from graders.workspace.building.framing import Framing
from graders.workspace.building.ledger import ProblemState
from graders.workspace.building.originals import Original
from graders.workspace.building.settings import Build, BuildStep
from store import cases
from store.database import Session

PREPROCESSED, PLAIN = "cruxeval_preprocessed", "cruxeval-x"
PLACES = (PREPROCESSED, PLAIN, "steps", "report.json", "report.md")

_STEP_FILES = {BuildStep.RUN: "1-functions", BuildStep.TYPE: "2-types", BuildStep.FRAME: "3-checks"}


def write_step(build: Build, step: BuildStep, rows: Iterable[dict[str, Any]]) -> None:
    write_files({Path(build.out, "steps", f"{_STEP_FILES[step]}.jsonl"): json_lines(rows)})


def write_dataset(
    session: Session, build: Build, functions: Sequence[Original], framings: Sequence[Framing]
) -> None:
    """Writes the dataset and the report.

    A language without any accepted problem gets no files, since they could not be imported.
    """
    out, states = Path(build.out), ledger.read(session, build.group)
    report = _report(build, functions, framings, states)
    files: dict[Path, Content] = {
        out / "report.json": json_document(report),
        out / "report.md": (f"{line}\n".encode() for line in _markdown(report)),
    }
    empty: list[Path] = []
    for dialect in dialects.ALL:
        in_language = [framing for framing in framings if framing.dialect is dialect]
        entries = list(
            _entries(session, in_language, (s for s in states if s.problem.language == dialect.language))
        )
        lines, whole = (
            out / PREPROCESSED / f"{dialect.short_name}.jsonl",
            out / PLAIN / f"{dialect.short_name}.json",
        )
        if entries:
            codes = {entry["id"]: {"code": entry["code"]} for entry in entries}
            files[lines] = json_lines(entries)
            files[whole] = json_document([{"id": f.id, **codes.get(f.id, {})} for f in functions], indent=4)
        else:
            empty += [lines, whole]
    write_files(files)
    for path in empty:
        path.unlink(missing_ok=True)


def _entries(
    session: Session, framings: Sequence[Framing], states: Iterable[ProblemState]
) -> Iterator[dict[str, Any]]:
    accepted_cases = cases.by_id(session, [state.accepted.sample.id for state in states if state.accepted])
    heads = {
        case.sample.key: ExtractedFunction.of(case.attempt.details).head
        for case in accepted_cases.values()
        if case.attempt
    }
    for framing in framings:
        if framing.frame and framing.original.key in heads:
            code = heads[framing.original.key] + framing.frame.tail(framing.dialect)
            yield {"id": framing.original.id, "code": code, **framing.frame.questions(framing.dialect)}


def _report(
    build: Build, functions: Sequence[Original], framings: Sequence[Framing], states: Sequence[ProblemState]
) -> dict[str, Any]:
    ids = {function.key: function.id for function in functions}
    common = ledger.common_keys(states, len({framing.dialect.language for framing in framings}))
    dropped: list[tuple[object, ...]] = [
        *((f.id, BuildStep.RUN, "", f.case.sample.cause) for f in functions if not f.observation),
        *((f.original.id, BuildStep.FRAME, f.dialect.language, f.obstacle) for f in framings if not f.frame),
        *((ids[s.problem.key], *_last_failure(s)) for s in states if not s.accepted),
    ]
    return {
        "name": build.group,
        "functions": len(functions),
        "fit": sum(bool(function.observation) for function in functions),
        "languages": ledger.yields(states),
        "common": [function.id for function in functions if function.key in common],
        "constant": [
            function.id for function in functions if function.typed and not function.typed.tells_a_constant
        ],
        "dropped": [dict(zip(("id", "step", "language", "reason"), row, strict=True)) for row in dropped],
    }


def _last_failure(state: ProblemState) -> tuple[BuildStep, str, str]:
    if not state.tries:
        return BuildStep.TRANSLATE, state.problem.language, "no reply"
    last, origin = state.tries[-1]
    steps = {Way.TRANSLATED: BuildStep.TRANSLATE, Way.STRONG: BuildStep.ESCALATE}
    return steps.get(origin.way, BuildStep.REPAIR), last.language, last.cause or last.status


def _markdown(report: dict[str, Any]) -> list[str]:
    def listed(key: str) -> str:
        return ", ".join(escaped(str(item)) for item in report[key]) or "None."

    reasons = Counter(
        (dropped["step"], dropped["language"], dropped["reason"]) for dropped in report["dropped"]
    )
    ordered = sorted(reasons.items(), key=lambda pair: (*pair[0][:2], -pair[1]))
    sections = {
        f"# {escaped(report['name'])}": [f"{report['fit']:,} of {report['functions']:,} functions are fit."],
        "## Yield": table(ledger.HEADINGS, ([*map(str, row.values())] for row in report["languages"])),
        f"## Common to all languages: {len(report['common']):,}": [listed("common")],
        "## Functions that no varied input tells from a constant": [listed("constant")],
        "## Dropped": table(
            ("step", "language", "reason", "problems"), ([*map(str, (*key, count))] for key, count in ordered)
        ),
    }
    return [line for heading, lines in sections.items() for line in (heading, "", *lines, "")][:-1]
