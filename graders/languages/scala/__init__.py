"""How Scala is read and judged."""
