"""The limits on how much the service accepts."""

from dataclasses import dataclass

LONGEST_SECONDS = 3600
"""The highest time limit that a request may ask for."""


@dataclass(frozen=True)
class ServiceLimits:
    body_mb: int = 64
    batch: int = 1024
    """The most samples in one request."""
    queue: int = 4096
    """The most samples and programs that may be waiting or running, in all requests together."""

    @property
    def body_bytes(self) -> int:
        return self.body_mb << 20

    @property
    def held_bytes(self) -> int:
        """The most bytes that the bodies of all unanswered requests may take together."""
        return max(512 << 20, 2 * self.body_bytes)
