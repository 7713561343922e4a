"""The `Grader`, which grades replies from Python."""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future, as_completed
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

from codeeval.client.batch import Batch
from codeeval.client.child import PrivateService
from codeeval.client.encoding import encode, is_missing
from codeeval.client.endpoint import Endpoint
from codeeval.client.result import Result

ReplyText = str | Sequence[Mapping[str, Any]]
"""A model's text, or chat messages that end with it."""


class _SampleOptions(TypedDict, total=False):
    language: str | None
    """The reply's language. By default it is found in the reply."""
    tests: Any
    """Test code, or inputs with their outputs, in any shape that a table may have."""
    entry_point: str | None
    """The function that the tests call."""
    prompt: ReplyText | None
    """The question, or the code that the reply continues."""
    id: str | int | None
    """The problem's id in the record."""


class Options(_SampleOptions, total=False):
    """The keywords of `Grader.grade`, `grade_many` and their asynchronous versions."""

    columns: Mapping[str, Any]
    """Further columns of a table's row, such as `test_list` and `test_setup_code`."""
    tests_column: str | None
    """The one column that holds the tests."""
    needs_tests: bool
    """Whether a reply without tests is ungraded. By default its code is compiled."""
    all_tests: bool | None
    """Whether the tests after a failure are run too, for partial credit. By default the grader's."""
    timeout: float | None
    """CPU seconds for each test."""
    compare: str | float | None
    """How outputs are compared: "lines", "tokens", "numbers", or a tolerance."""
    model: str | None
    step: int | None
    """The training step. With it, the model is recorded as MODEL-STEP."""
    group: str | None


class Grader:
    """Grades replies in a sandbox, on this machine or at the address of a `codeeval-tui serve`.

        with codeeval.Grader() as grader:
            result = grader.grade(reply, language="python", tests=[{"input": "4", "output": "8"}])

    Threads and tasks may share one. Its methods raise GraderError if there are no verdicts to be had.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        jobs: int | None = None,
        record: str | os.PathLike[str] | bool | None = None,
        model: str | None = None,
        all_tests: bool = False,
    ) -> None:
        """Creates a grader that works on this machine or, given an `address`, through that server.

        `jobs` is the number of programs at once, by default one for each core. `record` is the database in
        which to store what is graded, under the name `model`. True means the usual one, or the server's.
        `all_tests` runs the tests after a failure too, for partial credit.
        """
        if isinstance(record, str | os.PathLike):
            record = str(Path(record).expanduser().absolute())
        if address is not None and (isinstance(record, str) or jobs is not None):
            raise ValueError("a server has its own database and jobs: give it --db and --jobs")
        if jobs is not None and jobs < 1:
            raise ValueError("jobs must be at least 1")
        self._remote = None if address is None else Endpoint.of(address, token)
        self._jobs, self._record, self._model = jobs, record, model
        self.all_tests = all_tests
        self._child: PrivateService | None = None
        self._lock = threading.Lock()

    def grade(self, reply: ReplyText, **options: Unpack[Options]) -> Result:
        """Grades one reply. Without tests, its code is only compiled."""
        return self.grade_many([{"reply": reply}], **options)[0]

    def grade_many(
        self, samples: Iterable[ReplyText | Mapping[str, Any]], **options: Unpack[Options]
    ) -> list[Result]:
        """Grades samples in parallel, and returns the results in order.

        A sample is a reply, or a mapping with a `reply` and columns of its own, which override the options.
        """
        batch = self._batch(samples, options)
        try:
            for work in as_completed(_started(batch)):
                work.result()
        finally:
            batch.abort()
        return batch.results

    async def agrade(self, reply: ReplyText, **options: Unpack[Options]) -> Result:
        """Works like `grade`, for asyncio. Cancelling it stops the program."""
        return (await self.agrade_many([{"reply": reply}], **options))[0]

    async def agrade_many(
        self, samples: Iterable[ReplyText | Mapping[str, Any]], **options: Unpack[Options]
    ) -> list[Result]:
        """Works like `grade_many`, for asyncio. Cancelling it stops the programs."""
        import asyncio

        batch = self._batch(samples, options)
        try:
            await asyncio.gather(*map(asyncio.wrap_future, _started(batch)))
        finally:
            batch.abort()
        return batch.results

    def close(self) -> None:
        """Ends the grader's process, if it has one. A later call would start another."""
        with self._lock:
            if self._child:
                self._child.stop()
            self._child = None

    def __enter__(self) -> Self:
        self._endpoint()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        import asyncio

        return await asyncio.to_thread(self.__enter__)

    async def __aexit__(self, *exception: object) -> None:
        import asyncio

        await asyncio.to_thread(self.close)

    def __getstate__(self) -> dict[str, Any]:
        """Leaves the child process out of a pickle, so that a copy in another process starts its own."""
        return vars(self) | {"_child": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def _endpoint(self) -> Endpoint:
        if self._remote:
            return self._remote
        with self._lock:
            if self._child is None or not self._child.is_alive:
                self._child = PrivateService(self._jobs, self._record or False)
            return self._child.endpoint

    def _batch(self, samples: Iterable[ReplyText | Mapping[str, Any]], options: Options) -> Batch:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"unknown keyword {min(unknown)!r}; a table's further columns go into `columns`")
        if isinstance(samples, str | Mapping):
            raise TypeError("give a list of samples, or call `grade`")
        settings = {name: value for name, value in options.items() if value is not None}
        shared = {name: settings.pop(name) for name in _SampleOptions.__annotations__ if name in settings}
        shared = {**(options.get("columns") or {}), **shared}
        settings.pop("columns", None)
        record = None if self._record is None else bool(self._record)
        defaults = {"model": self._model, "record": record, "all_tests": self.all_tests or None}
        settings = {name: value for name, value in defaults.items() if value is not None} | settings
        return Batch(self._endpoint, [encode(_row(sample, shared)) for sample in samples], settings)


def _row(sample: ReplyText | Mapping[str, Any], shared: Mapping[str, Any]) -> dict[str, Any]:
    """Merges a sample's columns with the shared ones, which they override.

    Tests that are missing are sent as empty ones, which nothing passes.
    """
    columns = sample if isinstance(sample, Mapping) else {"reply": sample}
    if "reply" not in columns:
        raise ValueError(f"a sample needs a 'reply', and this one has only {', '.join(map(repr, columns))}")
    given = {name: value for name, value in (*shared.items(), *columns.items()) if not is_missing(value)}
    of_tests = [name for name in (*shared, *columns) if "test" in str(name).lower() or name == "input_output"]
    is_lacking = of_tests and not given.keys() & {"test", "tests"} and not given.keys() >= set(of_tests)
    return {"reply": None} | ({"tests": ""} if is_lacking else {}) | given


def _started(batch: Batch) -> list[Future[None]]:
    """Starts the batch's threads, and returns a future for each.

    They are daemon threads, since a pool's would keep the caller from exiting while a batch runs.
    """

    def work(future: Future[None]) -> None:
        try:
            batch.work()
        except Exception as error:
            future.set_exception(error)
        else:
            future.set_result(None)

    futures = [Future[None]() for _ in range(batch.width)]
    for future in futures:
        future.set_running_or_notify_cancel()
        threading.Thread(target=work, args=(future,), name="codeeval", daemon=True).start()
    return futures
