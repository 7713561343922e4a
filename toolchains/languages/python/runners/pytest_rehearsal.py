"""Importing this runs pytest on no tests, so that a warm Python has its plug-ins loaded and rewritten."""

import io
import os
import sys
from contextlib import redirect_stdout

import pytest

_FOLDER = os.path.dirname(__file__)
_OPTIONS = ("--quiet", "-s", "--noconftest", "--import-mode=importlib", "-p", "no:cacheprovider")

with redirect_stdout(io.StringIO()):
    pytest.main([*_OPTIONS, "-c", os.devnull, f"--rootdir={_FOLDER}", f"{_FOLDER}/stand_in.py"])
sys.modules.pop("stand_in", None)
