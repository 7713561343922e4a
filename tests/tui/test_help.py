"""The commands' help, and the page that is made from it."""

import shlex

import click
import pytest

from scripts import command_reference
from store.filter_glossary import GLOSSARY
from store.filter_keys import KEYS
from tui.cli.context import Context
from tui.cli.main import main

COMMANDS = dict(command_reference.with_subcommands("", main))


def parsed_command(words):
    """Parses a command line as a run would, and returns the command that it would call."""
    context = main.make_context("codeeval-tui", list(words), obj=Context(None))
    while words and words[0] in getattr(context.command, "commands", ()):
        name, command, words = context.command.resolve_command(context, words)
        context = command.make_context(name, list(words), parent=context)
    return context.command


def test_help_lists_the_everyday_commands_first(cli):
    listing = cli("--help").stdout.split("Everyday commands:\n")[1]
    assert [line.split()[0] for line in listing.splitlines()[:4]] == ["demo", "import", "grade", "scores"]


def test_every_command_is_listed_with_a_whole_sentence_on_one_line():
    for name, group in COMMANDS.items():
        if isinstance(group, click.Group):
            lines = group.get_help(click.Context(group, terminal_width=78)).splitlines()
            listed = [line.split(maxsplit=1) for line in lines if len(line) <= 80]
            for word, command in group.commands.items():
                assert [word, command.short_help] in listed, name
                assert command.short_help[0].isupper() and command.short_help.endswith(".")


def test_every_example_parses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "functions.jsonl").touch()
    for name, command in COMMANDS.items():
        assert command.examples, name
        for example in command.examples:
            program, *words = shlex.split(example)
            assert (program, words[: len(name.split())]) == ("codeeval-tui", name.split())
            assert parsed_command(words) is command or isinstance(command, click.Group)


def test_an_example_with_an_unknown_option_would_not_parse():
    with pytest.raises(click.NoSuchOption):
        parsed_command(["libraries", "add", "--mising"])


def test_a_commands_help_shows_its_example_within_80_columns(cli):
    for name, command in COMMANDS.items():
        shown = cli(*name.split(), "--help").stdout
        assert max(map(len, shown.splitlines())) <= 80, name
        assert shlex.join(shlex.split(command.examples[0])) in " ".join(shown.replace("\\\n", "").split())


def test_the_glossary_has_every_filter_key():
    assert set(GLOSSARY) == set(KEYS)


def test_the_page_of_commands_is_current():
    advice = "Run `python -m scripts.command_reference`."
    assert command_reference.PAGE.read_text(encoding="utf-8") == command_reference.page(), advice
