"""The errors that are a message to the user, never a traceback."""

from store.database import StoreError
from store.filter_keys import FilterError
from toolchains.config import ConfigError
from toolchains.job import FaultError


class UserError(Exception):
    """Something that the user can put right."""


EXPECTED = (UserError, StoreError, FilterError, ConfigError, FaultError)


def reason(error: BaseException) -> str:
    return getattr(error, "strerror", None) or str(error)
