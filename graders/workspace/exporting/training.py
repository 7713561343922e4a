"""The exports `sft` and `dpo`, which choose the replies to train on and write them as TRL reads them."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

from graders.files.atomic import Content
from graders.files.formats import json_lines
from graders.judges.lookups import is_lookup
from graders.model.cause import TRUNCATED
from graders.model.errors import UserError
from graders.model.finish import Finish
from graders.model.graded_by import GradedBy
from graders.model.kind import Kind
from graders.model.sample import Case
from graders.model.status import UNDECIDED, Blame, Status
from graders.model.text import counted
from graders.replies.graded_code import graded_code
from graders.workspace.exporting.code_digests import code_digest
from graders.workspace.exporting.conversations import Conversation, Message, conversation_of
from graders.workspace.exporting.selected import Selected
from store import ordered_cases, scorers
from store.ordered_cases import CaseWithRows

Row = dict[str, Any]


class Reason(Enum):
    """The reasons for which a sample is left out. Each value is worded to follow a number."""

    FLAWED = "of flawed problems"
    UNDECIDED = "without a verdict"
    CHEAT = "cheating"
    CUT_OFF = "cut off"
    FAILED = "failed"
    FAILED_MAIN = "passed by the scorer but not by the main verdict"
    NOT_ITS_FAULT = "failed through no fault of the model"
    ONLY_COMPILED = "only compiled"
    LOOKUP = "looking up the tests"
    NO_PROMPT = "without a whole prompt"
    EMPTY = "empty"
    DUPLICATE = "like another but for layout and comments"
    SURPLUS = "beyond the best of their problem"
    UNPAIRED = "with nothing to pair on the same prompt"


class _Candidate:
    """A sample that may be chosen or rejected. What takes time is found out only when it is needed."""

    def __init__(self, sample: CaseWithRows, fetch: Callable[[str], str], with_reasoning: bool) -> None:
        self.case, self._sample = sample.case, sample
        self._fetch, self._with_reasoning = fetch, with_reasoning
        self.is_pass = self.case.sample.status == Status.PASSED

    @cached_property
    def conversation(self) -> Conversation:
        return conversation_of(self._sample, self._fetch, with_reasoning=self._with_reasoning)

    @property
    def reply(self) -> Message:
        return self.conversation.reply(with_reasoning=self._with_reasoning)

    @cached_property
    def _code(self) -> str:
        return graded_code(self.case.reply.text, self.case.sample.language, self.case.evidence.files.values())

    @cached_property
    def digest(self) -> bytes:
        return code_digest(self._code or self.conversation.answer, self.case.sample.language)

    @property
    def is_unmarked_lookup(self) -> bool:
        """Whether it is a lookup without the mark, which overrides and older releases' verdicts lack."""
        case = self.case
        if not (self.is_pass and case.suite and case.attempt):
            return False
        return not case.attempt.answer and is_lookup(self._code, case.sample.language, case.suite)


