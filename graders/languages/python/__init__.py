"""How Python is read and judged."""
