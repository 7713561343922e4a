"""The rubrics with which a model judges the constraints that no rule can check."""

from graders.benchmarks.multicodeif.reading import Constraint
from graders.model.cause import FAILED_REQUEST, NO_CODE
from graders.model.problem import Problem
from graders.model.status import Status
from graders.model.verdict import Verdict
from graders.replies.harness_errors import is_placeholder
from graders.replies.parsed import parse_reply
from graders.scorers.scorer import Question, Submission

_ONLY_THE_CONSTRAINT = (
    "Judge this one constraint by what the code does, and overlook other faults. "
    "Where the task and the reference disagree, the task holds."
)
_ONE_SOLUTION = "The reference is one acceptable solution. The answer need not resemble it."

# The rubrics are keyed by category and constraint. What differs between problems is in the reference, which
# is the dataset's `answer`, so all verdicts in a file have the same rubric.
_RUBRICS = {
    (
        "algorithm",
        "type",
    ): "The code solves the task with the algorithm or technique that the reference names.",
    ("algorithm", "time_complexity"): (
        "The code's running time grows no faster than the bound in the reference. "
        "If the task sets that bound for certain operations, only those count."
    ),
    ("algorithm", "space_complexity"): (
        "The memory that the code needs beyond its input grows no faster than the bound in the reference. "
        "The stack of a recursion counts."
    ),
    ("code_convention", "declaration_style"): (
        "The reference names a language and explains a style of declaration. "
        "The code is in that language, and all of its declarations keep to that style."
    ),
    ("syntax", "framework"): (
        "The reference names a language and a framework, and describes the framework. "
        "The code is in that language, and does its work through that framework. An import is not enough."
    ),
    ("input_output", "input_range"): (
        "The reference names a language, a function, the type of an input and its range. "
        "The function takes such an input and serves the whole range. "
        "It treats other values as the task says, if the task says anything about them."
    ),
    ("input_output", "output_range"): (
        "The reference names a language, the type of a result and its range. "
        "For every valid input, the code gives a result of that type within that range."
    ),
    ("code_contextual", ""): (
        "The task supplies code and asks for a change or an addition. The answer does what is asked, "
        "uses the supplied names and interfaces rightly, and keeps the rest of that code working."
    ),
    ("example", ""): (
        "The task shows an example to follow. The answer does what is asked, "
        "and follows the example in the respects that the task names, such as structure, naming or style."
    ),
    ("situation", ""): (
        "The task describes a setting, such as an audience, a field or a platform. "
        "The answer does what is asked, and meets every demand that the task draws from that setting."
    ),
    ("non_functional_requirements", ""): (
        "The task demands a quality of the code, such as speed, security, portability or ease of "
        "maintenance. The answer does what is asked, and has that quality in the way that the task states."
    ),
}


def needs_judge(problem: Problem) -> bool:
    """Tells whether only a model can decide if a reply meets the problem's constraint."""
    return bool(_rubric(problem))


def question(submission: Submission) -> Question | Verdict:
    """Returns the judge's question about a reply, or a verdict at once if the reply has no code."""
    problem, text = submission.problem, submission.reply.text
    if problem is None or not needs_judge(problem):
        raise ValueError("This problem has no rubric.")
    if is_placeholder(text):
        return Verdict(Status.UNGRADED, FAILED_REQUEST, f"'{text.strip()}' stands in place of a reply.")
    reply = parse_reply(text)
    if not any(block.code.strip() for block in reply.code_blocks(submission.language)):
        return Verdict(Status.NO_CODE, NO_CODE, "The reply holds no code.")
    return Question(
        rubric=_rubric(problem), task=problem.prompt, answer=reply.text, reference=problem.reference
    )


def _rubric(problem: Problem) -> str:
    asked = Constraint.of(problem.details)
    rubric = _RUBRICS.get((asked.category, asked.constraint))
    if rubric is None:
        return ""
    return f"{rubric} {_ONLY_THE_CONSTRAINT if asked.constraint else _ONE_SOLUTION}"
