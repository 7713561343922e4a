"""How Ruby is read and judged."""
