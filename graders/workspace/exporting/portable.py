"""Writes what `export jsonl` adds to a row so that it can be imported again, and reads such rows."""

from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ValidationError

from graders.benchmarks import registry
from graders.benchmarks.benchmark import Benchmark
from graders.benchmarks.reader_types import ReplyFile
from graders.files import trees
from graders.files.entries import entries
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.files.spool import Replies, Spool
from graders.model.graded_by import GradedBy
from graders.model.problem import TABLES, Problem
from graders.model.reply import Provenance, Reply
from graders.model.sample import Case
from graders.model.suite import CallTest, Checker, Comparison, Part, Project, StdinTest, Suite
from graders.model.text import storable
from store import problems, sources
from store.database import Session
from toolchains.blob import Blob
from toolchains.tree import FileKind, Tree, TreeFile

KEY = "source"
_LARGEST_PROBLEM = 1 << 20
"""A problem is written only if its tests have at most this many characters.

Larger ones come from the dataset.
"""


class _Tree(BaseModel, defer_build=True):
    texts: dict[str, str] = {}
    binary: dict[str, str] = {}
    """The content of each file that is not text, in Base64."""
    executable: list[str] = []

    @classmethod
    def of(cls, tree: Tree) -> "_Tree":
        is_text = {path: file.read_text() == file.content.read() for path, file in tree.items()}
        return cls(
            texts={path: file.read_text() for path, file in tree.items() if is_text[path]},
            binary={
                path: b64encode(file.read_bytes()).decode()
                for path, file in tree.items()
                if not is_text[path]
            },
            executable=[path for path, file in tree.items() if file.kind is FileKind.EXECUTABLE],
        )

    def tree(self, spool: Spool) -> Tree:
        """Rebuilds the tree of files. Raises BadFileError for a path that leads out of the project."""
        files = dict(trees.tree_of(dict.fromkeys(self.binary, "") | self.texts, spool))
        files |= {
            path: TreeFile.of_bytes(b64decode(self.binary[path])) for path in files.keys() & self.binary
        }
        executable = files.keys() & set(self.executable)
        return Tree(files | {path: files[path]._replace(kind=FileKind.EXECUTABLE) for path in executable})


class _Project(BaseModel, defer_build=True):
    files: _Tree = _Tree()
    test_files: _Tree = _Tree()
    must_pass: list[str] = []
    shown: list[str] = []
    is_left_out: bool = False

    @classmethod
    def of(cls, project: Project) -> "_Project":
        if not _is_portable(project):
            return cls(is_left_out=True)
        return cls(
            files=_Tree.of(project.files),
            test_files=_Tree.of(project.test_files),
            must_pass=list(project.must_pass),
            shown=list(project.shown),
        )

    def project(self, spool: Spool) -> Project:
        if self.is_left_out:
            raise ValueError(
                "its project is large or has a virtual environment, so the export does not hold it. "
                "Import a copy of the database instead"
            )
        files, test_files = self.files.tree(spool), self.test_files.tree(spool)
        trees.refuse_clashes({*files, *test_files})
        shown = tuple(path for path in self.shown if path in files)
        return Project(files, test_files, tuple(self.must_pass), shown)


def _is_portable(project: Project) -> bool:
    """Returns whether a project is small and has no virtualenv.

    A virtualenv is refused because an imported file must not give model code access to a folder.
    """
    return not project.virtualenv and project.files.size + project.test_files.size <= _LARGEST_PROBLEM


_PLAIN_FIELDS = ("prelude", "seconds", "memory_mb", "unsupported", "suffix")


class _Suite(BaseModel, defer_build=True):
    code: str | None = None
    stdin_tests: list[tuple[str, str]] = []
    call_tests: list[tuple[str, str]] = []
    entry_point: str = ""
    parts: list[tuple[str, int]] = []
    comparison: Comparison = Comparison.LINES
    tolerance: float = 0
    checker: tuple[str, str] | None = None
    project: _Project | None = None
    checker_prints_score: bool = False
    prelude: str = ""
    seconds: float = 0
    memory_mb: int = 0
    unsupported: str = ""
    suffix: str | None = None

    @classmethod
    def of(cls, suite: Suite) -> "_Suite":
        return cls(
            code=suite.code.read() if suite.code else None,
            stdin_tests=[(test.input.read(), test.output.read()) for test in suite.stdin_tests],
            call_tests=[(test.input.read(), test.output.read()) for test in suite.call_tests],
            entry_point=suite.entry_point,
            parts=list(suite.parts),
            comparison=suite.comparison,
            tolerance=suite.tolerance,
            checker=(suite.checker.language, suite.checker.code.read()) if suite.checker else None,
            project=_Project.of(suite.project) if suite.project else None,
            checker_prints_score=bool(suite.checker and suite.checker.prints_score),
            **{name: getattr(suite, name) for name in _PLAIN_FIELDS},
        )

    def suite(self, spool: Spool) -> Suite:
        return Suite(
            None if self.code is None else spool.blob(self.code),
            tuple(StdinTest(*map(spool.blob, test)) for test in self.stdin_tests),
            tuple(CallTest(*map(spool.blob, test)) for test in self.call_tests),
            self.entry_point,
            tuple(Part(*part) for part in self.parts),
            self.comparison,
            self.tolerance,
            self.checker and Checker(self.checker[0], Blob(self.checker[1]), self.checker_prints_score),
            self.project.project(spool) if self.project else None,
            **{name: getattr(self, name) for name in _PLAIN_FIELDS},
        )


class _Problem(BaseModel, defer_build=True):
    dataset: str = ""
    group: str
    language: str = ""
    key: str
    level: str = ""
    platform: str = ""
    date: str = ""
    prompt: str
    reference: str = ""
    suite: _Suite | None = None
    details: dict[str, Any] = {}
    flaw: str = ""


