"""Proves from a program's syntax tree that a run leaves nothing behind for the next in the same process.

It uses allow-lists: of syntax, of modules and their members, of built-in names and of attributes.
"""

from __future__ import annotations

import _ast
import builtins
import collections
import re
import sys
from collections.abc import Mapping
from importlib import import_module
from types import GeneratorType, ModuleType
from typing import Any, NamedTuple

_STATEMENTS_AND_EXPRESSIONS = """
    Module FunctionDef ClassDef Return Delete Assign AugAssign AnnAssign For While If With Raise Try Assert
    Import ImportFrom Global Nonlocal Expr Pass Break Continue BoolOp NamedExpr BinOp UnaryOp Lambda IfExp
    Dict Set ListComp SetComp DictComp GeneratorExp Yield YieldFrom Compare Call FormattedValue JoinedStr
    Constant Attribute Subscript Starred Name List Tuple Slice comprehension ExceptHandler arguments arg
    keyword alias withitem
"""
_SYNTAX = {
    *(getattr(_ast, name) for name in _STATEMENTS_AND_EXPRESSIONS.split()),
    *(
        kind
        for family in (_ast.expr_context, _ast.boolop, _ast.operator, _ast.unaryop, _ast.cmpop)
        for kind in family.__subclasses__()
    ),
}
_IN_A_CLASS = (_ast.FunctionDef, _ast.ClassDef, _ast.Assign, _ast.AnnAssign, _ast.Expr, _ast.Pass)
_MEMBERS = {
    "array": "array",
    "bisect": "bisect bisect_left bisect_right insort insort_left insort_right",
    "builtins": """abs all any ascii bin bool bytearray bytes callable chr complex dict divmod enumerate exit
        filter float format frozenset hash hex input int isinstance iter len list map max min next object oct
        ord pow print property quit range repr reversed round set slice sorted staticmethod classmethod str
        sum super tuple zip NotImplemented ArithmeticError AssertionError EOFError Exception IndexError
        KeyError OverflowError RuntimeError StopIteration TypeError ValueError ZeroDivisionError""",
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "copy": "copy deepcopy",
    "functools": "cache cmp_to_key lru_cache partial reduce",
    "heapq": "heapify heappop heappush heappushpop heapreplace merge nlargest nsmallest",
    "itertools": """accumulate chain combinations combinations_with_replacement compress count cycle dropwhile
        groupby islice pairwise permutations product repeat starmap takewhile tee zip_longest""",
    "math": """acos asin atan atan2 ceil comb copysign cos degrees dist e exp fabs factorial floor fmod fsum
        gcd hypot inf isclose isfinite isinf isnan isqrt lcm log log10 log2 perm pi pow prod radians sin sqrt
        tan trunc""",
    "operator": "add and_ eq floordiv ge gt itemgetter le lt mod mul ne neg or_ pow sub truediv xor",
    "re": "compile escape findall finditer fullmatch match search split sub",
    "string": "ascii_letters ascii_lowercase ascii_uppercase digits punctuation",
    "sys": "exit getrecursionlimit maxsize set_int_max_str_digits setrecursionlimit stderr stdin stdout",
    "typing": "Any Callable Deque Dict Iterable Iterator List Optional Sequence Set Tuple Union",
}
"""The allowed members of each module.

None of them has a state, apart from the streams and limits in `sys` and the caches, which each run gets anew.
Those of `typing` pass changes on to the classes that they stand for, so they may only be annotations.
"""
_ALLOWED = {module: frozenset(names.split()) for module, names in _MEMBERS.items()}
_DATA = (str, bytes, bytearray, int, float, complex, list, tuple, range, dict, set, re.Pattern, re.Match)
_CONTAINERS = (collections.Counter, collections.OrderedDict, collections.defaultdict, collections.deque)
_ATTRIBUTES = {
    *(name for kind in (*_DATA, *_CONTAINERS) for name in dir(kind) if not name.startswith("_")),
    *("buffer", "flush", "read", "readline", "readlines", "write", "writelines"),
    *("cache_clear", "from_iterable", "__contains__", "__getitem__", "__next__"),
}
_LEADING_INSIDE = {*dir(GeneratorType), "mro", "obj"}
"""These lead to the interpreter's own objects, even if the program has attributes of the same names."""
_SPECIAL_NAMES = """
    name slots init repr str hash bool len iter next call contains getitem setitem delitem lt le eq ne gt ge
    neg add sub mul matmul truediv floordiv mod pow and or xor radd rsub rmul iadd isub imul
"""
_SPECIAL = {f"__{name}__" for name in _SPECIAL_NAMES.split()}


