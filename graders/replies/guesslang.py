"""guesslang's model, run with NumPy. Its package pins a TensorFlow that current Pythons cannot install."""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graders.errors import UserError, reason
from graders.exporting.atomic import write_files
from graders.replies import names
from toolchains import folders, languages

REQUIREMENT = "guesslang==2.2.1"
_SHA256 = "36bd12130515ee0e637f7255340ba92ea919d53423743f4c1b0c73727a5499cb"
_PAIRS = 10_000
_BUCKETS = 5000
_MIN_PROBABILITY = 0.1
# The tensors in the order of the weights file. The pair of floats is a step counter.
_SHAPES = ((512,), (70, 512), (32,), (512, 32), (_BUCKETS, 70), (54,), (32, 54), (2,), (54,), (_BUCKETS, 54))


@dataclass(frozen=True)
class _Model:
    classes: list[str | None]
    tensors: list[NDArray[np.float32]]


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
    model = _load(wheel_path())
    bias1, weights1, bias2, weights2, embeddings, bias3, weights3, _, linear_bias, linear = model.tensors
    counts = np.bincount(buckets(code), minlength=_BUCKETS).astype(np.float32)
    hidden = np.maximum(counts @ embeddings / counts.sum() @ weights1 + bias1, 0)
    hidden = np.maximum(hidden @ weights2 + bias2, 0)
    logits = hidden @ weights3 + bias3 + counts @ linear + linear_bias
    odds = np.exp(logits - logits.max())
    return {name: float(p) for name, p in zip(model.classes, odds / odds.sum(), strict=True) if name}


def buckets(code: str) -> NDArray[np.int64]:
    """FarmHash Fingerprint64 of `byte, space, byte` for each adjacent pair: its formula for three bytes."""
    data = np.frombuffer(code.encode(errors="replace")[: _PAIRS + 1], np.uint8).astype(np.uint64)
    k0, k2 = np.uint64(0xC3A5C85C97CB3127), np.uint64(0x9AE16A3B2F90404F)
    mixed = (data[:-1] + np.uint64(ord(" ") << 8)) * k2 ^ (np.uint64(3) + (data[1:] << np.uint64(2))) * k0
    return np.asarray((mixed ^ (mixed >> np.uint64(47))) * k2 % np.uint64(_BUCKETS), np.int64)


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
def _load(wheel: Path) -> _Model:
    with zipfile.ZipFile(io.BytesIO(_verified(wheel))) as archive:
        classes = json.loads(archive.read("guesslang/data/languages.json"))
        weights = np.frombuffer(
            archive.read("guesslang/data/model/variables/variables.data-00000-of-00001"), "<f4"
        )
    pieces = np.split(weights, np.cumsum([np.prod(shape) for shape in _SHAPES])[:-1])
    tensors = [piece.reshape(shape) for piece, shape in zip(pieces, _SHAPES, strict=True)]
    return _Model([names.canonical(name) for name in classes], tensors)