class _Source(BaseModel, defer_build=True):
    fixed_language: str = ""
    position: int = 0
    prompt: str = ""
    suite: _Suite | None = None
    details: dict[str, Any] = {}
    problem: _Problem | None = None
    has_id: bool = True
    reference: str = ""
    dataset: str = ""
    file: str = ""
    """The uid of the file that the reply came from."""


class _Row(BaseModel, defer_build=True):
    benchmark: str
    model: str
    variant: str
    group: str
    id: str
    n: int
    reply: str
    published: bool | None = None
    graded_by: str = ""
    generation: Provenance | None = None
    source: _Source


@dataclass(frozen=True)
class Exported(ReplyFile):
    """One model's replies in an export."""

    origins: Sequence[str] = ()
    """The uids of the files that they came from. An export of an earlier release has one that is empty."""
    datasets: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """The dataset that they answer, for each group and language."""


class OriginalReplies:
    """Adds to each row of an export what is needed to restore its reply as it was imported."""

    def __init__(self, session: Session) -> None:
        self._session, self._written = session, set[int]()
        self._uids = {
            source.id: source.origins[0] if len(source.origins) == 1 and source.origins[0] else source.uid
            for source in sources.every(session)
        }

    def of(self, case: Case) -> dict[str, Any]:
        reply, problem = case.reply, case.problem
        source = _Source(
            fixed_language=reply.fixed_language,
            position=reply.position,
            prompt=reply.prompt,
            suite=_Suite.of(reply.suite) if reply.suite else None,
            details=dict(reply.details),
            has_id=reply.has_id,
            file=self._uids[case.sample.source_id],
        )
        if problem and problem.benchmark == TABLES:
            source.reference = problem.reference if reply.suite else ""
            is_in_row = reply.suite or not problems.is_declared(self._session, problem.id)
            problem = None if is_in_row else problem
        elif problem:
            source.dataset = problem.dataset
        if problem and problem.id not in self._written and _fits(problem.suite):
            self._written.add(problem.id)
            suite = _Suite.of(problem.suite) if problem.suite else None
            source.problem = _Problem.model_validate(vars(problem) | {"suite": suite})
        return source.model_dump(exclude_defaults=True)


def _fits(suite: Suite | None) -> bool:
    if suite and suite.project and not _is_portable(suite.project):
        return False
    tests: list[StdinTest | CallTest] = [*suite.stdin_tests, *suite.call_tests] if suite else []
    return sum(test.input.size + test.output.size for test in tests) <= _LARGEST_PROBLEM


def is_export(file: InputFile) -> bool:
    return file.has("benchmark", "model", "variant", "group", "id", "n", "status", "language_source")


def read(file: InputFile) -> list[tuple[Benchmark, ReplyFile]]:
    """Reads an export's replies and problems. Verdicts come from grading them again."""
    if not file.has("reply", KEY) or file.is_spreadsheet:
        raise BadFileError(
            "it is an export of this program without the replies' tests. Write it anew with `export jsonl`"
        )
    spool, seen = Spool(), set[tuple[object, ...]]()
    replies: defaultdict[tuple[str, str, str], Replies] = defaultdict(lambda: Replies(spool))
    brought: defaultdict[str, dict[object, Problem]] = defaultdict(dict)
    origins: defaultdict[object, set[str]] = defaultdict(set)
    datasets: defaultdict[object, dict[tuple[str, str], str]] = defaultdict(dict)
    for entry in entries(file.stream()):
        try:
            row = _Row.model_validate(entry.fields)
            reply = _reply(row, spool)
            if stated := row.source.problem:
                fields: dict[str, Any] = vars(stated) | {
                    "suite": stated.suite.suite(spool) if stated.suite else None
                }
                problem = Problem(**fields)
                brought[row.benchmark][stated.dataset, stated.group, stated.language, stated.key] = problem
        except ValidationError as error:
            first = error.errors()[0]
            raise entry.error(f"'{'.'.join(map(str, first['loc']))}': {first['msg']}") from error
        except (ValueError, BadFileError) as error:
            raise entry.error(str(error)) from error
        owner = row.benchmark, storable(row.model), storable(row.variant)
        if (*owner, *reply.identity) in seen:
            raise entry.error(f"an earlier entry is the same sample, of the id {reply.key}")
        seen.add((*owner, *reply.identity))
        replies[owner].append(reply)
        origins[owner].add(storable(row.source.file))
        datasets[owner][reply.group, reply.fixed_language] = storable(row.source.dataset)
        if any(entry.fields.get(name) for name in ("tags", "note", "overridden")):
            file.note("tags, notes and overrides are not imported. A copy of the database keeps them")
    return [
        (
            registry.get(owner[0]),
            Exported(
                *owner[1:],
                of_owner,
                problems=list(brought.pop(owner[0], {}).values()),
                origins=sorted(origins[owner]),
                datasets=datasets[owner],
            ),
        )
        for owner, of_owner in replies.items()
    ]


def _reply(row: _Row, spool: Spool) -> Reply:
    source = row.source
    if not (0 <= row.n < 1 << 31 and 0 <= source.position < 1 << 31):
        raise ValueError("'n' or 'position' is out of range")
    return Reply(
        group=storable(row.group),
        fixed_language=storable(source.fixed_language),
        key=storable(row.id),
        n=row.n,
        position=source.position,
        prompt=storable(source.prompt),
        text=storable(row.reply),
        suite=source.suite.suite(spool) if source.suite else None,
        provenance=row.generation,
        details=source.details,
        published=row.published,
        has_id=source.has_id,
        reference=storable(source.reference) or None,
        needs_tests=row.graded_by == GradedBy.TESTS and not source.suite,
    )
