"""Holds the benchmarks, each in its own folder. `benchmark` has their Protocol, and `registry` lists them."""

from toolchains import on_demand

on_demand.defer_submodules(__name__)
