"""Starts a cluster under Slurm, with the certificates of `codeeval-tui cluster init /home/me/tls`.

`--preload graders.cluster.box` makes any Dask worker a box. This has run once with dask-jobqueue's local job
class in place of `SLURMCluster`, without the lines on the scratch folder and the dashboard, and never under
Slurm itself.
"""

import dask
from dask_jobqueue import SLURMCluster
from distributed import Security

files = {
    f"tls_{role}_{part}": f"/home/me/tls/{part}.pem"
    for role in ("client", "scheduler", "worker")
    for part in ("cert", "key")
}
dask.config.set({"temporary-directory": "/home/me/.cache/dask"})
cluster = SLURMCluster(
    cores=32,
    processes=1,
    memory="64GB",
    nanny=False,
    local_directory="/home/me/.cache/dask",
    death_timeout=900,
    protocol="tls://",
    security=Security(require_encryption=True, tls_ca_file="/home/me/tls/ca.pem", **files),
    scheduler_options={"dashboard_address": "127.0.0.1:0"},
    worker_extra_args=["--preload", "graders.cluster.box", "--dashboard-address", "127.0.0.1:0"],
)
# Other users could otherwise read the dashboard.
cluster.loop.add_callback(cluster.scheduler.http_server.stop)
cluster.scale(jobs=4)
input(f"{cluster.scheduler_address} serves until you press Enter")
