"""Imports the files that users bring."""
