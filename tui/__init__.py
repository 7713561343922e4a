"""The two front ends: the Textual app and the headless commands."""
