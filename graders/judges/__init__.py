"""The ways of judging a program: by compiling it, by its output, or by its own test code."""

from toolchains import on_demand

on_demand.defer_submodules(__name__)
