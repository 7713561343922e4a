"""How Rust is read and judged."""
