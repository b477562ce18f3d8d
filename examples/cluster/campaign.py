#!/usr/bin/env python3
"""Counts N-Queens as a campaign on Dask workers: on this machine, or on a Slurm cluster.

    examples/cluster/campaign.py 20 q20
    examples/cluster/campaign.py 28 q28 --slurm-jobs 100 --cores 16 --queue batch

It needs `pip install '.[dask]'`. If it is stopped, the same command goes on. Meanwhile, try `backtrail status FOLDER`.
"""

import argparse
import os
import signal
from pathlib import Path
from typing import Any

import backtrail as bt
from dask_jobqueue.slurm import SLURMCluster
from distributed import Client, LocalCluster, SpecCluster


def arguments() -> argparse.Namespace:
    """Read the command line."""
    parser = argparse.ArgumentParser(description="Count N-Queens as a campaign.")
    parser.add_argument("n", type=int, help="the size of the board")
    parser.add_argument("folder", type=Path, help="where the checkpoints go")
    parser.add_argument("--twin", action="store_true", help="make the second count, which checks the first")
    parser.add_argument("--cores", type=int, default=os.cpu_count(), help="the cores of this machine, or of each job")
    parser.add_argument("--slurm-jobs", type=int, help="keep so many Slurm jobs running")
    parser.add_argument("--queue", help="the Slurm partition")
    parser.add_argument("--walltime", default="04:00:00", help="the time limit of each job")
    return parser.parse_args()


def start_cluster(given: argparse.Namespace) -> SpecCluster:
    """Start workers, each of which counts on all its cores from one process."""
    if given.slurm_jobs is None:
        return LocalCluster(n_workers=1, threads_per_worker=given.cores, host="127.0.0.1", dashboard_address=None)
    cluster = SLURMCluster(
        cores=given.cores,
        processes=1,
        memory=f"{500 + 100 * given.cores}MB",
        queue=given.queue,
        walltime=given.walltime,
        log_directory=str(given.folder / "logs"),
        scheduler_options={"dashboard_address": None},
    )
    # This also replaces the jobs that have ended or were pre-empted.
    cluster.adapt(minimum_jobs=given.slurm_jobs, maximum_jobs=given.slurm_jobs)
    return cluster


def main() -> None:
    """Run the campaign, and print the count up to rotation and reflection. `backtrail merge` also gives the total."""
    # Importing dask_jobqueue makes Ctrl-C exit with 0, as if the count had finished.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    given = arguments()
    method: Any = "colours-twin" if given.twin else "colours"
    problem = bt.queens.problem(given.n, unique=True, method=method)
    with start_cluster(given) as cluster, Client(cluster) as client:
        print(bt.campaign(problem, given.folder / method, executor=client))


if __name__ == "__main__":
    main()
