"""Holds the benchmarks, each in its own folder. `benchmark` has their Protocol, and `registry` lists them."""
