"""Running commands where they can harm nothing."""
