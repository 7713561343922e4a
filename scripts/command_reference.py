"""Usage: python -m scripts.command_reference. Writes docs/commands.md from the commands' own help."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from store.filter_glossary import GLOSSARY, YES_OR_NO
from tui.cli.data import BUILT_IN_EXPORTS, import_options
from tui.cli.generating import request_options
from tui.cli.help import Command, Group
from tui.cli.main import SECTIONS, main
from tui.cli.options import settings_options

PAGE = Path(__file__).resolve().parents[1] / "docs/commands.md"
_OPTION_SETS = {
    "import options": import_options,
    "grading options": settings_options,
    "model options": request_options(),
}
_OPENING = """\
# Commands

`python -m scripts.command_reference` writes this page from the commands' `--help`.

Without a command, `codeeval-tui` opens the app. The database is `--db FILE` (before the command), else
`CODEEVAL_DB`, else `~/.local/share/codeeval-tui/codeeval.db`. A command that only reads creates none.
Data goes to stdout, and messages to stderr.

The exit status is 0 if the work was done, whatever the verdicts; 1 if some could not be, or a gate cannot
be decided; 2 for wrong usage; 3 if a gate fails; and 130 after Ctrl+C.
"""


def with_subcommands(name: str, command: Command) -> Iterator[tuple[str, Command]]:
    """Yields a command and its subcommands, each with the words that call it."""
    yield name, command
    if isinstance(command, Group):
        for word, subcommand in command.commands.items():
            yield from with_subcommands(f"{name} {word}".strip(), subcommand)


def page() -> str:
    uses = Counter(line for _, command in with_subcommands("", main) for line in _options(command))
    shared = [line for line, count in uses.items() if count > 1]
    option_sets = {title: _options(click.command()(add(lambda: None))) for title, add in _OPTION_SETS.items()}
    blocks = [_OPENING.strip()]
    for heading, names in SECTIONS.items():
        blocks.append(f"## {heading}")
        for top_name in names:
            for name, command in with_subcommands(top_name, main.commands[top_name]):
                blocks += _entry(name, command, shared, option_sets)
    in_sets = [line for lines in option_sets.values() for line in lines]
    blocks += ["## Shared options", "\n".join(line for line in shared if line not in in_sets)]
    for title, lines in option_sets.items():
        blocks += [f"### {title.capitalize()}", "\n".join(lines)]
    return "\n\n".join([*blocks, *_filter_keys()]) + "\n"


def _entry(name: str, command: Command, shared: list[str], option_sets: dict[str, list[str]]) -> list[str]:
    """Describes a command and its own options, and names those that it shares."""
    context = click.Context(command)
    arguments = [piece for parameter in command.params for piece in parameter.get_usage_pieces(context)]
    description = re.sub(r"(?<![\w`])(?<!add )--[a-z-]+", r"`\g<0>`", " ".join(command.help.split()))
    if name == "export":
        description += f" KIND is one of {_in_code(BUILT_IN_EXPORTS)}."
    lines, links = _options(command), []
    for title, members in option_sets.items():
        if set(members) <= set(lines):
            lines = [line for line in lines if line not in members]
            links.append(f"[{title}](#{title.replace(' ', '-')})")
    flags = [f"`{re.search(r'--[a-z-]+', line)[0]}`" for line in lines if line in shared]
    if flags or links:
        description += f" Takes {', '.join([*flags, *links])}."
    examples = "\n".join("    " + example.replace("\n", " ") for example in command.examples)
    own_options = "\n".join(line for line in lines if line not in shared)
    return list(filter(None, [f"### {' '.join([name, *arguments])}", description, examples, own_options]))


def _options(command: click.Command) -> list[str]:
    """Returns a list item for each of a command's options."""
    context, lines = click.Context(command), []
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            flags, text = (
                option.get_help_record(context)[0].replace(" / ", "/"),
                option.help,
            )
            if "default" in (extra := option.get_help_extra(context)):
                text += f" By default {extra['default']}."
            lines.append(f"- `{flags}`: {text}")
    return lines


def _filter_keys() -> list[str]:
    lines = {name: f"- {_in_code([name, *key.aliases])}: {key.meaning}" for name, key in GLOSSARY.items()}
    yes_or_no = [lines.pop(name) for name, key in GLOSSARY.items() if key.values == YES_OR_NO]
    column = "- `column.NAME`: A value or range in your table's column, as in `column.meta.rating:800..1200`."
    others = "\n".join([*lines.values(), column])
    return ["## Filter keys", others, "These take `yes` or `no`:", "\n".join(yes_or_no)]


def _in_code(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
