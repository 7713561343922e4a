"""How Java is read and judged."""
