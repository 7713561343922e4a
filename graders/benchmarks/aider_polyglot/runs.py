"""Reads the folder of a run of Aider's benchmark. Each try becomes a sample, the second in variant R1."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from pydantic import BaseModel

from graders.benchmarks.aider_polyglot import transcripts
from graders.benchmarks.aider_polyglot.exercises import GROUP, read_json
from graders.benchmarks.reader_types import ReplyFile
from graders.files.bundles import HISTORY, RESULTS, Bundle, track_of
from graders.files.errors import BadFileError
from graders.files.locations import ARCHIVE_SUFFIX, Location
from graders.languages import names
from graders.model.reply import Reply
from graders.model.text import counted, storable
from graders.model.tries import Editing


class Replayed(Editing):
    """The details of one of Aider's tries.

    Its files are tested as they stand, even after a malformed edit.
    """

    is_replayed: bool = False
    had_malformed: bool = False
    """Whether Aider counted a malformed reply on this exercise."""
    error: str = ""
    """Why the model gave no reply."""


class _Results(BaseModel, defer_build=True):
    testdir: str = ""
    testcase: str = ""
    edit_format: str | None = None
    tests_outcomes: list[bool] = []
    num_malformed_responses: int = 0


def read_run(location: Location) -> list[ReplyFile]:
    """Reads the replies of one of Aider's runs.

    The run's folder names the model, since runs of one model differ in their prompts or edit formats.
    """
    by_try: defaultdict[int, list[Reply]] = defaultdict(list)
    seen, flaws = Counter[str](), []
    for position, bundle in enumerate(location.bundles):
        try:
            replies = list(_replies(bundle, position, seen))
        except BadFileError as error:
            flaws.append(f"{bundle.path.name}: {error}")
            continue
        seen[replies[0].key] += 1
        for number, reply in enumerate(replies):
            by_try[number].append(reply)
    if not by_try:
        raise BadFileError(flaws[0])
    notes = [f"{counted(len(flaws), 'exercise')} left out, first {flaws[0]}"] if flaws else []
    model = _run_name(location)
    return [
        ReplyFile(model, f"R{number}" if number else "", replies, () if number else notes)
        for number, replies in by_try.items()
    ]


def _run_name(location: Location) -> str:
    """Returns the name of the run's folder, even if only a part of that is imported."""
    first = location.bundles[0]
    folder = first.track.parent if first.track else min(location.path, first.path.parent)
    return ARCHIVE_SUFFIX.sub("", folder.name) or "aider"


def _replies(bundle: Bundle, position: int, seen: Counter[str]) -> Iterator[Reply]:
    if absent := [name for name in (RESULTS, HISTORY) if name not in bundle.files]:
        raise BadFileError(f"it has no {absent[0]}")
    results = read_json(_Results, bundle.files, RESULTS)
    if not results.tests_outcomes:
        raise BadFileError("Aider ran no tests on it")
    tries = transcripts.tries_in(storable(bundle.files[HISTORY].read_text()))
    if len(tries) != len(results.tests_outcomes):
        published = counted(len(results.tests_outcomes), "try", "tries")
        raise BadFileError(f"{RESULTS} has {published}, and {HISTORY} {len(tries)}")
    language = _language(bundle, results)
    key = f"{language}/{storable(results.testcase) or bundle.path.name}"
    earlier: list[str] = []
    for recorded, passed in zip(tries, results.tests_outcomes, strict=True):
        replies = recorded.replies
        details = Replayed(
            earlier=(*earlier, *replies[:-1]),
            edit_format=results.edit_format or "",
            is_replayed=True,
            had_malformed=results.num_malformed_responses > 0,
            error="" if replies else recorded.error,
        )
        earlier += replies
        yield Reply(
            group=GROUP,
            fixed_language=language,
            key=key,
            n=seen[key],
            position=position,
            text=replies[-1] if replies else "",
            details=details.stored(),
            published=passed,
        )


def _language(bundle: Bundle, results: _Results) -> str:
    """Returns an exercise's language.

    Only a path tells the language. The earlier benchmark, whose paths have none, was in Python.
    """
    tracks = [track for track in (bundle.track, track_of(PurePosixPath(results.testdir))) if track]
    if language := next(filter(None, (names.canonical(track.name) for track in tracks)), None):
        return language
    if tracks:
        raise BadFileError(f"its folder {tracks[0].name} is named for no language")
    return "python"
