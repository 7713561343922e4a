"""Defines the common form that the logs of all harnesses are turned into."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from graders.files import documents
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile


class HarnessLog(InputFile):
    """A harness's log, as a file of rows. Each has its problem's fields, and the replies in `LOGGED`."""

    def __init__(
        self,
        file: InputFile,
        harness: str,
        task: str,
        model: str,
        rows: Callable[["HarnessLog"], Iterator[Any]],
    ) -> None:
        super().__init__(file.location, file.named_columns)
        self.harness, self.task, self.model = harness, task, model
        self._file, self._rows = file, rows

    @property
    def variant(self) -> str:
        """Returns the end of the task's name, such as `instruct` in `humaneval_instruct`."""
        match = re.fullmatch(r"(?:humaneval|mbpp|cruxeval_(?:in|out)put)_(\w+)", self.task)
        return match[1] if match else ""

    @property
    def is_json(self) -> bool:
        return True

    @property
    def is_large(self) -> bool:
        return self._file.is_large

    @property
    def digest(self) -> str:
        return self._file.digest

    @property
    def document(self) -> dict[str, Any]:
        return {}

    @property
    def is_held(self) -> bool:
        return False

    def mentions(self, word: str) -> bool:
        return bool(re.search(rf"(?<![a-z]){word}(?![a-z])", self.task.lower())) or super().mentions(word)

    def _rows_as_written(self, most: int) -> Iterator[Any]:
        try:
            yield from map(documents.normalised, self._rows(self))
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise BadFileError(f"a sample is not as {self.harness} writes it: {error!r}") from error
