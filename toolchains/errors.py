"""The base of the errors that are shown as a message, never as a traceback."""


class ExpectedError(Exception):
    """An error in the user's input, files or machine. Its text says what is wrong and what to do."""


def reason(error: BaseException) -> str:
    """Returns the operating system's words for an error, without its number and file name."""
    return getattr(error, "strerror", None) or str(error)
