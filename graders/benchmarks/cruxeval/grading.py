"""Finds the answer in a CRUXEval reply, and judges it."""

import ast
import re
from dataclasses import replace

from graders.benchmarks import predictions
from graders.model.cause import Cause
from graders.model.details import Details
from graders.model.problem import Problem
from graders.model.status import Status
from graders.model.verdict import Answer, Grading, Verdict
from graders.replies.answer import answer_of

INPUT, OUTPUT = TASKS = ("input", "output")


class ExpectedCall(Details):
    """A call of the function, and what it returns."""

    call: str
    output: str


def grade(reply: str, problem: Problem, seconds: float | None) -> Grading:
    example, answer = ExpectedCall.of(problem.details), _answer(reply, problem)
    if problem.group == INPUT:
        verdict = yield from _judge_input(answer, problem.prompt, example, seconds)
    else:
        verdict = yield from predictions.judge(answer, example.output, "f", seconds)
    return replace(verdict, answer=Answer(answer, problem.reference))


def _answer(reply: str, problem: Problem) -> str:
    text = reply.strip()
    if predictions.expression(text) is None:
        text = answer_of(reply)
        # A base model's text may begin with its prompt, whose examples have answers of their own.
        text = text.partition(problem.prompt)[2] or text if "[PYTHON]" in text else text
        text = predictions.unfenced(_answer_block(text))
    node = predictions.expression(text)
    if isinstance(node, ast.Compare) and text.startswith("f("):
        text = f"assert {text}"
    elif node:
        return text
    if not (asserted := list(predictions.assertions(text, "f"))):
        return _last_quoted(answer_of(reply), is_call=problem.group == INPUT) or text
    if problem.group == INPUT:
        return asserted[-1].call
    return predictions.value_in(text, "f", ExpectedCall.of(problem.details).call)


def _answer_block(text: str) -> str:
    """Returns the last closed block, or else the open one.

    A base model may go on to invent another problem.
    """
    first, closing, rest = text.partition("[/ANSWER]")
    answered = first + closing + re.split(r"\[PYTHON\]|\bdef f\(", rest, maxsplit=1)[0]
    return (answered.rpartition("[/ANSWER]")[0] if closing else answered).rpartition("[ANSWER]")[2]


def _last_quoted(text: str, *, is_call: bool) -> str:
    """Returns what a reply ends by quoting, in a fence or in backticks, if that has the form of an answer."""
    match = re.search(r"(?:```\w*\n([^`]++)```|`([^`\n]++)`)[\s.*]*\Z", text[-5000:])
    quoted = (match[1] or match[2]).strip() if match else ""
    is_answer = (
        quoted.startswith("f(") if is_call else predictions.literal(quoted) is not predictions.NO_LITERAL
    )
    return quoted if is_answer else ""


def _judge_input(answer: str, code: str, example: ExpectedCall, seconds: float | None) -> Grading:
    expected, call = predictions.literal(example.output), predictions.expression(answer)
    if expected is predictions.NO_LITERAL:
        return predictions.UNUSABLE
    if not answer:
        return predictions.NO_ANSWER
    if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.func.id == "f"):
        status = Status.WRONG_ANSWER if call else Status.NO_CODE
        return Verdict(status, Cause("not a call"), "The answer is not one call of f.")
    return (yield from predictions.evaluated(code, answer, expected, seconds))
