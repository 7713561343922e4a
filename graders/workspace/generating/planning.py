"""Decides what to ask for, and under which name, so that replies to different settings are never pooled."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from graders.benchmarks import registry
from graders.llm import adaptations
from graders.llm.adaptations import Adaptation
from graders.llm.settings import Generation
from graders.model import fingerprint
from graders.model.errors import UserError
from graders.model.fingerprint import LIMIT, SettingDifference
from graders.model.score import Entrant
from graders.model.status import Status
from graders.model.text import counted, one_line
from graders.workspace.generating import wanted_replies
from graders.workspace.generating.prompting import BenchmarkPrompter
from graders.workspace.generating.wanted_replies import WantedReply
from store import asking, cases, runs
from store.database import Session
from store.filters import Filter, where

_Settings = Mapping[str, Any]
Requested = Mapping[Entrant, Mapping[str, _Settings]]
"""For each entrant, the settings of the requests in each group."""


@dataclass(frozen=True)
class GenerationPlan:
    settings: Generation
    """The settings, with the name under which the replies are stored."""
    wanted: list[WantedReply]
    notes: list[str] = field(default_factory=list)
    limits: dict[Entrant, int | None] = field(default_factory=dict)
    """The token limit that each entrant's replies will have."""


def plan(
    session: Session, selection: Filter, settings: Generation, *, replaces: bool = True
) -> GenerationPlan:
    """Lists the replies that are missing, and with `replaces` those to ask for again.

    Those are the replies that a lower token limit has cut off, and those whose question has been edited.
    Raises UserError if a template that they need cannot be filled in.
    """
    every = wanted_replies.every(session, selection, settings)
    if settings.repair:
        every = _of_open_rounds(session, every)
    requested, notes = _requested(session, every, settings), []
    if conflicts := _conflicts(session, requested, settings, may_raise=replaces):
        message = f"{settings.stored_name} has replies to other settings: {_in_words(conflicts)}."
        if settings.repair:
            raise UserError(f"{message} A round has one set of settings, so repeat the earlier ones.")
        name = name_apart(session, requested, settings, may_raise=replaces)
        notes.append(f"{message} These are stored as {name}.")
        settings = replace(settings, name=name)
        every = [replace(wanted, model=name) for wanted in every]
        requested = _renamed(requested, name)
    limits = {entrant: next(iter(by_group.values())).get(LIMIT) for entrant, by_group in requested.items()}
    again = _cut_off(session, every, limits, is_forced=selection.mentions("cut_off")) if replaces else []
    if again:
        notes.append(
            f"Asking again for {counted(len(again), 'reply', 'replies')} that the token limit cut off."
        )
    outdated = _outdated(session, every) if replaces and not settings.repair else []
    if outdated:
        count_in_words = counted(len(outdated), "reply", "replies")
        notes.append(f"Asking again for {count_in_words} to questions that have been edited since.")
    again = list({wanted.replaces: wanted for wanted in (*again, *outdated)}.values())
    replaced = {wanted.replaces for wanted in again}
    lacking = [
        wanted
        for wanted in wanted_replies.lacking(session, every)
        if not wanted.repairs or wanted.repairs not in replaced
    ]
    return GenerationPlan(settings, [*again, *lacking], notes, limits)


def raise_limits(session: Session, planned: GenerationPlan) -> None:
    """Records the new token limit on the replies that were not cut off, since it would not change them."""
    for entrant, limit in planned.limits.items():
        for old in {asked.settings for asked in asking.every(session, entrant)}:
            if (new := fingerprint.encoded(fingerprint.decoded(old) | {LIMIT: limit})) != old:
                asking.restate(session, entrant, old, new)


def name_apart(
    session: Session,
    requested: Requested,
    settings: Generation,
    *,
    may_raise: bool = False,
) -> str:
    """Returns the model's name or, if that has replies to other settings, one like `wren@temperature=0.8`."""
    conflicts = _conflicts(session, requested, settings, may_raise=may_raise)
    if not conflicts:
        return settings.stored_name
    # The token limit is left out of the name, so that the name stays when the limit is raised.
    conflicts = [conflict for conflict in conflicts if conflict.setting != LIMIT] or conflicts
    label = "+".join(
        f"{conflict.setting}={one_line(fingerprint.in_words(conflict.b), 20)}" for conflict in conflicts
    )
    names = (f"{settings.stored_name}@{label}" + (f"-{n}" if n > 1 else "") for n in count(1))
    return next(
        name
        for name in names
        if not _conflicts(session, _renamed(requested, name), settings, may_raise=may_raise)
    )


def objection(session: Session, wanted: WantedReply, asked_with: str) -> str:
    """Says why a reply must not be stored, if another run with other settings has come first."""
    stored, asked = map(fingerprint.decoded, (asking.any_one(session, wanted.entrant), asked_with))
    names = [name for name in fingerprint.differing(stored, asked) if name != LIMIT] if stored else []
    if not names:
        return ""
    changes = _in_words(SettingDifference(name, [stored.get(name)], [asked.get(name)]) for name in names)
    return (
        f"{wanted.model} now has replies to other settings: {changes}. The same command stores these apart."
    )


