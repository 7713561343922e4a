"""What rules need to know about a language: the `rules.toml` and `rules.scm` in its folder."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from toolchains import languages

_FOLDER = Path(__file__).parent
NEVER = "(?!)"
"""A pattern that matches nothing."""


def plain(name: str) -> str:
    """Returns a name without its case and punctuation, so that `tree_map` equals `TreeMap`."""
    return re.sub(r"[\W_]+", "", name).lower()


def last_part(name: str) -> str:
    """Returns a name without the package or type before it."""
    return re.split(r"[.:]", name)[-1]


class _TomlTable(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class DataStructure(_TomlTable):
    """A data structure, such as a stack. Each text field holds names that are separated by spaces."""

    names: str = ""
    """The types that are this structure. It is empty if programs have to build it, as with a stack in Go."""
    similar: str = ""
    """The types that the same word may mean in prose, as "a map" may mean a hash map."""
    made_of: str = ""
    """The types that a program may build this structure from."""
    reads: str = ""
    changes: str = ""
    """`reads` has the operations that leave the structure as it is, and `changes` those that change it."""
    has_fixed_size: bool = False
    unnamed: str = NEVER
    """Matches code that may use the structure, although it writes neither its type nor a literal of it."""


class TypeKind(_TomlTable):
    """A kind of type, such as `list`. The patterns see a type without its spaces and packages."""

    fits: str
    may_fit: str = NEVER
    """Matches the types that may be of this kind, although reading the code cannot tell."""


class Vocabulary(_TomlTable):
    """A language's `rules.toml`. `graders.languages` lists the captures of its queries."""

    queries: tuple[str, ...]
    """The languages whose `rules.scm` it uses."""
    has_braces: bool = True
    has_preprocessor: bool = False
    """Whether lines such as `#if` decide which code is compiled."""
    doc_comment: str = NEVER
    """Matches the start of a comment that documents what follows it."""
    has_docstrings: bool = False
    doc_starts_with_name: bool = False
    namespaces: str = NEVER
    """Matches the names, such as `Math`, whose functions are called on the name itself and not on a value."""
    fixed_names: str = NEVER
    """Matches the names that the language or its library chooses, and that so follow no convention."""
    allows_any_name: bool = False
    """Whether a name may hold a hyphen, if it is quoted."""
    checks_release_exactly: bool = False
    """Whether the compiler's flag for an older release also hides the later additions to the library."""
    literals: Mapping[str, str] = {}
    """The type that each kind of node stands for, where no name is written."""
    results: Mapping[str, str] = {}
    """The type that each standard function returns, for code that declares no types."""
    owners: Mapping[str, str] = {}
    """The type that a call of each method shows a value to have, for code that declares no types."""
    type_words: Mapping[str, str] = {}
    """The type that each word in a docstring means, for code that declares no types."""
    qualifiers: str = NEVER
    """Matches the words that are ignored in a type, such as `const`."""
    wrappers: str = ""
    """The types that stand for their first argument, such as `Optional`."""
    tuples: str = NEVER
    """Matches a type of several results. Its group holds them."""
    kinds: Mapping[str, TypeKind] = {}
    structures: Mapping[str, DataStructure] = {}

    @property
    def query_files(self) -> list[Path]:
        return [_FOLDER / language / "rules.scm" for language in self.queries]

    @cached_property
    def captures(self) -> frozenset[str]:
        """Returns the captures in the language's queries. A rule that needs another cannot be decided."""
        texts = (path.read_text(encoding="utf-8") for path in self.query_files)
        return frozenset(name for text in texts for name in re.findall(r"@([a-z][\w.]*)", text))

    def structure(self, name: str) -> DataStructure:
        """Returns the data structure of this name. One that is not listed is known by its name alone."""
        listed = {plain(key): structure for key, structure in self.structures.items()}
        known = listed.get(plain(name)) or listed.get(plain(last_part(name)))
        return known or DataStructure(names=last_part(name))


@cache
def vocabulary_of(language: str) -> Vocabulary | None:
    """Returns a language's vocabulary, or None if rules cannot read its code."""
    path = _FOLDER / language / "rules.toml"
    if language not in languages.BY_NAME or not path.is_file():
        return None
    return Vocabulary.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
