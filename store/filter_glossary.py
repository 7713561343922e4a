"""The keys of the filter language as users meet them, for completion and for the reference of commands.

`filter_keys` has their SQL. This module loads no ORM, so that a shell can complete a filter quickly.
"""

from typing import NamedTuple

from graders.model.finding import FindingKind
from graders.model.kind import Kind
from graders.model.status import Blame, Status


class FilterKey(NamedTuple):
    meaning: str
    values: tuple[str, ...] = ()
    """The values to offer in every database, before those that it holds."""
    aliases: tuple[str, ...] = ()


YES_OR_NO = ("yes", "no")

GLOSSARY = {
    "benchmark": FilterKey("The benchmark, or the name in a benchmark file."),
    "model": FilterKey("The model."),
    "variant": FilterKey(
        "The label that keeps a model's sets of replies apart, such as `R1`.", aliases=("round",)
    ),
    "group": FilterKey("The part of the benchmark.", aliases=("constraint", "task")),
    "dataset": FilterKey("The problem's dataset."),
    "lang": FilterKey("The language, or an alias such as `py` or `c++`.", aliases=("language",)),
    "level": FilterKey("The problem's level.", aliases=("difficulty",)),
    "platform": FilterKey("Where the problem was set."),
    "date": FilterKey("When it was set: a year, month, day or range, as in `date:2024-08..`"),
    "id": FilterKey("The reply's own id."),
    "status": FilterKey("A status, or `failed` for any failure.", ("failed", *Status)),
    "cause": FilterKey("The failure's cause."),
    "kind": FilterKey("The cause's family, as in `kind:missing_import`.", tuple(Kind)),
    "blame": FilterKey("Whose problem the failure probably is.", tuple(Blame)),
    "name": FilterKey("The import, member or library that a failure is about."),
    "library": FilterKey("A library that the sample lacks, or whose version is in doubt."),
    "test": FilterKey('The first test that failed, as in `test:*empty*` or `test:"test 3"`.'),
    "graded_by": FilterKey(
        "`syntax`, `compile`, `tests`, `key`, `rule` or `judge`.",
        ("syntax", "compile", "tests", "key", "rule", "judge"),
    ),
    "passes": FilterKey("A scorer by which the sample passes. `main` is its main verdict.", ("main",)),
    "fails": FilterKey("A scorer by which it fails.", ("main",)),
    "rules": FilterKey("Whether an `older` or the `current` release graded it.", ("older", "current")),
    "published": FilterKey("The published verdict: `passed` or `failed`.", ("passed", "failed")),
    "tag": FilterKey("One of your tags."),
    "pass_rate": FilterKey(
        "The problem's pass rate among the filter's models, or else all: `pass_rate:0.1..0.9`.",
        ("0", "0.1..0.9", "1"),
    ),
    "finding": FilterKey("What `check --deep` found, or `*` for anything.", tuple(FindingKind)),
    "run": FilterKey("A run's number."),
    "import": FilterKey("An imported file's number."),
    "source": FilterKey("The number, in `imports`, of the file that the problem came from."),
    "problem": FilterKey("A problem's number."),
    "sample": FilterKey("A sample's number."),
    "cut_off": FilterKey("The reply reached the token limit.", YES_OR_NO),
    "uncounted": FilterKey("Grading ended before every test was counted.", YES_OR_NO),
    "lookup": FilterKey("The reply passes by looking up the tests' inputs.", YES_OR_NO),
    "overridden": FilterKey("You have set the verdict.", YES_OR_NO),
    "disagree": FilterKey("Our verdict, as the publisher would count it, differs from theirs.", YES_OR_NO),
    "paired": FilterKey("The reply matches a problem.", YES_OR_NO),
    "flawed": FilterKey("`check` has marked the problem.", YES_OR_NO),
    "flaky": FilterKey("One program has had different verdicts on the problem.", YES_OR_NO),
}
_ALIASES = {alias: name for name, key in GLOSSARY.items() for alias in key.aliases}


def key_of(word: str) -> str:
    """Returns the key that a typed word stands for, such as `lang` for `Language`."""
    return _ALIASES.get(word.lower(), word.lower())
