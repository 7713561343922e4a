"""Columns that hold an enum."""

from enum import StrEnum
from typing import Any

from sqlalchemy import Dialect, String, TypeDecorator
from sqlmodel import Field


class _EnumText(TypeDecorator[str]):
    """Stores a member as its value. Other text is read as it is, such as the empty blame of a pass."""

    impl = String
    cache_ok = True

    def __init__(self, enum: type[StrEnum]) -> None:
        super().__init__()
        self.enum = enum
        self._members: dict[str | None, str] = {member.value: member for member in enum}

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return self._members.get(value, value)


def enum_column(enum: type[StrEnum], default: str = "") -> Any:
    """Returns a field whose values are read back as members of the enum."""
    column_type: Any = _EnumText(enum)
    return Field(default=default, sa_type=column_type, nullable=False)
