"""Asks a model for replies. It holds the client, the prompt templates, and the requests and responses."""

from toolchains import on_demand

on_demand.defer_submodules(__name__)
