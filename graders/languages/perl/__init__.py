"""How Perl is read and judged."""
