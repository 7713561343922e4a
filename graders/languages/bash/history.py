"""What Bash gained in which version."""

from graders.languages.history import History, code

HISTORY = History(
    "Bash",
    asks=r"\bbash (?:version )?v?([45](?:\.\d)?)\b",
    brackets=("{}",),  # Parentheses are left out, since the patterns of `case` have only a closing one.
    features=(
        code("4.0", r";;?&|\|&|&>>|\bcoproc\b", "new operators"),
        code("4.2", r"\[\[ (?:! )?-v ", "the test -v"),
        code("5.3", r"\$\{[ |]", "a substitution without a subshell"),
    ),
)
