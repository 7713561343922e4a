"""Puts the project in the job's folder on Python's path, ahead of any installed copy of it."""

import os
import sys


def put_first() -> None:
    """Puts the project first on the path.

    Call it after the framework is loaded, so that no file can replace that.
    """
    roots = [os.getcwd()]
    if os.path.isdir("src") and not os.path.exists("src/__init__.py"):
        roots.append(os.path.abspath("src"))
    sys.path[:1] = roots
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [*roots, os.environ.get("PYTHONPATH")]))
