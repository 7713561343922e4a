"""The scorer that checks a reply against a list of rules."""

from collections.abc import Sequence

from graders.model.cause import FAILED_REQUEST, NO_CODE, UNCLEAR_ANSWER, UNKNOWN_LANGUAGE
from graders.model.status import Status
from graders.model.suite import StdinTest
from graders.model.verdict import Grading, Jobs, TestResult, Verdict
from graders.replies.harness_errors import is_placeholder
from graders.scorers.rules.code import Code
from graders.scorers.rules.language import in_another_language
from graders.scorers.rules.rule import Rule, RuleResult, undecided, worst
from graders.scorers.rules.solution import readings
from graders.scorers.scorer import Scorer, Submission

_SHOWN_CHARACTERS = 200


class RuleScorer(Scorer):
    """Passes a reply that keeps every rule. Each rule is one test, so their share is a partial score."""

    def __init__(self, name: str, rules: Sequence[Rule]) -> None:
        if not rules:
            raise ValueError("A scorer needs at least one rule.")
        self.name, self.rules = name, tuple(rules)

    def grade(self, submission: Submission) -> Grading:
        text = submission.reply.text
        if is_placeholder(text):
            return Verdict(Status.UNGRADED, FAILED_REQUEST, f"'{text.strip()}' stands in place of a reply.")
        demanded = next(filter(None, (rule.demanded_language for rule in self.rules)), "")
        all_readings = readings(submission, demanded or submission.language)
        if not all_readings:
            return Verdict(Status.NO_CODE, NO_CODE, "The reply holds no code.")
        code = all_readings[0]
        if not code.language:
            return Verdict(
                Status.UNGRADED, UNKNOWN_LANGUAGE, "Unable to detect language type.", files=code.files
            )
        if demanded and code.language != demanded:
            findings = [in_another_language(code.language, demanded)] * len(self.rules)
        else:
            findings = []
            for rule in self.rules:
                findings.append((yield from _finding(rule, all_readings)))
        return self._verdict(code, findings)

    def _verdict(self, code: Code, findings: list[RuleResult]) -> Verdict:
        tests = tuple(
            TestResult(finding.status, StdinTest.of(rule.title, ""), "", rule.title, _message(code, finding))
            for rule, finding in zip(self.rules, findings, strict=True)
        )
        deciding = worst(findings)
        messages = dict.fromkeys(test.message for test in tests if test.status is deciding.status)
        return Verdict(
            deciding.status,
            deciding.cause,
            "\n".join(messages),
            summary=deciding.text if deciding.cause else "",
            files=deciding.files or code.files,
            tests=tests,
        )


def _finding(rule: Rule, all_readings: Sequence[Code]) -> Jobs[RuleResult]:
    """Applies a rule. A breach counts only if it is there under every reading of the reply."""
    finding = yield from rule.apply(all_readings[0])
    for reading in all_readings[1:] if finding.status is Status.WRONG_ANSWER else ():
        if (yield from rule.apply(reading)).status is Status.PASSED:
            text = f"{finding.text}; but that is not so if other blocks of the reply are its answer"
            return undecided(text, finding.position, UNCLEAR_ANSWER)
    return finding


def _message(code: Code, finding: RuleResult) -> str:
    """Formats a result like a compiler's error, with its line."""
    line = finding.line or (None if finding.position is None else code.line_at(finding.position))
    if line is None:
        return (
            f"{finding.text[0].upper()}{finding.text[1:]}."
            if finding.text.startswith("the ")
            else finding.text
        )
    severity = "error" if finding.status is Status.WRONG_ANSWER else "note"
    return f"{line.file}:{line.number}: {severity}: {finding.text}\n{line.text[:_SHOWN_CHARACTERS]}"
