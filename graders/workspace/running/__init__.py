"""Queues runs, and has the worker that drains them.

Each database has one detached worker, which takes the shortest run first. Its leases last as long as its
lock, so none expires by the clock, and the next worker releases them all. An item leaves the queue in the
transaction that stores its attempt, and a result under an ended lease is dropped. Whoever watches a run
starts a worker if there is none.

The worker's threads take tasks from a backlog, while its main thread reads and stores them in batches. A run
is queued language by language, so that warm compilers stay in use. For a run with many jobs at once the
worker starts further processes, called followers, which lease and store by themselves. If one of those dies,
the worker goes on alone.
"""
