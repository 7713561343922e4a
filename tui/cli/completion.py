"""What Tab completes in a shell, beyond the commands and options that Click knows.

Bash pastes a completion into the command line as it is, and anyone's file can name a model. So a name is
offered only if it needs no quoting, in any shell or in a filter.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import click
from click.shell_completion import BashComplete, CompletionItem, split_arg_string

from tui.cli.context import Context

_PLAIN_NAME = re.compile(r"\w[\w.+/:@-]{0,200}")
_LAST_TERM = re.compile(r'(?:^|\s)-?(?:(?P<key>\w+):(?:[^\s,]*,)*)?(?P<start>[^\s,"]*)\Z')
_WORD_BREAK = re.compile(r"[:=]+")


def plain_names(names: Iterable[str], start: str) -> list[str]:
    """Returns the names that begin with `start` and are safe to paste into a command line."""
    return [name for name in dict.fromkeys(names) if name.startswith(start) and _PLAIN_NAME.fullmatch(name)]


def models(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return plain_names(_values(ctx, "model"), start)


def models_and_rounds(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    """Completes a side of `compare`, which may also be a filter."""
    names = plain_names([*_values(ctx, "model"), *_values(ctx, "variant")], start)
    return names or (filters(ctx, parameter, start) if start else [])


def scorers(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return plain_names(_values(ctx, "passes"), start)


def tags(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return plain_names(_values(ctx, "tag"), start)


def stored_datasets(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return plain_names(_values(ctx, "dataset"), start)


def public_datasets(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from graders.workspace.datasets import catalogue

    names = [dataset.name for dataset in catalogue.every()]
    if ":" in start:
        names = [f"{dataset.name}:{release}" for dataset in catalogue.every() for release in dataset.releases]
    return plain_names(names, start)


def datasets_and_files(ctx: click.Context, parameter: click.Parameter, start: str) -> list[CompletionItem]:
    """Completes what `eval` takes. The shell itself completes a path, if no name fits."""
    names = [*public_datasets(ctx, parameter, start), *plain_names(["model-card"], start)] if start else []
    return list(map(CompletionItem, names)) or [CompletionItem(start, type="file")]


def filters(ctx: click.Context, parameter: click.Parameter, text: str) -> list[str]:
    """Completes the last key or value of a filter, and returns the whole filter with each completion."""
    from store.filter_glossary import GLOSSARY, key_of

    term = _LAST_TERM.search(text)
    if term is None:
        return []
    before, start = text[: term.start("start")], term["start"]
    if term["key"]:
        return [before + value for value in plain_names(_values(ctx, key_of(term["key"])), start)]
    with_keys = [f"{before}{key}:" for key in GLOSSARY if key.startswith(start)]
    if len(with_keys) == 1:
        # A shell puts a space after a sole completion, which would end the term before its value.
        return filters(ctx, parameter, with_keys[0]) or with_keys
    return with_keys


def _values(ctx: click.Context, key: str) -> list[str]:
    """Returns the values of a filter key, from the glossary and from the command line's database."""
    from store import stored_names
    from store.filter_glossary import GLOSSARY

    if key not in GLOSSARY:
        return []
    path = Path(os.path.expanduser(Context(ctx.find_root().params["db"]).file))  # noqa: PTH111
    return [*(value.replace(" ", "_") for value in GLOSSARY[key].values), *stored_names.values_of(path, key)]


class Bash(BashComplete):
    """Click's completion for Bash, which otherwise takes `model:wren` for three words.

    Bash breaks words at `:` and `=`, and replaces only the piece after the last break.
    """

    def get_completion_args(self) -> tuple[list[str], str]:
        pieces = os.environ["COMP_WORDS"].split("\n")[: int(os.environ["COMP_CWORD"]) + 1]
        self._left_in_place = 0
        if not any(map(_WORD_BREAK.fullmatch, pieces)):
            return super().get_completion_args()
        words: list[str] = []
        follows_break = False
        for piece in pieces:
            is_break, text = bool(_WORD_BREAK.fullmatch(piece)), "".join(split_arg_string(piece))
            if words and (is_break or (follows_break and piece)):
                words[-1] += text
            else:
                words.append(text)
            follows_break = is_break
        *arguments, incomplete = words[1:]
        if incomplete.startswith("--") and "=" in incomplete:
            flag, _, incomplete = incomplete.partition("=")
            arguments.append(flag)
        self._left_in_place = len(incomplete) - (0 if is_break else len(text))
        return arguments, incomplete

    def format_completion(self, item: CompletionItem) -> str:
        return f"{item.type},{item.value[self._left_in_place :]}"
