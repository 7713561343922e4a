"""Merging another database into this one.

As in git, "ours" is the database that is merged into, and "theirs" is the other. In the SQL here, the schema
`main` is ours and `other` is a copy of theirs. The temporary tables `sample_map` and `problem_map` give our
id for each of theirs.
"""

from toolchains import on_demand

on_demand.defer_submodules(__name__)
