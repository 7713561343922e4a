"""How TypeScript is read and judged."""
