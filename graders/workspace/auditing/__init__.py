"""Audits the stored problems for `check --deep`, and sums up what it finds."""

from toolchains import on_demand

on_demand.defer_submodules(__name__)