class Needs(NamedTuple):
    """What a stateless program takes from outside itself."""

    names: dict[str, Any]
    """The names of the prelude that it uses."""
    builtins: dict[str, Any]
    modules: list[ModuleType]
    changeable: list[Any]
    """The shared objects that it names, if it sets an attribute of anything."""


class _NotProvedError(Exception):
    """The program cannot be proved to be stateless."""


def needs_of(nodes: list[Any], prelude: Mapping[str, Any]) -> Needs | None:
    """Returns what a stateless program needs, or None if it may have a state.

    `prelude` has its first names.
    """
    try:
        return _Survey(nodes, prelude).needs()
    except _NotProvedError:
        return None


def _require(condition: object) -> None:
    if not condition:
        raise _NotProvedError


class _Survey:
    def __init__(self, nodes: list[Any], prelude: Mapping[str, Any]) -> None:
        self._prelude = prelude
        self._nodes: dict[type, list[Any]] = collections.defaultdict(list)
        for node in nodes:
            self._nodes[type(node)].append(node)
        _require(_SYNTAX.issuperset(self._nodes))
        self._used = {node.id for node in self._nodes[_ast.Name]}
        self._bound = {
            *(node.id for node in self._nodes[_ast.Name] if not isinstance(node.ctx, _ast.Load)),
            *(
                node.name
                for node in self._of(_ast.FunctionDef, _ast.ClassDef, _ast.ExceptHandler)
                if node.name
            ),
            *(node.arg for node in self._nodes[_ast.arg]),
            *(node.asname for node in self._nodes[_ast.alias] if node.asname),
        }
        self._imported: set[str] = set()
        self._modules: dict[str, str] = {}
        """The module that each name stands for."""
        self._shared: list[Any] = []
        self._types: set[str] = set()
        """The names that stand for members of `typing`."""
        self._sources = {"builtins", "sys"}

    def _of(self, *kinds: type) -> list[Any]:
        return [node for kind in kinds for node in self._nodes[kind]]

    def needs(self) -> Needs:
        _require(all(name in _SPECIAL for name in self._used | self._bound if name.startswith("__")))
        _require(not any(node.keywords for node in self._nodes[_ast.ClassDef]))
        # An unfinished generator may act when Python ends.
        _require(not (self._of(_ast.Yield, _ast.YieldFrom) and self._of(_ast.Try, _ast.With)))
        # A class would hand out what it imports as its attribute.
        _require(
            all(isinstance(line, _IN_A_CLASS) for node in self._nodes[_ast.ClassDef] for line in node.body)
        )
        self._read_imports()
        names = self._given_names()
        sets_attributes = self._read_attributes()
        self._require_types_only_in_annotations()
        modules = [sys.modules[name] for name in self._sources]
        of_prelude = {name: value for name, value in names.items() if name in self._prelude}
        built_in = {*names, "__build_class__", "__import__"} & vars(builtins).keys()
        return Needs(
            of_prelude,
            {name: vars(builtins)[name] for name in built_in},
            modules,
            self._shared if sets_attributes else [],
        )

    def _module(self, name: str) -> ModuleType:
        _require(name in _ALLOWED and name != "builtins")
        self._sources.add(name)
        return import_module(name)

    def _take(self, module: str, member: str) -> None:
        members = vars(self._module(module))
        _require(member in _ALLOWED[module] and member in members)
        self._shared.append(members[member])

    def _read_imports(self) -> None:
        for alias in (alias for node in self._nodes[_ast.Import] for alias in node.names):
            self._module(alias.name)
            name = alias.asname or alias.name
            _require(self._modules.setdefault(name, alias.name) == alias.name)
            self._imported.add(name)
        for node in self._nodes[_ast.ImportFrom]:
            _require(not node.level)
            members = vars(self._module(node.module))
            for alias in node.names:
                is_star = alias.name == "*"
                for member in (
                    self._used.intersection(members.get("__all__", members)) if is_star else [alias.name]
                ):
                    self._take(node.module, member)
                    self._imported.add(alias.asname or member)
                    if node.module == "typing":
                        self._types.add(alias.asname or member)

    def _given_names(self) -> dict[str, Any]:
        """Returns the names that the program takes from the prelude and the built-ins.

        A name that is not allowed is left out if the program has a variable of that name.
        """
        names, is_any_left_out = {}, False
        for name in self._used - {"__name__"}:
            if name not in self._prelude and name not in vars(builtins):
                continue
            value = self._prelude.get(name, vars(builtins).get(name))
            if isinstance(value, ModuleType) and name not in self._bound:
                self._module(value.__name__)
                _require(self._modules.setdefault(name, value.__name__) == value.__name__)
                names[name] = value
            elif _is_allowed(name, value) or (value is open and self._only_opens_stdin(name)):
                self._shared.append(value)
                if getattr(value, "__module__", "") == "typing":
                    self._types.add(name)
                names[name] = value
            else:
                _require(name in self._bound or name in self._imported)
                is_any_left_out = True
        _require(not (is_any_left_out and self._may_catch_a_name_error()))
        return names

    def _only_opens_stdin(self, name: str) -> bool:
        calls = [node for node in self._nodes[_ast.Call] if getattr(node.func, "id", "") == name]
        given = [[getattr(value, "value", None) for value in (*call.args, *call.keywords)] for call in calls]
        return len(calls) == self._count(name) and all(
            arguments in ([0], [0, "r"], [0, "rb"]) for arguments in given
        )

    def _count(self, name: str) -> int:
        return sum(node.id == name for node in self._nodes[_ast.Name])

    def _may_catch_a_name_error(self) -> bool:
        catches_all = any(node.type is None for node in self._nodes[_ast.ExceptHandler])
        return (
            catches_all or "Exception" in self._used or any(node.finalbody for node in self._nodes[_ast.Try])
        )

    def _read_attributes(self) -> bool:
        """Checks that only allowed attributes and members are used. Returns whether any attribute is set."""
        attributes = self._nodes[_ast.Attribute]
        stored = {node.attr for node in attributes if not isinstance(node.ctx, _ast.Load)}
        of_program = {name for name in stored | self._bound if not name.startswith("__")} - _LEADING_INSIDE
        _require(stored <= of_program)
        of_modules = 0
        for node in attributes:
            if module := self._modules.get(getattr(node.value, "id", "")):
                _require(isinstance(node.ctx, _ast.Load))
                self._take(module, node.attr)
                of_modules += 1
            elif node.attr == "__init__":
                _require(_is_plain_super(node.value) and "super" not in self._bound)
            else:
                _require(node.attr in _ATTRIBUTES or node.attr in of_program)
        _require(of_modules == sum(map(self._count, self._modules)))
        return bool(stored)

    def _require_types_only_in_annotations(self) -> None:
        types = self._types | {name for name, module in self._modules.items() if module == "typing"}
        annotations = [node.annotation for node in self._of(_ast.arg, _ast.AnnAssign)]
        annotations += [node.returns for node in self._nodes[_ast.FunctionDef]]
        named = [name for node in annotations for name in self._names_in_annotation(node)]
        _require(sum(name in types for name in named) == sum(map(self._count, types)))

    def _names_in_annotation(self, node: Any) -> list[str]:
        """Returns an annotation's names, except those that it may pass to the program, as in `f(List)`."""
        if isinstance(node, _ast.Name):
            return [node.id]
        if isinstance(node, _ast.Attribute) and getattr(node.value, "id", "") in self._modules:
            return self._names_in_annotation(node.value)
        if isinstance(node, (_ast.Tuple, _ast.List)):
            return [name for item in node.elts for name in self._names_in_annotation(item)]
        if isinstance(node, _ast.Subscript):
            generic = self._names_in_annotation(node.value)
            if generic and self._bound.isdisjoint(generic):
                return generic + self._names_in_annotation(node.slice)
        return []


def _is_allowed(name: str, value: Any) -> bool:
    return type(value) in (int, float, str) or any(
        name in members and getattr(sys.modules.get(module), name, None) is value
        for module, members in _ALLOWED.items()
    )


def _is_plain_super(node: Any) -> bool:
    return isinstance(node, _ast.Call) and getattr(node.func, "id", "") == "super" and not node.args
