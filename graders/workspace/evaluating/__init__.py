"""Reads and carries out run files, each of which says how to repeat a whole evaluation."""
