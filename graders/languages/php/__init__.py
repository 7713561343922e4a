"""How PHP is read and judged."""
