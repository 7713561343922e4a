"""Runs guesslang's neural network with NumPy, in place of TensorFlow."""

import numpy as np
from numpy.typing import NDArray

_PAIRS = 10_000
_BUCKETS = 5000
# These are the tensors' shapes, in the order of the weights file. The `(2,)` is a step counter.
_SHAPES = ((512,), (70, 512), (32,), (512, 32), (_BUCKETS, 70), (54,), (32, 54), (2,), (54,), (_BUCKETS, 54))


class Network:
    def __init__(self, weights: bytes) -> None:
        pieces = np.split(
            np.frombuffer(weights, "<f4"), np.cumsum([np.prod(shape) for shape in _SHAPES])[:-1]
        )
        self._tensors = [piece.reshape(shape) for piece, shape in zip(pieces, _SHAPES, strict=True)]

    def probabilities(self, code: str) -> list[float]:
        bias1, weights1, bias2, weights2, embeddings, bias3, weights3, _, linear_bias, linear = self._tensors
        counts = np.bincount(buckets(code), minlength=_BUCKETS).astype(np.float32)
        hidden = np.maximum(counts @ embeddings / counts.sum() @ weights1 + bias1, 0)
        hidden = np.maximum(hidden @ weights2 + bias2, 0)
        logits = hidden @ weights3 + bias3 + counts @ linear + linear_bias
        odds = np.exp(logits - logits.max())
        return list(map(float, odds / odds.sum()))


def buckets(code: str) -> NDArray[np.int64]:
    """Hashes each pair of adjacent bytes into a bucket, as guesslang does.

    The hash is FarmHash's Fingerprint64 of `byte, space, byte`, so only its formula for three bytes is
    needed.
    """
    data = np.frombuffer(code.encode(errors="replace")[: _PAIRS + 1], np.uint8).astype(np.uint64)
    k0, k2 = np.uint64(0xC3A5C85C97CB3127), np.uint64(0x9AE16A3B2F90404F)
    mixed = (data[:-1] + np.uint64(ord(" ") << 8)) * k2 ^ (np.uint64(3) + (data[1:] << np.uint64(2))) * k0
    return np.asarray((mixed ^ (mixed >> np.uint64(47))) * k2 % np.uint64(_BUCKETS), np.int64)
