"""Guesses the language of code with guesslang's model, which is read straight from its wheel.

The package itself is not installed, because it pins a TensorFlow that current Pythons cannot install.
"""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from toolchains import folders
from toolchains.errors import ExpectedError, reason

REQUIREMENT = "guesslang==2.2.1"
_SHA256 = "36bd12130515ee0e637f7255340ba92ea919d53423743f4c1b0c73727a5499cb"


def wheel_path() -> Path:
    return folders.toolchains_folder() / "guesslang/guesslang-2.2.1-py3-none-any.whl"


def is_installed() -> bool:
    return wheel_path().is_file()


def install(wheel: Path) -> None:
    """Copies the wheel into place, whole or not at all."""
    data, partial = _read_verified(wheel), wheel_path().with_suffix(f".{os.getpid()}.partial")
    try:
        partial.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        partial.replace(wheel_path())
    except OSError as error:
        raise ExpectedError(f"{wheel_path()}: cannot be written: {reason(error)}") from error


def probabilities(code: str) -> dict[str, float]:
    """Returns the probability that the code is in each language, keyed by guesslang's names for them."""
    classes, probabilities_of = _load(wheel_path())
    return dict(zip(classes, probabilities_of(code), strict=True))


def _read_verified(wheel: Path) -> bytes:
    try:
        data = wheel.read_bytes()
    except OSError as error:
        raise ExpectedError(f"{wheel}: {reason(error)}") from error
    if hashlib.sha256(data).hexdigest() != _SHA256:
        raise ExpectedError(
            f"{wheel}: its SHA-256 is not that of {REQUIREMENT}. Run `codeeval-tui setup guesslang`."
        )
    return data


def check() -> None:
    """Raises ExpectedError unless the model is installed and recognises Python."""
    if not is_installed():
        raise ExpectedError("The model is not installed. Run `codeeval-tui setup guesslang`.")
    by_language = probabilities(
        "import sys\n\ndef main(self):\n    for line in sys.stdin:\n        print(line)\n"
    )
    if max(by_language, key=by_language.__getitem__) != "Python":
        raise ExpectedError("The model does not recognise Python.")


@cache
def _load(wheel: Path) -> tuple[list[str], Callable[[str], list[float]]]:
    # NumPy is imported only here, since it would slow every start.
    from toolchains.guesslang.network import Network

    with zipfile.ZipFile(io.BytesIO(_read_verified(wheel))) as archive:
        classes = json.loads(archive.read("guesslang/data/languages.json"))
        weights = archive.read("guesslang/data/model/variables/variables.data-00000-of-00001")
    return list(classes), Network(weights).probabilities
