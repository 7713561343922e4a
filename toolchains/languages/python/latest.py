"""Declares Python's second compiler, which is a current Python."""

from toolchains.language import Packages, latest_of
from toolchains.languages import python

LANGUAGE = latest_of(python.LANGUAGE, "current Python", "python", Packages(conda=("python>=3.14",)), (3, 13))
