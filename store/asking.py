"""Reading and updating the generation settings that are stored with a model's replies."""

from typing import NamedTuple

from sqlalchemy import func, update
from sqlalchemy import select as select_columns
from sqlmodel import col, select

from graders.model.score import Entrant
from store.database import Session
from store.filter_keys import Condition
from store.filters import Filter
from store.tables import ReplyRow, SampleRow


class SettingsUse(NamedTuple):
    """One set of generation settings that a group's replies used, with the token count of the longest
    reply.
    """

    group: str
    settings: str
    longest: int


class CutOff(NamedTuple):
    """A sample whose reply the token limit has cut off."""

    id: int
    group: str
    fixed_language: str
    key: str
    n: int
    settings: str
    tokens: int


_TOKENS = func.coalesce(func.json_extract(ReplyRow.provenance, "$.reply_tokens"), 0)


def every(session: Session, entrant: Entrant) -> list[SettingsUse]:
    keys = col(SampleRow.group), col(SampleRow.asked_with)
    rows = select_columns(*keys, func.max(_TOKENS)).join(ReplyRow).where(_of(entrant))
    return list(map(SettingsUse._make, session.connection().execute(rows.group_by(*keys))))


def any_one(session: Session, entrant: Entrant) -> str:
    """Returns the settings of any one of a model's replies, or an empty string if none has settings."""
    return session.exec(select(SampleRow.asked_with).where(_of(entrant)).limit(1)).first() or ""


def cut_off(session: Session, entrant: Entrant) -> list[CutOff]:
    columns = (getattr(SampleRow, name) for name in (*CutOff._fields[:-2], "asked_with"))
    rows = select_columns(*columns, _TOKENS).join(ReplyRow).where(_of(entrant), col(SampleRow.cut_off))
    return list(map(CutOff._make, session.connection().execute(rows)))


def restate(session: Session, entrant: Entrant, old: str, new: str) -> None:
    """Relabels the replies that were not cut off with new settings. Their provenance stays as it is."""
    rows = update(SampleRow).where(_of(entrant)).filter_by(asked_with=old, cut_off=False)
    session.connection().execute(rows.values(asked_with=new))


def _of(entrant: Entrant) -> Condition:
    condition = Filter().condition() & (col(SampleRow.asked_with) != "")
    for name, value in vars(entrant).items():
        condition &= getattr(SampleRow, name) == value
    return condition
