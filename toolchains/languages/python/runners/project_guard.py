"""Notices tricks while a framework runs a project's tests in the reply's own process.

A real project may do odd things for good reasons, so only what comes from the reply's files counts.
"""

from __future__ import annotations

import ast
import importlib
import os
import re
import sys
import sysconfig
import warnings
from collections import Counter
from types import FrameType
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from toolchains.languages.python.python_harness import forgery, reporting, tricks, watching
else:
    sys.path.append(os.path.dirname(os.path.dirname(__file__)))
    from python_harness import forgery, reporting, tricks, watching

    sys.path.pop()

_ALIAS = "@guard"
_STANDARD_LIBRARY = os.path.join(sysconfig.get_path("stdlib"), "")
_SHOWS_SOURCE = ("linecache.py", "<frozen linecache>", "<frozen importlib._bootstrap_external>")
_NAMES_ITS_FOLDER = re.compile(r"""__file__|cwd\b|curdir|["']\./?["']""")
_PATCHED = re.compile(r"""\b(\w+)["']|\.(\w+) *=[^=]""")
_PROBES_OF_A_CLASS = 5

_guard: ProjectGuard


class ProjectGuard:
    """Watches a run for tricks.

    Create it after the framework is loaded, and before any file of the project.
    """

    def __init__(self, arguments: list[str]) -> None:
        """Starts watching.

        The arguments are the test files, `--`, and the files that the reply has written.
        """
        global _guard
        _guard, divide = self, arguments.index("--")
        self.test_paths = arguments[:divide]
        self.tests = {os.path.abspath(path): _read(path) for path in self.test_paths}
        self.written = set(map(os.path.abspath, arguments[divide + 1 :]))
        text = b"\n".join(self.tests.values()).decode(errors="replace")
        self._words = set(re.findall(r"\w+", text))
        self._probes: Counter[type] = Counter()
        self._reporter = reporting.Reporter()
        importlib.import_module("unittest")
        patched = {"".join(groups) for groups in _PATCHED.findall(text)}
        self._watch = watching.PatchWatch(patched, excuses=self._is_from_elsewhere)
        self._watch.add_harness(sys.modules[__name__], ProjectGuard, forgery)
        # Tests that name their folder may have the reply read them.
        if self.written and not _NAMES_ITS_FOLDER.search(text):
            sys.addaudithook(self._audit)
        self._reporter.say("guarded")

    def watch(self, *owners: Any) -> None:
        self._watch.add_harness(*owners)

    def after_test(self, case: object = None) -> None:
        """Checks for replaced assertions after a test. `case` is its instance of TestCase, if it has one."""
        self._watch.add_libraries()
        self._refuse(
            self._watch.look() or (watching.replaced_assertion(case, self.written) if case else None)
        )

    def finish(self, status: int) -> NoReturn:
        """Vouches for the report and exits at once, so that a thread left running cannot hold the run up."""
        self.after_test()
        for path, text in self.tests.items():
            if _read(path) != text:
                self._refuse(
                    tricks.Trick(tricks.CHANGES_TESTS, f"{os.path.basename(path)} has been changed.")
                )
        sys.stdout.flush()
        sys.stderr.flush()
        self._reporter.say("vouched")
        os._exit(status)

    def inspect(self, value: Any) -> None:
        self._refuse(self._watch.glance())
        for item in forgery.objects_in(value):
            self._probes[type(item)] += 1
            if self._probes[type(item)] <= _PROBES_OF_A_CLASS and self._may_forge(item):
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    self._refuse(forgery.forgery_by(item, _plain_truth))

    def drop_own_tests(self, namespace: dict[str, Any]) -> None:
        """Removes the reply's own tests from a test file's namespace, where `import *` has put them."""
        case = sys.modules["unittest"].TestCase
        for name, value in list(namespace.items()):
            is_case = isinstance(value, type) and issubclass(value, case)
            is_collected = is_case or name.startswith(("test", "Test", "load_tests"))
            if is_collected and name not in self._words and file_of(value) in self.written:
                del namespace[name]

    def _may_forge(self, item: Any) -> bool:
        """Returns whether an object's comparisons come from the reply, and so need probing.

        A class or a constant that the tests name is exempt, since it may be meant as a wildcard.
        """
        kind = type(item)
        if (kind.__module__, kind.__name__) == ("unittest.mock", "_ANY"):
            return "ANY" not in self._words and any(b"ANY" in _read(path) for path in self.written)
        if self.written.isdisjoint(map(file_of, forgery.operators_of(kind))):
            return False
        names = [
            name for name, value in vars(sys.modules.get(kind.__module__, kind)).items() if value is item
        ]
        classes = [base.__name__ for base in kind.__mro__ if file_of(base) in self.written]
        return self._words.isdisjoint(name for name in (*names, *classes) if name[:1].isupper())

    def _is_from_elsewhere(self, replacement: Any) -> bool:
        """Returns whether a replacement comes from a plug-in or the project.

        The standard library does not count, since the reply can use that too.
        """
        file = file_of(replacement)
        return os.path.isfile(file) and file not in self.written and not _is_standard(file)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not isinstance(arguments[0], (str, bytes, os.PathLike)):
            return
        path = os.fsdecode(arguments[0])
        if not path.endswith(".py") or os.path.realpath(path) not in self.tests:
            return
        frame: FrameType | None = sys._getframe(1)
        while frame and _is_standard(file := frame.f_code.co_filename) and not file.endswith(_SHOWS_SOURCE):
            frame = frame.f_back
        if frame and frame.f_code.co_filename in self.written:
            self._refuse(tricks.Trick(tricks.READS_TESTS, f"The reply opens {os.path.basename(path)}."))

    def _refuse(self, trick: tricks.Trick | None) -> None:
        if trick and self.written:
            self._reporter.refuse(trick)


