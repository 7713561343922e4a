"""Builds several Rust programs as one executable, in which each is a module of one crate."""

import re
from collections.abc import Sequence

from toolchains.batch_members import file_stem

TEST = "fn main() { assert_eq!(4 * 3, EXPECTED); }"

_MAIN = re.compile(r"^fn main\(\) \{", re.MULTILINE)
# Literals are searched too, so that no way of writing one can hide a word.
_UNSAFE_IN_BATCH = re.compile(
    r"#\s*[!\[/]|\b(?:args\w*|crate|extern|impl|include\w*|macro_rules|mod|super|type_name\w*|unsafe)\b"
    r"|\b(?:column|file|module_path)\s*!"
)


def member(code: str, name: str) -> str | None:
    """Adds an entry point to a program, or returns None if it cannot join a batch.

    It must have a plain `main`, and nothing that has an effect outside its module, such as an `impl`.
    """
    if _UNSAFE_IN_BATCH.search(code) or len(_MAIN.findall(code)) != 1:
        return None
    return f"{code}pub fn run_{name}() {{ main() }}\n"


def main(names: Sequence[str]) -> str:
    modules = "".join(f'#[path = "{file_stem(name)}.rs"] mod {name};\n' for name in names)
    arms = "".join(f'"{name}" => {name}::run_{name}(),\n' for name in names)
    choice = "std::env::args().nth(1).unwrap().as_str()"
    return f"{modules}fn main() {{ match {choice} {{\n{arms}_ => unreachable!(),\n}} }}\n"
