"""How Lua is read and judged."""
