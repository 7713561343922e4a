"""Finds the tests whose expected output may be wrong, or only one of several right ones.

The evidence is that several models agree on another output. Where nobody solves a problem, and its prompt
says that several outputs are right, one model's is enough.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from graders.judges.differences import SHOWN
from graders.judges.stdin_tests import KEPT_CHARACTERS
from graders.model.finding import Finding, FindingKind
from graders.model.problem import Problem
from graders.model.status import Status
from graders.model.suite import StdinTest
from graders.model.text import natural, one_line
from graders.model.verdict import TestResult
from store.wrong_answers import GraderVerdict

_MOST_FINDINGS = 3
_LEAST_MODELS = 2
_LEAST_MODELS_IF_GUESSABLE = 3
_LEAST_SHARE = 1 / 3
"""This share of the models that answer a test must agree, since two of twenty often make the same mistake."""
_EMPTY = frozenset(("", "None", "null", "undefined", "nil", "''", '""', "[]", "()", "{}", "set()"))
_GUESSES = frozenset(("0", "0.0", "1", "-1", "yes", "no", "true", "false"))
"""Wrong programs share these outputs by chance. The same goes for a single letter."""
_WORD = re.compile(r"[-\w.]+")
_OPEN_ANSWER = re.compile(
    r"(?<!not )\b(?:print|output|return) any\b(?! (?:other|extra))"
    r"|\bany\b[^.\n]{0,60}\b(?:will be|is|are) (?:accepted|considered correct)"
    r"|\b(?:print|output|return)\w*\b[^.\n]{0,60}\bin any order"
    r"|\binteractive (?:problem|task)",
    re.IGNORECASE,
)
"""Matches the ways in which a prompt says that several outputs are right."""

_TestKey = tuple[str, str]


class _Outputs(NamedTuple):
    """What one sample gave on the tests that it failed. A crash or an empty output is None."""

    graded: GraderVerdict
    by_test: Mapping[_TestKey, str | None]

    def has_passed(self, test: _TestKey, position: int) -> bool:
        """Returns whether this sample surely passes a test that another failed after `position` passes."""
        if self.graded.status == Status.PASSED:
            return True
        passed = self.graded.tests_passed
        return test not in self.by_test and passed > (position if self.graded.uncounted else 0)


class _Agreement(NamedTuple):
    result: TestResult
    output: str
    models: Collection[str]
    passing: Collection[str]
    """The models that give the expected output."""


def suspect_answers(problem: Problem, verdicts: Iterable[GraderVerdict]) -> list[Finding]:
    """Returns a problem's findings, given the verdicts on all its samples."""
    wrong: tuple[str, TestResult] | None = None
    samples, tests = list[_Outputs](), dict[_TestKey, TestResult]()
    models: defaultdict[tuple[_TestKey, str], set[str]] = defaultdict(set)
    for graded in verdicts:
        by_test = {}
        for result in _failures(graded):
            by_test[test := _key_of(result)] = output = _output_of(result)
            if result.status == Status.WRONG_ANSWER and not (wrong and _output_of(wrong[1])):
                wrong = graded.model, result
            if output is not None:
                tests.setdefault(test, result)
                models[test, output].add(graded.model)
        samples.append(_Outputs(graded._replace(failures=()), by_test))
    shared = dict.fromkeys(test for (test, _), voters in models.items() if len(voters) >= _LEAST_MODELS)
    agreements = [agreement for test in shared if (agreement := _agreement(test, tests[test], samples))]
    agreements.sort(key=lambda agreement: len(agreement.passing) - len(agreement.models))
    is_solved = any(sample.graded.status == Status.PASSED for sample in samples)
    if wrong and not agreements and not is_solved and (sentence := _open_answer(problem)):
        summary = f'no sample passes, and its tests have fixed outputs though it says "{sentence}"'
        evidence = _evidence(wrong[1], wrong[1].actual, [wrong[0]])
        return [Finding(FindingKind.SUSPECT_ANSWER, summary, evidence)]
    return [_finding(agreement, is_solved=is_solved) for agreement in agreements[:_MOST_FINDINGS]]


