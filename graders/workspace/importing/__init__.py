"""Imports the files that users bring."""

from toolchains import on_demand

on_demand.defer_submodules(__name__)
