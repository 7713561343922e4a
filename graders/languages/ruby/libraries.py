"""How to tell what third-party libraries have to do with a failure in Ruby."""

import posixpath
import re

from graders.languages.libraries import Libraries
from toolchains.job import Files


def is_own(path: str, files: Files) -> bool:
    """Returns whether a file loads the path with `require_relative`, which never finds a library."""
    return any(
        posixpath.normpath(posixpath.join(posixpath.dirname(file.name), relative)) == path
        for file in files
        for relative in re.findall(r"""\brequire_relative[ (]*+["']([\w./-]++)""", file.text)
    )


LIBRARIES = Libraries(missing_at_run_time=r"cannot load such file -- (\w[\w/.-]*)", is_own=is_own)
