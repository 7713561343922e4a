"""How Julia is read and judged."""
