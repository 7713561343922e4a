"""The rules for code that is newer than its toolchain."""

from enum import Enum, auto


class NewerCode(Enum):
    """What a benchmark does with code that is too new for the usual toolchain."""

    RUNS = auto()
    """The code is tested with a current toolchain. If none is installed, it is `compiler too old`."""
    UNGRADED = auto()
    """The code is `compiler too old`, unless the prompt names a version.

    If that is a newer version, the code is run with it. Otherwise the code fails.
    """
    FAILS = auto()
    """The code fails like any other."""
