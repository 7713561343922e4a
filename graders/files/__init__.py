"""Reads and writes the file formats that belong to no benchmark."""
