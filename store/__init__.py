"""The SQLite database: tables, migrations, the queue, filters and queries.

Writers begin with `BEGIN IMMEDIATE`. The journal is WAL, except on network file systems, where that is
unsafe.

Each sample belongs to one source: an imported file, a recording, or what was generated for a model. Only that
source supersedes or revives it. A sample's row holds its verdict, and its texts are in another table.

Triggers keep tallies of how many samples are alike in model, group, status, cause and so on, and of each
problem's samples and passes. Scores, causes and most filters read those in place of the samples.

A migration that rebuilds a table must drop the public views on it, and make them again.
"""

from toolchains import on_demand

on_demand.defer_submodules(__name__)
