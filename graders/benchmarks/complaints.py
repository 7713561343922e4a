"""Collects the failures of plug-ins that did not stop the work, for the front ends to show."""

_BY_SUBJECT: dict[str, str] = {}


def add(subject: str, sentence: str) -> None:
    """Records a complaint. Only the first on a subject is kept, since a flawed method fails on most calls."""
    _BY_SUBJECT.setdefault(subject, sentence)


def every() -> list[str]:
    return list(_BY_SUBJECT.values())


def clear() -> None:
    _BY_SUBJECT.clear()
