"""The errors that a `Grader` raises when it can give no verdicts at all."""


class GraderError(Exception):
    """The grader cannot start, cannot be reached, or refuses the request. It says nothing about a reply."""


class UnavailableError(GraderError):
    """The service does not answer now, but may later."""
