"""The public Python names of codeeval-tui: `Grader`, `reward`, and all that a benchmark's plug-in imports.

Every other package of this distribution is internal. A name is imported when it is first used, so that
`Grader` starts quickly, and works beside a `graders` or `store` package of the caller's.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codeeval.client.errors import GraderError
    from codeeval.client.grader import Grader
    from codeeval.client.result import Result
    from codeeval.client.rewards import RewardFunction, reward
    from graders.benchmarks.benchmark import Benchmark, GradingContext, Matcher, Section, edited_code
    from graders.benchmarks.exports import Export, ExportSource
    from graders.benchmarks.reader_types import (
        Groups,
        ImportContext,
        ImportOptions,
        ProblemFile,
        ReadReplies,
        ReplyFile,
        SupplementFile,
    )
    from graders.files.entries import Entry, Numbering, entries
    from graders.files.errors import BadFileError
    from graders.files.inputs import InputFile
    from graders.judges.suites import grade_program, grade_reply
    from graders.model.cause import Cause
    from graders.model.details import Details
    from graders.model.errors import UserError
    from graders.model.graded_by import GradedBy
    from graders.model.kind import Kind
    from graders.model.newer_code import NewerCode
    from graders.model.problem import Problem, Supplement
    from graders.model.prompt import Prompt
    from graders.model.reply import Reply
    from graders.model.resolution import Decider, Resolution
    from graders.model.sample import Case
    from graders.model.score import Metric, Metrics, Score
    from graders.model.status import Blame, Status
    from graders.model.suite import CallTest, Checker, Comparison, StdinTest, Suite
    from graders.model.verdict import Answer, Checking, Grading, Verdict
    from graders.scorers.scorer import Question, Scorer, Submission
    from toolchains.blob import Blob

_NAMES_BY_MODULE = {
    "codeeval.client.errors": ("GraderError",),
    "codeeval.client.grader": ("Grader",),
    "codeeval.client.result": ("Result",),
    "codeeval.client.rewards": ("RewardFunction", "reward"),
    "graders.benchmarks.benchmark": ("Benchmark", "GradingContext", "Matcher", "Section", "edited_code"),
    "graders.benchmarks.exports": ("Export", "ExportSource"),
    "graders.benchmarks.reader_types": (
        "Groups",
        "ImportContext",
        "ImportOptions",
        "ProblemFile",
        "ReadReplies",
        "ReplyFile",
        "SupplementFile",
    ),
    "graders.files.entries": ("Entry", "Numbering", "entries"),
    "graders.files.errors": ("BadFileError",),
    "graders.files.inputs": ("InputFile",),
    "graders.model.newer_code": ("NewerCode",),
    "graders.judges.suites": ("grade_program", "grade_reply"),
    "graders.model.cause": ("Cause",),
    "graders.model.details": ("Details",),
    "graders.model.errors": ("UserError",),
    "graders.model.graded_by": ("GradedBy",),
    "graders.model.kind": ("Kind",),
    "graders.model.problem": ("Problem", "Supplement"),
    "graders.model.prompt": ("Prompt",),
    "graders.model.reply": ("Reply",),
    "graders.model.sample": ("Case",),
    "graders.model.score": ("Metric", "Metrics", "Score"),
    "graders.model.status": ("Blame", "Status"),
    "graders.model.suite": ("CallTest", "Checker", "Comparison", "StdinTest", "Suite"),
    "graders.model.verdict": ("Answer", "Checking", "Grading", "Verdict"),
    "graders.model.resolution": ("Decider", "Resolution"),
    "graders.scorers.scorer": ("Question", "Scorer", "Submission"),
    "toolchains.blob": ("Blob",),
}

__all__ = [
    "Answer",
    "BadFileError",
    "Benchmark",
    "Blame",
    "Blob",
    "CallTest",
    "Case",
    "Cause",
    "Checker",
    "Checking",
    "Comparison",
    "Decider",
    "Details",
    "Entry",
    "Export",
    "ExportSource",
    "GradedBy",
    "Grader",
    "GraderError",
    "Grading",
    "GradingContext",
    "Groups",
    "ImportContext",
    "ImportOptions",
    "InputFile",
    "Kind",
    "Matcher",
    "Metric",
    "Metrics",
    "NewerCode",
    "Numbering",
    "Problem",
    "ProblemFile",
    "Prompt",
    "Question",
    "ReadReplies",
    "Reply",
    "ReplyFile",
    "Resolution",
    "Result",
    "RewardFunction",
    "Score",
    "Scorer",
    "Section",
    "Status",
    "StdinTest",
    "Submission",
    "Suite",
    "Supplement",
    "SupplementFile",
    "UserError",
    "Verdict",
    "edited_code",
    "entries",
    "grade_program",
    "grade_reply",
    "reward",
]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                globals()[name] = getattr(import_module(module), name)
                return globals()[name]
        raise AttributeError(f"module 'codeeval' has no attribute {name!r}")