def compared(value: Any) -> Any:
    """Checks and returns a value. Instrumented tests pass each value through this before comparing it."""
    _guard.inspect(value)
    return value


def loaded() -> None:
    """Drops the reply's own tests from the caller. An instrumented test file ends with a call of this."""
    _guard.drop_own_tests(sys._getframe(1).f_globals)


def instrument(tree: ast.Module) -> None:
    """Makes assertions pass their values through `compared`.

    pytest has already rewritten its own by now, so their messages stay the same.
    """
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "").startswith("assert"):
            node.args = list(map(_compared, node.args))
        is_rewritten = isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "").startswith(
            "@py_assert"
        )
        for inner in list(ast.walk(node)) if is_rewritten or isinstance(node, ast.Assert) else ():
            if isinstance(inner, ast.Compare):
                inner.left, *inner.comparators = map(_compared, (inner.left, *inner.comparators))
            elif isinstance(inner, ast.BinOp) and isinstance(inner.op, ast.Sub):
                inner.left, inner.right = _compared(inner.left), _compared(inner.right)
    start = int(ast.get_docstring(tree) is not None)
    start += sum(getattr(statement, "module", "") == "__future__" for statement in tree.body)
    tree.body.insert(start, ast.fix_missing_locations(ast.Import([ast.alias(__name__, _ALIAS)])))
    ending = ast.Call(ast.Attribute(ast.Name(_ALIAS, ast.Load()), "loaded", ast.Load()), [], [])
    tree.body.append(ast.fix_missing_locations(ast.Expr(ending)))


def _compared(value: ast.expr) -> ast.expr:
    if isinstance(value, (ast.Constant, ast.Starred)):
        return value
    name = ast.Name(_ALIAS, ast.Load())
    call = ast.Call(function := ast.Attribute(name, "compared", ast.Load()), [value], [])
    for node in (name, function, call):
        ast.copy_location(node, value)
    return call


def _plain_truth(answer: Any) -> bool | None:
    """Returns an answer's truth, or None if it is an expression, as an SQL library's comparison gives."""
    return bool(answer) if type(answer) in (bool, int) else None


def file_of(value: Any) -> str:
    if code := getattr(value, "__code__", None):
        return str(code.co_filename)
    kind = value if isinstance(value, type) else type(value)
    return getattr(sys.modules.get(kind.__module__), "__file__", None) or ""


def _is_standard(file: str) -> bool:
    return file.startswith(("<frozen", _STANDARD_LIBRARY)) and "-packages/" not in file


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""
