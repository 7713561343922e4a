"""Reads and writes the file formats that belong to no benchmark."""

from toolchains import on_demand

on_demand.defer_submodules(__name__)