class _Chooser:
    """Goes through the selected samples problem by problem, and counts those that it leaves out."""

    def __init__(self, source: Selected) -> None:
        self._source, self._options = source, source.options
        self._fetch = lru_cache(maxsize=4)(source.session.database.text)
        self._left_out = Counter[Reason]()

    def sft_rows(self) -> Iterator[Row]:
        for candidates in self._problems():
            chosen: list[_Candidate] = []
            for candidate in candidates:
                if candidate.is_pass:
                    self._offer(candidate, chosen)
                else:
                    self._left_out[Reason.FAILED] += 1
            for best in chosen:
                messages = [*best.conversation.prompt, best.reply]
                yield {"messages": messages, **_problem_columns(best.case), **_sample_columns(best.case)}

    def dpo_rows(self) -> Iterator[Row]:
        for candidates in self._problems():
            for chosen, rejected in self._by_prompt(candidates):
                self._left_out[Reason.UNPAIRED] += abs(len(chosen) - len(rejected))
                for good, bad in zip(chosen, rejected, strict=False):
                    yield {
                        "prompt": good.conversation.prompt,
                        "chosen": [good.reply],
                        "rejected": [bad.reply],
                        **_problem_columns(good.case),
                        **_sample_columns(good.case, "chosen_"),
                        **_sample_columns(bad.case, "rejected_"),
                        "rejected_cause": bad.case.sample.cause,
                    }

    def reported(self, rows: Iterable[Row], noun: str) -> Iterator[Row]:
        """Yields the rows, and then says how many samples were left out and why."""
        written = 0
        for row in rows:
            written += 1
            yield row
        left_out = +self._left_out
        reasons = ", ".join(f"{count:,} {reason.value}" for reason, count in left_out.most_common())
        note = f"Left out {counted(left_out.total(), 'sample')}: {reasons}."
        if not written:
            raise UserError(f"Nothing to export. {note}")
        self._source.written.append(counted(written, noun))
        self._source.notes.extend([note] if left_out else [])

    def _problems(self) -> Iterator[Iterator[_Candidate]]:
        samples = ordered_cases.best_first(self._source.session, self._source.filter)
        for _, of_problem in groupby(samples, _problem_of):
            yield self._candidates(of_problem)

    def _candidates(self, samples: Iterable[CaseWithRows]) -> Iterator[_Candidate]:
        for sample in samples:
            if reason := _reason_to_skip(sample.case) or self._reason_from_main_verdict(sample.case):
                self._left_out[reason] += 1
            else:
                yield _Candidate(sample, self._fetch, self._options.with_reasoning)

    def _reason_from_main_verdict(self, case: Case) -> Reason | None:
        """Says why a scorer's verdict is not enough. A wrong program or a cheat may well obey every rule."""
        session = self._source.session
        if not session.database.scorer:
            return None
        main, *_ = scorers.of_sample(session, case.sample.id)
        if main.status == Status.INVALID_ANSWER:
            return Reason.CHEAT
        is_overruled = case.sample.status == Status.PASSED and main.status != Status.PASSED
        return Reason.FAILED_MAIN if is_overruled else None

    def _by_prompt(self, candidates: Iterable[_Candidate]) -> list[tuple[list[_Candidate], list[_Candidate]]]:
        """Returns the best passes and the best failures on each wording of a problem. Passes come first."""
        sides: dict[str, tuple[list[_Candidate], list[_Candidate]]] = {}
        for candidate in candidates:
            if not candidate.is_pass and candidate.case.sample.blame != Blame.MODEL:
                self._left_out[Reason.NOT_ITS_FAULT] += 1
                continue
            wording = json.dumps(candidate.conversation.prompt)
            if candidate.is_pass:
                self._offer(candidate, sides.setdefault(wording, ([], []))[0])
            elif wording in sides:
                self._offer(candidate, sides[wording][1], unlike=sides[wording][0])
            else:
                self._left_out[Reason.UNPAIRED] += 1
        return list(sides.values())

    def _offer(
        self, candidate: _Candidate, taken: list[_Candidate], unlike: Sequence[_Candidate] = ()
    ) -> None:
        """Adds a candidate to `taken`, or counts the reason why it is left out."""
        suite = candidate.case.suite
        if len(taken) >= self._options.best:
            self._left_out[Reason.SURPLUS] += 1
        elif not candidate.conversation.prompt or (suite and suite.suffix is not None):
            self._left_out[Reason.NO_PROMPT] += 1
        elif not candidate.conversation.answer.strip():
            self._left_out[Reason.EMPTY] += 1
        elif candidate.is_unmarked_lookup:
            self._left_out[Reason.LOOKUP] += 1
        elif any(candidate.digest == rival.digest for rival in (*taken, *unlike)):
            self._left_out[Reason.DUPLICATE] += 1
        else:
            taken.append(candidate)


def sft(source: Selected) -> Content:
    chooser = _Chooser(source)
    return _written(source, chooser.reported(chooser.sft_rows(), "conversation"))


def dpo(source: Selected) -> Content:
    chooser = _Chooser(source)
    return _written(source, chooser.reported(chooser.dpo_rows(), "pair"))


def _written(source: Selected, rows: Iterable[Row]) -> Content:
    suffix = source.path.suffix.lower()
    if suffix == ".csv":
        raise UserError("A conversation does not fit into CSV. End the file's name with .jsonl or .parquet.")
    if suffix != ".parquet":
        return json_lines(rows)
    from graders.workspace.exporting import any_parquet  # imported here, since pyarrow would slow every start

    return any_parquet.content((row, {}) for row in rows)


def _reason_to_skip(case: Case) -> Reason | None:
    """Returns the reason why a sample is of no use for training, whether it has passed or failed."""
    sample = case.sample
    if case.flaw:
        return Reason.FLAWED
    if sample.status in UNDECIDED:
        return Reason.UNDECIDED
    if sample.status == Status.INVALID_ANSWER or sample.kind == Kind.INVALID_ANSWER:
        return Reason.CHEAT
    if case.reply.finish is not Finish.COMPLETE or sample.cause_id == TRUNCATED.id:
        return Reason.CUT_OFF
    if sample.lookup:
        return Reason.LOOKUP
    is_shallow = sample.graded_by in (GradedBy.SYNTAX, GradedBy.COMPILE) and not sample.overridden
    return Reason.ONLY_COMPILED if is_shallow and sample.status == Status.PASSED else None


def _problem_of(sample: CaseWithRows) -> object:
    stored = sample.case.sample
    return stored.problem_id or (stored.benchmark, stored.group, stored.fixed_language, stored.key)


def _problem_columns(case: Case) -> Row:
    return {"benchmark": case.sample.benchmark, "group": case.sample.group, "id": case.sample.key}


def _sample_columns(case: Case, prefix: str = "") -> Row:
    return {f"{prefix}model": case.sample.model, f"{prefix}sample": case.sample.id}
