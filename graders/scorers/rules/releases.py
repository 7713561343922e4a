"""Checks whether code is valid in one release of its language."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from graders.judges import compilation
from graders.judges.changed_jobs import changing
from graders.languages import names
from graders.languages.history import AddedFeature, SearchPlace
from graders.languages.profiles import profile_of
from graders.languages.vocabulary import vocabulary_of
from graders.model.cause import COMPILER_TOO_OLD, UNSUPPORTED_LANGUAGE, cause_of
from graders.model.status import Blame, Status
from graders.model.verdict import Jobs, Verdict
from graders.scorers.rules.code import Code, CodeLine, UnreadableError
from graders.scorers.rules.rule import BROKEN_CODE, RuleResult, broken, kept, undecided
from graders.syntax.nodes import Node
from toolchains import languages
from toolchains.job import Job
from toolchains.language import Language, Version, parse_version

_TOO_NEW = "too new for the version"
_IN_A_LIST = r"(?:::| import )[{(][\w\s,]{0,200}?\b| import [\w ,]{0,200}?\b"
"""Matches what stands between a module and one of several names that are imported from it."""
_LINE_LENGTH = 240
"""A history's patterns see only this much of a line, which keeps their time linear."""


def check(code: Code, version: str) -> Jobs[RuleResult]:
    """Compiles with the flag for a release. Unless that check is exact, it also looks for later features."""
    language, submission = languages.BY_NAME.get(code.language), code.submission
    title = f"{names.title(code.language)} {version}"
    if language is None or language.release_flags is None:
        return undecided(
            f"rules know no versions of {names.title(code.language)}", cause=UNSUPPORTED_LANGUAGE
        )
    usual = yield Job(language.name, language.file(language.valid))
    if usual.fault:
        return undecided(usual.fault.message.rstrip("."), cause=cause_of(usual.fault))
    release = parse_version(version)
    has_flag = bool(language.release_flags(version))
    is_known = usual.version[: len(release)] >= release

    def as_release(job: Job) -> Job:
        if is_known:
            return replace(job, language=language.name, release=version)
        return job if job.language == language.name else replace(job, release=version)

    compiling = partial(
        compilation.grade, submission.reply.text, language.name, submission.seconds, submission.prompt
    )
    verdict = yield from changing(compiling(), as_release)
    vocabulary = vocabulary_of(language.name)
    is_exact = is_known and vocabulary is not None and vocabulary.checks_release_exactly
    if not is_exact and (later := _later_feature(code, release)):
        return later
    if verdict.cause is None:
        how = (
            f"compiles as {title}" if has_flag and is_known else f"compiles with {verdict.outcome.toolchain}"
        )
        return kept(f"the code {how}" if is_exact else f"the code {how}, and uses nothing known to be later")
    if verdict.cause == COMPILER_TOO_OLD and is_known and has_flag:
        return _rejected(language, verdict, title)
    if verdict.status is not Status.COMPILE_ERROR or verdict.cause.blame is not Blame.MODEL:
        return undecided(f"the code cannot be compiled here: {verdict.cause.text}", cause=verdict.cause)
    if has_flag and (yield from compiling()).cause != verdict.cause:
        return _rejected(language, verdict, title)
    return undecided(
        f"the code does not compile, whatever the version: {verdict.summary[:300]}", cause=BROKEN_CODE
    )


def _rejected(language: Language, verdict: Verdict, title: str) -> RuleResult:
    output = verdict.outcome.compile.output if verdict.outcome.compile else ""
    errors = language.diagnostics.errors(verdict.message) or language.diagnostics.errors(output)
    error = errors[0] if errors else None
    detail = f": {error.message[:300]}" if error else ""
    finding = replace(
        broken(_TOO_NEW, f"the code does not compile as {title}{detail}", name=title), files=verdict.files
    )
    for file in verdict.files:
        lines = file.text.split("\n")
        if error and error.file == file.name and 0 < error.line <= len(lines):
            return replace(finding, line=CodeLine(file.name, error.line, lines[error.line - 1]))
    return finding


def _later_feature(code: Code, release: Version) -> RuleResult | None:
    history = profile_of(code.language).history
    for feature in history.features:
        since = history.release(feature.since)
        is_later = since.compiler[: len(release)] > release and not feature.if_asked
        if is_later and (use := _first_use(code, feature)):
            position, what = use
            return broken(_TOO_NEW, f"the code uses {what}, which came with {since.name}", position, what)
    with suppress(UnreadableError):
        return _later_type_expression(code, release)
    return None


def _later_type_expression(code: Code, release: Version) -> RuleResult | None:
    """Finds a type such as Python's `list[int]`, which an earlier release parses but cannot evaluate."""
    for capture in sorted(code.vocabulary.captures):
        version = capture.removeprefix("since.").replace("_", ".")
        if not capture.startswith("since.") or parse_version(version)[: len(release)] <= release:
            continue
        unevaluated = {*code.captured("unevaluated"), *_postponed_annotations(code)}
        for node in code.captured(capture):
            if unevaluated.isdisjoint((node, *node.ancestors())) and not code.is_variable(node.children[0]):
                text = (
                    f"the code evaluates {node.text[:80]}, which needs {names.title(code.language)} {version}"
                )
                return broken(_TOO_NEW, text, node.start, "type expression")
    return None


def _postponed_annotations(code: Code) -> list[Node]:
    """Returns the annotations that are never evaluated: all if the code says so, or else those of locals."""
    if code.captured("postponing"):
        return code.captured("hint")
    scopes, classes = set(code.captured("scope")), set(code.captured("feature.class"))
    return [
        hint
        for hint in code.captured("hint.variable")
        if next((outer for outer in hint.ancestors() if outer in scopes or outer in classes), None) in scopes
    ]


def _first_use(code: Code, feature: AddedFeature) -> tuple[int, str] | None:
    """Returns the position and name of a use of a feature, if that shows without a compiler's error."""
    masked = code.source.masked
    if feature.place is SearchPlace.CODE:
        pattern = re.compile(feature.pattern)
        for line in re.finditer(r"(?m)^.+", masked):
            if pattern.search(line[0][:_LINE_LENGTH]):
                return line.start(), feature.what
    for name in feature.pattern.split() if feature.place is SearchPlace.NAME else ():
        owner, dot, member = name.rpartition(".")
        if member not in code.source.words or member in code.own_functions | code.source.names:
            continue
        before = rf"{re.escape(dot)}\b"
        if owner:
            aliases = re.findall(rf"\b{owner} as (\w+)", masked)[:10]
            before = rf"\b(?:{'|'.join([owner, *aliases])})(?:\.|::|{_IN_A_LIST})"
        if match := re.search(rf"{before}{member}\b", masked):
            return match.start(), name.lstrip(".")
    return None
