"""Decides whether a job could notice that it runs in a copy of a warm Python. If so, it gets a new Python."""

from __future__ import annotations

import _ast
import os
import sys
from collections.abc import Iterable, Iterator

from . import loading, trees

_OF_THE_INTERPRETER = """
    _getframe _current_frames f_back currentframe inspect extract_stack format_stack print_stack walk_stack
    faulthandler settrace setprofile monitoring addaudithook stack_info stacklevel
    modules importlib pkgutil runpy path_importer_cache orig_argv __subclasses__ getrefcount _ncallbacks
    freeze unfreeze get_freeze_count get_objects get_referrers get_count get_stats getallocatedblocks
    native_id getppid __del__ excepthook last_exc last_type last_value last_traceback
"""
"""The names through which a program could see a warm Python's frames, modules, objects or way of ending."""
_OF_OTHER_STACKS = "threading _thread concurrent asyncio atexit"
_OF_THE_ENVIRONMENT = "environ environb putenv"
"""The names that change the environment, which a library that is already loaded would not read again."""
_ONLY_WORDS = bytes(byte if chr(byte).isalnum() or byte == ord("_") else ord(" ") for byte in range(256))


class Differences:
    """Checks programs for ways to notice the warm Python. Create it once that has loaded all its modules."""

    def __init__(self, libraries: list[str]) -> None:
        self._loaded = {name.partition(".")[0] for name in sys.modules}
        self._revealing = set(_OF_THE_INTERPRETER.split())
        if sys.version_info >= (3, 12):  # see `_allow_further_calls`
            self._revealing.update(_OF_OTHER_STACKS.split())
        if any(not name.startswith(("unittest", "pytest")) for name in libraries):
            self._revealing.update(_OF_THE_ENVIRONMENT.split())
        self._parts = set(_parts_loaded_apart())
        self._words = {word.encode() for word in (*self._revealing, "py")}
        self._endings = [tuple(name.encode().split(b".")[-2:]) for name in self._parts]
        self._parents = {parent for parent, _ in self._endings}

    def may_show(self, sources: Iterable[str]) -> bool:
        folders = {".", "src", *(os.path.dirname(name) or "." for name in sources)}
        return any(map(self._hides_a_module, folders)) or any(map(self._may_notice, sources))

    def _hides_a_module(self, folder: str) -> bool:
        try:
            names = os.listdir(folder)
        except OSError:
            return False
        return any(name.partition(".")[0] in self._loaded or name == "matplotlibrc" for name in names)

    def _may_notice(self, file: str) -> bool:
        """Returns whether a file could notice the warm Python.

        The syntax tree decides, so that a comment does not. Most programs lack the words, and are not parsed.
        """
        try:
            source = loading.source(file)
        except OSError:
            return True
        words = set(source.translate(_ONLY_WORDS).split())
        names_a_part = not self._parents.isdisjoint(words) and any(map(words.issuperset, self._endings))
        if self._words.isdisjoint(words) and not names_a_part:
            return False
        if (nodes := trees.nodes_of(source)) is None:
            return True
        return (
            any(map(self._is_revealing, nodes))
            or not self._revealing.isdisjoint(_unbound_names(nodes))
            or self._uses_part_without_import(nodes)
        )

    def _is_revealing(self, node: _ast.AST) -> bool:
        if isinstance(node, _ast.Constant) and isinstance(node.value, str):
            # The program may write a file of this name, to hide a module.
            file = os.path.basename(node.value)
            return node.value in self._revealing or (file.endswith(".py") and file[:-3] in self._loaded)
        if isinstance(node, _ast.Attribute):
            return node.attr in self._revealing
        if isinstance(node, _ast.keyword):
            return node.arg in self._revealing
        if isinstance(node, _ast.FunctionDef):
            return node.name == "__del__"
        return any(not self._revealing.isdisjoint(name.split(".")) for name, _ in _imports(node))

    def _uses_part_without_import(self, nodes: list[_ast.AST]) -> bool:
        """Returns whether the code uses a submodule that it has not imported.

        An example is `collections.abc` after `import collections`, which works only if something has loaded
        it.
        """
        imports = [pair for node in nodes for pair in _imports(node)]
        aliases = {alias: name for name, alias in imports if alias}
        imported = tuple(f"{name}." for name, _ in imports)
        used = {_dotted(node, aliases) for node in nodes} & self._parts
        return any(not any(name.startswith(f"{part}.") for name in imported) for part in used)


def _parts_loaded_apart() -> Iterator[str]:
    """Yields the loaded submodules that their package does not import itself.

    A module takes its place in `sys.modules` once it has finished loading, so these come after their package.
    """
    finished = set()
    for name in list(sys.modules):
        package, _, part = name.rpartition(".")
        if package in finished and "._" not in name and not _loads_on_demand(package, part):
            yield name
        finished.add(name)


def _loads_on_demand(package: str, part: str) -> bool:
    """Returns whether a package loads this submodule on first use, as NumPy 2 does with `numpy.random`."""
    try:
        return vars(sys.modules[package])["__getattr__"](part) is sys.modules[f"{package}.{part}"]
    except Exception:
        return False


def _unbound_names(nodes: list[_ast.AST]) -> set[str]:
    """Returns the names that the code uses but never binds, which come from `import *` or a prelude."""
    names = [node for node in nodes if isinstance(node, _ast.Name)]
    bound = {node.id for node in names if isinstance(node.ctx, _ast.Store)}
    return {node.id for node in names} - bound - {node.arg for node in nodes if isinstance(node, _ast.arg)}


def _imports(node: _ast.AST) -> list[tuple[str, str | None]]:
    """Returns the full name of each thing that a statement imports, with any other name that it gets."""
    if isinstance(node, _ast.Import):
        return [(alias.name, alias.asname) for alias in node.names]
    if isinstance(node, _ast.ImportFrom):
        return [(f"{node.module}.{alias.name}", alias.asname or alias.name) for alias in node.names]
    return []


def _dotted(node: _ast.AST, aliases: dict[str, str]) -> str:
    """Returns the full dotted name of an attribute, even one that `getattr` or `hasattr` asks for."""
    names = []
    if isinstance(node, _ast.Call) and getattr(node.func, "id", "").endswith("attr") and node.args[1:]:
        names.append(str(getattr(node.args[1], "value", "")))
        node = node.args[0]
    while isinstance(node, _ast.Attribute):
        names.append(node.attr)
        node = node.value
    first = aliases.get(node.id, node.id) if isinstance(node, _ast.Name) else ""
    return ".".join([first, *reversed(names)])
