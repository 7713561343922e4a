"""The list of a sample's tests, and the text about one of them."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from graders.judges.stdin_tests import KEPT_CHARACTERS
from graders.model.status import FAILED, Status
from graders.model.verdict import TestResult
from tui import look
from tui.widgets.grid import Column, Grid
from tui.widgets.text_pane import Paragraph, labelled, prose

_RESULT_WIDTH = len("✗ invalid_answer")


class ResultList(Grid):
    """The table of a sample's tests, in which failures come first and passes last."""

    def __init__(self) -> None:
        super().__init__()
        self._tests: Sequence[TestResult] = ()
        self._order: list[int] = []

    def take(self, tests: Sequence[TestResult]) -> None:
        self._tests = tests
        self._order = sorted(
            range(len(tests)),
            key=lambda index: (tests[index].status not in FAILED, tests[index].status is Status.PASSED),
        )
        self.lay_out()

    def lay_out(self) -> None:
        results = (self._tests[index] for index in self._order)
        counts = Counter("failed" if result.status in FAILED else result.result for result in results)
        heading = ", ".join(f"{count:,} {result}" for result, count in counts.items())
        number = Column("#", len(str(len(self._tests))), right=True)
        name = Column(f"test ({heading})", max(10, self.room - number.width - _RESULT_WIDTH - 3))
        self.show([number, Column("result", _RESULT_WIDTH), name], len(self._tests), self._cells_of)

    def details(self) -> list[Paragraph]:
        """Returns the name, the values and the message of the test under the cursor."""
        index = self._order[self.row]
        result = self._tests[index]
        given, expected = (text.read()[:KEPT_CHARACTERS] for text in (result.test.input, result.test.output))
        paragraphs = prose(Text.assemble(_result(result), " · ", look.plain(self._name_of(index), "bold")))
        paragraphs += labelled("Input", given, "") if given and given != result.name else ()
        paragraphs += labelled("Expected", expected, look.GOOD) if expected or result.actual else ()
        if result.actual or (expected and result.status is Status.WRONG_ANSWER):
            paragraphs += labelled(
                "Actual", result.actual, look.BAD if result.status in FAILED else look.GOOD
            )
        return [*paragraphs, *(prose(f"\n{result.message}") if result.message else ())]

    def _name_of(self, index: int) -> str:
        return self._tests[index].name or f"test {index + 1}"

    def _cells_of(self, row: int) -> list[Text]:
        index = self._order[row]
        name = look.shortened(self._name_of(index), self._columns[-1].width, keep_end=True)
        return [Text(str(index + 1), look.QUIET), _result(self._tests[index]), Text(name)]


def _result(result: TestResult) -> Text:
    if result.result != result.status:
        return Text(f"· {result.result}", look.QUIET)
    return look.status(result.status)