def _open_answer(problem: Problem) -> str:
    """Returns the prompt's words that allow several outputs, if its tests accept only one."""
    suite = problem.suite
    if not suite or suite.checker or not (suite.stdin_tests or suite.call_tests):
        return ""
    match = _OPEN_ANSWER.search(problem.prompt)
    return one_line(re.split(r"[.\n]", problem.prompt[match.start() :], maxsplit=1)[0], 80) if match else ""


def _failures(graded: GraderVerdict) -> Sequence[TestResult]:
    if graded.answer and graded.answer.reference and graded.status == Status.WRONG_ANSWER:
        test = StdinTest.of("", graded.answer.reference)
        return [TestResult(graded.status, test, graded.answer.given, "the question")]
    return graded.failures


def _key_of(result: TestResult) -> _TestKey:
    return result.test.input.digest if result.test.input.size else result.name, result.test.output.digest


def _output_of(result: TestResult) -> str | None:
    """Returns a wrong output without the white space that ends its lines, if it is whole and not empty."""
    output = "\n".join(line.rstrip() for line in result.actual.strip().split("\n"))
    is_whole = len(result.actual) < KEPT_CHARACTERS and result.actual != result.test.output.read()
    return output if result.status == Status.WRONG_ANSWER and is_whole and output not in _EMPTY else None


def _agreement(test: _TestKey, result: TestResult, samples: Sequence[_Outputs]) -> _Agreement | None:
    """Gives each model one vote, for what most of its samples give. A tie goes to the expected output."""
    position = min(sample.graded.tests_passed for sample in samples if sample.by_test.get(test))
    wrong: defaultdict[str, Counter[str]] = defaultdict(Counter)
    right = Counter[str]()
    for sample in samples:
        if output := sample.by_test.get(test):
            wrong[sample.graded.model][output] += 1
        elif sample.has_passed(test, position):
            right[sample.graded.model] += 1
    voters: defaultdict[str, list[str]] = defaultdict(list)
    for model, outputs in wrong.items():
        most = max(outputs.values())
        for output in (output for output, count in outputs.items() if count == most > right[model]):
            voters[output].append(model)
    if not voters:
        return None
    output, models = max(voters.items(), key=lambda item: len(item[1]))
    passing = right.keys() - set(models)
    if _is_guessable(output):
        is_suspect = len(models) >= _LEAST_MODELS_IF_GUESSABLE and not right
    else:
        is_suspect = len(models) >= max(_LEAST_MODELS, len(passing))
    if is_suspect and len(models) >= _LEAST_SHARE * len(wrong.keys() | right.keys()):
        return _Agreement(result, output, models, passing)
    return None


def _is_guessable(output: str) -> bool:
    words = set(_WORD.findall(output.lower()))
    return len(words) == 1 and (words <= _GUESSES or (len(output) == 1 and output.isalpha()))


def _finding(agreement: _Agreement, *, is_solved: bool) -> Finding:
    name, expected = one_line(_name(agreement.result), 60), agreement.result.test.output.read()
    summary = f"{len(agreement.models)} models give {one_line(agreement.output, 30)} on {name}"
    summary += f", which expects {one_line(expected, 30)}" if expected.strip() else ""
    if agreement.passing:
        meaning = f"{_listed(agreement.passing)} passed this test, so several answers may be right."
    elif is_solved:
        meaning = "Some of their other samples passed, so several answers may be right."
    else:
        meaning = "No sample passes, so the test may be wrong, or accept only one of several answers."
    evidence = _evidence(agreement.result, agreement.output, agreement.models)
    return Finding(
        FindingKind.SUSPECT_ANSWER, summary, f"{evidence}\n{meaning} The models may also share a mistake."
    )


def _name(result: TestResult) -> str:
    return result.name or one_line(result.test.input.read(), 200)


def _evidence(result: TestResult, output: str, models: Collection[str]) -> str:
    name, given = _name(result), result.test.input.read()
    texts = {"Input": given if given != name else "", "Expected": result.test.output.read(), "Given": output}
    sections = (f"{title}:\n{_shortened(text)}" for title, text in texts.items() if text.strip())
    return "\n".join([f"Test: {name}", f"Models: {_listed(models)}", *sections])


def _listed(models: Collection[str]) -> str:
    return ", ".join(sorted(models, key=natural))


def _shortened(text: str) -> str:
    shown = text[:SHOWN].rstrip() + ("…" if len(text.rstrip()) > SHOWN else "")
    return "\n".join(f"    {line}" for line in shown.split("\n"))
