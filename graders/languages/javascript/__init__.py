"""How JavaScript is read and judged."""
