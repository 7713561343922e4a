"""Reads the columns of a table that hold a row's tests, or what those tests need."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from graders.benchmarks.custom import conditions, projects, unread
from graders.benchmarks.custom.projects import ProjectColumns
from graders.benchmarks.reader_types import ImportOptions
from graders.files import literals
from graders.files.columns import FURTHER_TESTS, ROLES, columns_in, plain_name
from graders.files.entries import Entry
from graders.files.spool import Spool
from graders.files.suites import SuiteBuilder, function_in
from graders.model.suite import Suite

_SETUP = ("test_imports", "test_setup_code", "test_setup", "setup_code")
_ENTRY_POINT = ("entry_point", "fn_name", "func_name", "function_name")
_LOOKED_AT = 20
"""How many of the rows with tests are searched for further columns of tests."""
_PAIRS = (
    ("inputs", "outputs"),
    ("input", "expected_output"),
    ("stdin", "expected_output"),
    ("stdin", "stdout"),
)


class TestColumns:
    def __init__(
        self,
        known: Sequence[str],
        by_role: Mapping[str, str],
        options: ImportOptions,
        spool: Spool | None = None,
        folder: Path | None = None,
    ) -> None:
        free = {plain_name(name): name for name in known if name not in by_role.values()}
        chosen = {role: name for role, name in options.columns.items() if role not in ROLES}
        free = {plain: name for plain, name in (free | chosen).items() if name}
        is_open = "tests" not in options.columns
        self.in_cells = columns_in(by_role["tests"], known) if "tests" in by_role else []
        self.in_cells += [name for plain, name in free.items() if is_open and plain in FURTHER_TESTS]
        pairs = [[free[name] for name in pair] for pair in _PAIRS if free.keys() >= set(pair)]
        self._pair = pairs[0] if pairs and (is_open or "inputs" in chosen) else []
        self._has_lists = self._pair[:1] == [free.get("inputs")]
        self._setup = [free[name] for name in _SETUP if name in free]
        self._entry_point = [free[name] for name in _ENTRY_POINT if name in free]
        self._suffix = free.get("suffix", "") if "prompt" in by_role else ""
        self._spool = spool or Spool()
        of_projects = {plain: name for plain, name in free.items() if is_open or plain in ("files", *chosen)}
        self._projects = ProjectColumns(of_projects, options, self._spool, folder)
        self._used = [*self.in_cells, *self._pair]
        self.has_tests = bool(self._used or "test_files" in of_projects or options.test_files)
        """Whether a column or a folder is meant to give each row its tests."""
        self.read = [*self._used, *self._setup, *self._entry_point, *filter(None, [self._suffix])]
        self.read += (name for plain, name in of_projects.items() if plain in projects.COLUMNS)
        self._conditions = {plain: free[plain] for plain in conditions.COLUMNS if plain in free}
        self.read += self._conditions.values()
        taken = {*self._used, *(self._setup if self._used else ()), *self._conditions.values()}
        taken |= {of_projects[plain] for plain in projects.COLUMNS if plain in of_projects}
        self._unused = [name for name in free.values() if is_open and name not in taken]
        self._ignored: dict[str, None] = {}
        self._remarks: dict[str, None] = {}
        self._comparing = options.comparing

    @property
    def used(self) -> list[str]:
        """Returns the columns from which tests or projects have been read so far."""
        return [*self._used, *self._projects.used]

    def suite(self, entry: Entry) -> Suite | None:
        suite = self._in_cells(entry)
        if project := self._projects.project(entry, has_other_tests=suite is not None):
            suite = replace(suite or Suite(), project=project)
        elif self._suffix and entry.fields.get(self._suffix) is not None:
            suite = replace(suite or Suite(), suffix=entry.text(self._suffix))
        is_tested = suite is not None and suite.has_tests
        if not is_tested or entry.position < _LOOKED_AT:
            cells = ((name, entry.fields.get(name)) for name in self._unused)
            self._ignored |= dict.fromkeys(unread.with_tests(cells, is_strict=is_tested))
        return suite

    def _in_cells(self, entry: Entry) -> Suite | None:
        builder = SuiteBuilder(entry, self._spool, self._function(entry))
        for name in self.in_cells:
            builder.add(entry.fields.get(name))
        if builder.is_empty and any(entry.fields.get(name) not in (None, "") for name in self._pair):
            given, wanted = (entry.fields.get(name) for name in self._pair)
            if self._has_lists:
                given, wanted = (
                    literals.parsed(cell) if isinstance(cell, str) else cell for cell in (given, wanted)
                )
            builder.add({"input": given, "output": wanted})
        elif self._pair and entry.fields.get(self._pair[0]) not in (None, "", [], "[]"):
            self._ignored[self._pair[0]] = None
        suite = builder.suite(
            "\n".join(filter(None, (builder.code_of(entry.fields.get(n)) for n in self._setup)))
        )
        if suite and suite.stdin_tests and builder.entry_point:
            self._remark("`entry_point` is not used where a test's input and output are text: that is stdin")
        if suite and suite.code and self._comparing:
            self._remark("--compare has no effect on test code")
        if suite and self._conditions:
            suite = conditions.with_conditions(suite, entry, self._conditions, self._spool, self._remark)
        if suite is None or suite.code or self._comparing is None:
            return suite
        return replace(suite, **self._comparing._asdict())

    @property
    def ignored(self) -> list[str]:
        """Returns the columns that look like tests, and are not used."""
        return list(self._ignored)

    @property
    def notes(self) -> list[str]:
        return list(self._remarks)

    def _remark(self, text: str) -> None:
        self._remarks[text] = None

    def _function(self, entry: Entry) -> str:
        names = (entry.text(name).strip() for name in self._entry_point)
        return next(filter(None, names), "") or function_in(entry, entry.fields)
