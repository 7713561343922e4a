"""Writes the exports: tables of samples, reports, figures and training data."""

from toolchains import on_demand

on_demand.defer_submodules(__name__)
