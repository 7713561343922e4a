"""Running jobs on other machines, through Dask. Dask is an extra, so it is imported only where it is used.

One `Dispatcher` thread takes the place of the local threads. It advances every task until that needs a job,
and submits the jobs in batches to the boxes that have the toolchain. A box soon returns what it has done,
which sets the size of its next batch.

Dask's own HTTP port asks for no certificate, so every member closes it. Dask imports from its scratch folder,
so that is in the user's cache and not in `/tmp`.
"""
