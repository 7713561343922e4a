"""What a user does with a database: importing, runs, generating, building, analysis and exporting."""

from toolchains import on_demand

on_demand.defer_submodules(__name__)
