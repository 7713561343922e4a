"""How CoffeeScript is read and judged."""
