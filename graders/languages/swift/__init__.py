"""How Swift is read and judged."""
