"""A model as the judge: what it is asked about a sample, and the attempt that its answer becomes."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from graders.benchmarks import grading
from graders.benchmarks.scoring import score
from graders.llm import questions
from graders.llm.requests import Request
from graders.llm.responses import Response
from graders.llm.settings import Generation
from graders.llm.templates import Rendered
from graders.model import fingerprint
from graders.model.attempt import Attempt, Evidence
from graders.model.cause import Cause
from graders.model.errors import UserError
from graders.model.finish import Finish
from graders.model.graded_by import GradedBy
from graders.model.sample import Case
from graders.model.status import Status
from graders.model.verdict import Verdict
from graders.scorers.rubric import Rubric
from graders.scorers.scorer import Question, Scorer, Submission
from graders.workspace import scoring
from graders.workspace.generating import template_files

_LEFT_TO_GRADE = Cause("left to grade")
_TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")
"""These do not tell one judge from another, since a complete answer is the same under any limit."""


@dataclass(frozen=True)
class WantedVerdict:
    """One scorer's verdict on one sample, as the judge is to give it."""

    case: Case
    scorer: Scorer
    question: Question | Verdict
    """The question, or already a verdict if a user's rubric has nothing to read, as in an empty reply."""
    body: dict[str, Any]
    key: str
    """A digest of the judge and the request. Verdicts with the same key need one answer between them."""
    graded_with: str

    def attempt(self, verdict: Verdict, run_id: int, *, is_settled: bool = True) -> Attempt:
        """Makes the attempt. One that is not settled has no key, and so is asked for again."""
        sample = self.case.sample
        attempt = Attempt.of(
            verdict,
            Evidence(),
            sample_id=sample.id,
            scorer=self.scorer.name,
            version=self.scorer.version,
            run_id=run_id,
            graded_by=GradedBy.JUDGE,
            graded_with=self.graded_with,
            language=sample.language,
            language_source=sample.language_source,
        )
        return replace(attempt, cache_key=self.key if is_settled else "")


@dataclass(frozen=True)
class ModelJudge:
    settings: Generation
    rubric: str = ""
    """The user's own rubric, which defines the scorer that the settings name."""

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "ModelJudge":
        return cls(Generation.of(stored), "\n".join(stored.get("rubric", ())))

    def stored(self) -> dict[str, Any]:
        """Returns the settings of its run. They have the rubric as a list of lines."""
        return asdict(self.settings) | {"rubric": self.rubric.splitlines()}

    @property
    def identity(self) -> tuple[object, ...]:
        """A key that two judges share if they would give the same verdicts. It omits the server's address."""
        settings = self.settings
        return (
            settings.stored_name,
            settings.model,
            settings.templates.get("judge"),
            self._sampling(),
            self.rubric,
        )

    def wanted(self, case: Case, name: str) -> WantedVerdict | None:
        """Returns the verdict that this judge would give a case, or None if a rule is to give it."""
        is_own = bool(self.rubric) and name == self.settings.scorer
        scorer = Rubric(name, self.rubric) if is_own else scoring.of_case(case).get(name)
        if scorer is None or (isinstance(question := _question(scorer, case), Verdict) and not is_own):
            return None
        asked = (
            question if isinstance(question, Question) else Question(rubric=self.rubric, task="", answer="")
        )
        rendered = self._rendered(asked)
        schema = {"response_format": questions.response_format(asked)}
        body = Request.of(
            replace(self.settings, extra=schema | self.settings.extra), rendered, case.reply
        ).body
        rubric = fingerprint.digest([asked.rubric, rendered.template_sha256])[:8]
        graded_with = fingerprint.encoded(
            {fingerprint.JUDGE: self.settings.stored_name, "rubric": rubric, **self._sampling()}
        )
        about = body["messages"] if isinstance(question, Question) else case.sample.digest
        key = _key([graded_with, self.settings.model, about, case.reply.finish is Finish.CUT_OFF])
        return WantedVerdict(case, scorer, question, body, key, graded_with)

    def verdict(self, wanted: WantedVerdict, response: Response) -> Verdict:
        assert isinstance(wanted.question, Question)
        given = questions.verdict(wanted.question, response, self.settings.stored_name)
        return grading.in_view_of_finish(given, wanted.case.reply)

    def _rendered(self, question: Question) -> Rendered:
        variables = questions.variables(question)
        rendered = template_files.render("judge", self.settings, variables)
        if any(variables[name] not in rendered.system + rendered.text for name in ("mark", "label")):
            raise UserError(
                "The template judge must use `mark` around the answer, and `label` for the verdict."
            )
        return rendered

    def _sampling(self) -> dict[str, Any]:
        """Returns the sampling settings that differ from the usual ones, under names of the judge's own."""
        usual = Generation(model="").sampling
        return {
            f"judge_{name}": value
            for name, value in self.settings.sampling.items()
            if name not in _TOKEN_LIMITS and value != usual.get(name)
        }


class _AtOnce(Scorer):
    """Wraps a scorer to get only its immediate answer. A grading asks no question, so none is started."""

    def __init__(self, scorer: Scorer) -> None:
        self.name, self._scorer = scorer.name, scorer

    def grade(self, submission: Submission) -> Question | Verdict:
        result = self._scorer.grade(submission)
        return result if isinstance(result, Question | Verdict) else Verdict(Status.UNGRADED, _LEFT_TO_GRADE)


def _question(scorer: Scorer, case: Case) -> Question | Verdict:
    try:
        next(score(_AtOnce(scorer), scoring.submission(case)))
    except StopIteration as end:
        result: Question | Verdict = end.value
    return result


def _key(value: object) -> str:
    """Returns a full SHA-256. With a fingerprint's short one, two of a million questions might collide."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
