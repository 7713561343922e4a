"""How D is read and judged."""
