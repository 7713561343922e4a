"""How Prolog is read and judged."""
