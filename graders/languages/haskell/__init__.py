"""How Haskell is read and judged."""