def known_adaptations(session: Session, settings: Generation) -> list[Adaptation]:
    """Returns what earlier runs have learnt about this model, and what its name tells."""
    learnt = (Adaptation(**fields) for run in runs.listed(session) for fields in run.adaptations)
    of_model = [
        adaptation
        for adaptation in learnt
        if adaptation.model == settings.model and settings.base_url in ("", adaptation.base_url)
    ]
    return of_model + adaptations.by_name(settings.model, settings.extra.get("reasoning_effort"))


def _of_open_rounds(session: Session, every: list[WantedReply]) -> list[WantedReply]:
    """Leaves out the rounds that are complete, since a later round may have settings of its own."""
    entrants = {wanted.entrant for wanted in wanted_replies.lacking(session, every)}
    entrants |= {
        entrant for entrant in {wanted.entrant for wanted in every} if asking.cut_off(session, entrant)
    }
    return [wanted for wanted in every if wanted.entrant in entrants]


def _requested(session: Session, every: Iterable[WantedReply], settings: Generation) -> Requested:
    """Builds a request for each group, and returns the settings of those."""
    prompter, requested = BenchmarkPrompter(settings), defaultdict[Entrant, dict[str, _Settings]](dict)
    for wanted in {(asked.entrant, asked.group): asked for asked in every}.values():
        asked_with = prompter.request(session, wanted).provenance.asked_with
        requested[wanted.entrant][wanted.group] = fingerprint.decoded(asked_with)
    return requested


def _renamed(requested: Requested, name: str) -> Requested:
    return {replace(entrant, model=name): by_group for entrant, by_group in requested.items()}


def _conflicts(
    session: Session,
    requested: Requested,
    settings: Generation,
    *,
    may_raise: bool,
) -> list[SettingDifference]:
    """Lists the settings in which stored replies differ from the requests."""
    refused = {
        adaptation.parameter
        for adaptation in known_adaptations(session, settings)
        if not adaptation.replacement
    }
    differences = {}
    for entrant, requests in requested.items():
        for group, text, longest in asking.every(session, entrant):
            stored = fingerprint.decoded(text)
            for own_group, request in requests.items():
                excused = refused - stored.keys()
                if may_raise and (LIMIT not in request or _room(request, 0) >= _room(stored, longest)):
                    excused.add(LIMIT)
                for name in (
                    set(fingerprint.differing(stored, request, in_one_group=group == own_group)) - excused
                ):
                    differences[name] = SettingDifference(name, [stored.get(name)], [request.get(name)])
    return [differences[name] for name in sorted(differences)]


def _room(settings: _Settings, taken: int) -> int:
    """Returns the number of tokens that a reply was allowed.

    If the limit was the server's own, only the number that the reply took is known.
    """
    limit = settings.get(LIMIT)
    return limit if isinstance(limit, int) else taken


def _cut_off(
    session: Session, every: Sequence[WantedReply], limits: Mapping[Entrant, int | None], *, is_forced: bool
) -> list[WantedReply]:
    """Returns a wanted reply for each sample of these problems that was cut off and now has more room."""
    by_place = {
        (wanted.entrant, wanted.group, wanted.fixed_language, wanted.key, wanted.n): wanted
        for wanted in every
    }
    again = []
    for entrant, limit in limits.items():
        for sample in asking.cut_off(session, entrant):
            place, stored = (
                (entrant, sample.group, sample.fixed_language, sample.key),
                fingerprint.decoded(sample.settings),
            )
            has_room = (
                LIMIT in stored if limit is None else _room({LIMIT: limit}, 0) > _room(stored, sample.tokens)
            )
            if (has_room or is_forced) and (wanted := by_place.get((*place, sample.n))):
                again.append(replace(wanted, replaces=sample.id))
    return again


def _outdated(session: Session, every: Sequence[WantedReply]) -> list[WantedReply]:
    """Returns a wanted reply for each sample of these problems whose question has been edited since.

    An edit takes a sample's verdict back, so only those without one need a look.
    """
    by_place = {(wanted.entrant, wanted.problem_id, wanted.n): wanted for wanted in every}
    again = []
    for entrant in {wanted.entrant for wanted in every if wanted.benchmark == registry.TABLES.name}:
        undecided = where("status", Status.PENDING, Status.UNGRADED) & where("model", entrant.model)
        for case in cases.selected(session, undecided & where("benchmark", entrant.benchmark)):
            sample = case.sample
            place = Entrant(sample.benchmark, sample.variant, sample.model), sample.problem_id, sample.n
            wanted = by_place.get(place)
            if (
                wanted
                and case.problem
                and registry.TABLES.answers_an_earlier_question(case.reply, case.problem)
            ):
                again.append(replace(wanted, replaces=sample.id))
    return again


def _in_words(differences: Iterable[SettingDifference]) -> str:
    return ", ".join(difference.text for difference in differences)
