"""Finding the code in a reply, and its language."""
