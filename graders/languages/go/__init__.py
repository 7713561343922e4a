"""How Go is read and judged."""
