"""How Racket is read and judged."""
