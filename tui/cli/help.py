"""Click's command and group, with examples in their help and a summary that is never cut off."""

import inspect
from collections.abc import Sequence
from typing import Any

import click
from click.shell_completion import CompletionItem

PROGRAM = "codeeval-tui"
_LAST_WORD = f"{__name__}.last_word"


class Command(click.Command):
    """A command whose help ends in examples. The first paragraph of its docstring is its summary."""

    def __init__(self, *arguments: Any, examples: Sequence[str], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.examples = [f"{PROGRAM} {example}" for example in examples]
        self.short_help = inspect.cleandoc(self.help or "").partition("\n\n")[0]

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples" if len(self.examples) > 1 else "Example"):
            for example in self.examples:
                formatter.write(" " * formatter.current_indent + example.replace("\n", " \\\n      ") + "\n")
        if self.epilog:
            formatter.write_paragraph()
            formatter.write_text(self.epilog)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_LAST_WORD] = args[-1] if args else ""
        has_filter = "--where" in args
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            if has_filter and "extra argument" in error.message:
                advice = "Put a filter of several terms in quotes: --where 'lang:go status:failed'"
                raise click.UsageError(f"{error.message}. {advice}", ctx) from error
            raise

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """Also completes a value that starts with a dash, as in `--where -status:`, which Click does not."""
        for option in self.params:
            if (
                isinstance(option, click.Option)
                and not option.is_flag
                and ctx.meta[_LAST_WORD] in option.opts
            ):
                return option.shell_complete(ctx, incomplete)
        return super().shell_complete(ctx, incomplete)


class Group(Command, click.Group):
    """A command with subcommands, which are listed in the order of their definition."""

    command_class = Command

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)
