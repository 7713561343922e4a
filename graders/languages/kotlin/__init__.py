"""How Kotlin is read and judged."""
