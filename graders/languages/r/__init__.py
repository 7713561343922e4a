"""How R is read and judged."""
