"""How Bash is read and judged."""
