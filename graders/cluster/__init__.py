"""Runs jobs on other machines, called boxes, through Dask.

Dask is an optional dependency, so it is imported only where it is used.

One `Dispatcher` thread takes the place of the local threads. It advances every task until the task needs a
job, and submits the jobs in batches to the boxes that have the toolchain. After a short time a box returns
the outcomes that it has so far, and their number sets the size of the next batch.

Dask's own HTTP port asks for no certificate, so every member closes it. Dask imports modules from its scratch
folder, so that folder is in the user's cache and not in `/tmp`.
"""
