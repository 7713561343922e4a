"""guesslang's model, from its wheel. The package pins a TensorFlow that current Pythons cannot install."""

import hashlib
import io
import json
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from graders.errors import UserError, reason
from graders.exporting.atomic import write_files
from graders.replies import names
from toolchains import folders, languages

REQUIREMENT = "guesslang==2.2.1"
_SHA256 = "36bd12130515ee0e637f7255340ba92ea919d53423743f4c1b0c73727a5499cb"
_MIN_PROBABILITY = 0.1


def wheel_path() -> Path:
    return folders.toolchains_folder() / "guesslang/guesslang-2.2.1-py3-none-any.whl"


def is_installed() -> bool:
    return wheel_path().is_file()


def install(wheel: Path) -> None:
    write_files({wheel_path(): [_verified(wheel)]})


def guess(code: str) -> str | None:
    """The likeliest supported language, unless the model is unsure or not installed."""
    if not is_installed() or len(code) < 2:
        return None
    likely = {name: p for name, p in probabilities(code).items() if name in languages.BY_NAME}
    best = max(likely, key=likely.__getitem__)
    return best if likely[best] >= _MIN_PROBABILITY else None


def probabilities(code: str) -> dict[str, float]:
    classes, probabilities_of = _load(wheel_path())
    return {name: share for name, share in zip(classes, probabilities_of(code), strict=True) if name}


def _verified(wheel: Path) -> bytes:
    try:
        data = wheel.read_bytes()
    except OSError as error:
        raise UserError(f"{wheel}: {reason(error)}") from error
    if hashlib.sha256(data).hexdigest() != _SHA256:
        raise UserError(
            f"{wheel}: its SHA-256 is not that of {REQUIREMENT}. Run `codeeval-tui setup guesslang`."
        )
    return data


def check() -> None:
    """Raises UserError unless the model is installed and recognises Python."""
    if not is_installed():
        raise UserError("The model is not installed. Run `codeeval-tui setup guesslang`.")
    if guess("import sys\n\ndef main(self):\n    for line in sys.stdin:\n        print(line)\n") != "python":
        raise UserError("The model does not recognise Python.")


@cache
def _load(wheel: Path) -> tuple[list[str | None], Callable[[str], list[float]]]:
    from graders.replies.network import Network  # only here, since NumPy would slow every start

    with zipfile.ZipFile(io.BytesIO(_verified(wheel))) as archive:
        classes = json.loads(archive.read("guesslang/data/languages.json"))
        weights = archive.read("guesslang/data/model/variables/variables.data-00000-of-00001")
    return [names.canonical(name) for name in classes], Network(weights).probabilities
