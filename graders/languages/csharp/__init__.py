"""How C# is read and judged."""
