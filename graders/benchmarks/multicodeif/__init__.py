"""MultiCodeIF: does the reply compile?"""

from graders import compilation
from graders.benchmarks.multicodeif.pairing import matcher
from graders.benchmarks.multicodeif.reading import group_of, read
from graders.replies.language import Resolution, resolve
from graders.verdict import Grading
from store.queries import Case
from store.records import ReplyRecord
from store.tables import Problem

__all__ = ["NAME", "grade", "group_of", "language", "matcher", "read"]

NAME = "multicodeif"


def language(reply: ReplyRecord, problem: Problem | None) -> Resolution:
    if problem is None:
        return resolve(reply.text, prompt=reply.prompt)
    label = problem.reference.partition(";")[0]
    return resolve(reply.text, label=label, reference=problem.reference, prompt=problem.prompt)


def grade(case: Case, language: str, seconds: float | None) -> Grading:
    return compilation.grade(case.reply.text, language, seconds)
