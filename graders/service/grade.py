"""The request and the answer of `POST /v1/grade`, and the grading of a batch."""

import asyncio
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from graders.benchmarks import comparing
from graders.benchmarks.reader_types import ImportOptions
from graders.model.status import FAILED, Status
from graders.model.text import storable
from graders.model.verdict import TestResult
from graders.service.limits import LONGEST_SECONDS
from graders.standalone import rows
from graders.standalone.executors import Executor
from graders.standalone.rows import GradedRow, RowOptions

Name = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00-\x1f\x7f]{1,200}$")]
Tolerance = Annotated[float, Field(gt=0, lt=1)]
_SHOWN = 1000


class SampleRequest(BaseModel):
    """A reply with its tests. Further fields are read as a table's columns, such as `test_list`."""

    model_config = ConfigDict(extra="allow")

    reply: str | list[Any] | dict[str, Any] | None = Field(description="Text, or chat messages.")
    language: str | None = Field(None, description="By default it is found in the reply.")
    tests: Any = Field(None, description="Test code, or inputs and outputs. Without any, it is compiled.")
    entry_point: str | None = Field(None, description="The function that the tests call.")
    prompt: str | list[Any] | None = Field(None, description="The question, or code that is continued.")
    id: str | int | None = Field(None, description="The problem's id in the record.")

    @property
    def row(self) -> dict[str, Any]:
        return {name: value for name, value in self if value is not None or name == "reply"}


class GradeRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    samples: list[SampleRequest]
    timeout: float | None = Field(None, gt=0, le=LONGEST_SECONDS, description="CPU seconds for each test.")
    compare: Literal["lines", "tokens", "numbers"] | Tolerance | None = Field(
        None, description="How outputs are compared. A number is a tolerance."
    )
    tests_column: str = Field("", description="The one field of each sample that holds its tests.")
    needs_tests: bool = Field(False, description="Leave a sample without tests ungraded.")
    all_tests: bool = Field(False, description="Run the tests after a failure too, for partial credit.")
    record: bool | None = Field(None, description="True insists on a record, and false declines it.")
    model: Name = Field("unnamed", description="The model's name in the record.")
    step: int | None = Field(None, ge=0, lt=2**63, description="The model is recorded as MODEL-STEP.")
    group: Name = Field("recorded", description="The problems' group in the record.")


class Test(BaseModel):
    """The result of one test. The start of its values is given if it has failed."""

    name: str
    status: str = Field(description="A status, `skipped` or `not_run`.")
    message: str = ""
    input: str = ""
    expected: str = ""
    actual: str = ""

    @classmethod
    def of(cls, result: TestResult) -> "Test":
        texts = {"name": result.name, "message": result.message}
        if result.status in FAILED:
            test = result.test
            texts |= {"input": test.input.read(), "expected": test.output.read(), "actual": result.actual}
        return cls(status=result.result, **{name: storable(text[:_SHOWN]) for name, text in texts.items()})


class VerdictResponse(BaseModel):
    status: Status
    blame: str
    kind: str
    cause: str
    name: str
    message: str
    tests_passed: int
    tests_total: int
    tests_skipped: int
    uncounted: bool = Field(description="Whether `all_tests` may give other counts.")
    failed_test: str
    tests: list[Test]
    language: str
    graded_by: str
    cpu_seconds: float
    unused_columns: list[str] = Field(description="Those that look like tests.")

    @classmethod
    def of(cls, row: GradedRow) -> "VerdictResponse":
        converted = {
            "message": storable(row.attempt.message),
            "unused_columns": list(map(storable, row.unused)),
            "tests": list(map(Test.of, row.tests)),
        }
        return cls.model_validate(
            {name: getattr(row.attempt, name, None) for name in cls.model_fields} | converted
        )


class GradeResponse(BaseModel):
    verdicts: list[VerdictResponse] = Field(description="One for each sample, in their order.")
    record_error: str = Field("", description="Why the verdicts were not stored, if they were to be.")


async def grade_batch(
    executor: Executor, request: GradeRequest, seconds: float | None, *, keeps_evidence: bool
) -> list[GradedRow]:
    """Grades a few samples at a time, so that a large batch takes turns with other requests."""
    comparison = comparing.parse(str(request.compare)) if request.compare else None
    columns = {"tests": request.tests_column} if request.tests_column else {}
    reading = ImportOptions(group=request.group, columns=columns, comparing=comparison)
    options = RowOptions(
        reading, request.timeout or seconds, request.needs_tests, keeps_evidence, request.all_tests
    )
    graded: dict[int, GradedRow] = {}
    waiting = enumerate(request.samples)

    async def grade_some() -> None:
        for number, sample in waiting:
            graded[number] = await rows.grade(executor, sample.row, options)

    async with asyncio.TaskGroup() as group:
        for _ in range(min(len(request.samples), 2 * executor.width)):
            group.create_task(grade_some())
    return [graded[number] for number in sorted(graded)]
