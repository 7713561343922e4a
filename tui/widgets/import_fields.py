"""The fields for what an import cannot tell from the files."""

from textual.app import ComposeResult
from textual.suggester import SuggestFromList

from graders.benchmarks import comparing, registry
from graders.benchmarks.reader_types import ImportOptions
from tui.widgets.inputs import LineInput, field

_KEY = "key"


class ImportFields:
    def __init__(self) -> None:
        self._model = LineInput("", "by default, the folder's or file's name")
        self.benchmark = LineInput("", "if the files do not say which; custom for your own table")
        self.benchmark.suggester = SuggestFromList(registry.importable())
        self._group = LineInput("", f"by default the file's name; {_KEY} for an answer key")
        self._dataset = LineInput("", "the one that is answered, if several have these ids")
        self._compare = LineInput("", "lines, tokens, numbers, 1e-4 or a checker's file")

    def compose(self) -> ComposeResult:
        yield field("Model", self._model)
        yield field("Benchmark", self.benchmark)
        yield field("Group", self._group)
        yield field("Dataset", self._dataset)
        yield field("Compare", self._compare)

    @property
    def values(self) -> tuple[str, ...]:
        lines = (self._model, self.benchmark, self._group, self._dataset, self._compare)
        return tuple(line.value.strip() for line in lines)

    def options(self) -> ImportOptions:
        """Returns the options in the fields, or raises an expected error if Compare is not understood."""
        model, benchmark, group, dataset, how = (value or None for value in self.values)
        return ImportOptions(
            model,
            benchmark,
            None if group == _KEY else group,
            group == _KEY,
            comparing=comparing.parse(how) if how else None,
            dataset=dataset or "",
        )
