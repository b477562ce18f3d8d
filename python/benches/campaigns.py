"""Times campaigns and the subcommands that read a folder, and rewrites results/campaigns.md: campaigns.py BACKTRAIL.

It needs Linux, GNU time, and the package with its extra `dask`.
"""

import contextlib
import json
import random
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import Any

import backtrail as bt
import distributed

dask: Any = distributed

UNITS = 1 << 20
TASK_SECONDS = 120
RECORD = {
    "machine": {"host": "node", "cpu": "a CPU", "version": bt.__version__},
    "isa": "avx2",
    "cores": 1,
    "seconds": TASK_SECONDS,
    "finished_units": 0,
    "units": [],
    "in_campaign": True,
    "question": [],
}


def table(title: str, *columns: str) -> str:
    return f"\n## {title}\n\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}"


def leb128(*numbers: int) -> bytes:
    encoded = bytearray()
    for number in numbers:
        while number >= 128:
            encoded.append(number % 128 + 128)
            number //= 128
        encoded.append(number)
    return bytes(encoded)


def made_up_folder(command: str, folder: Path, shards: int, units: int, share: float) -> None:
    """Write checkpoints of 24-Queens with made-up subtotals for a `share` of the units, and a record for every 13."""
    real = folder.with_suffix(".real")
    subprocess.run([command, "queens", "24", "--unit", "0", "--checkpoint", real], check=True, capture_output=True)
    head = real.read_bytes().split(b"shard: ")[0]
    keys = dict(line.split(": ") for line in head.decode().splitlines()[2:])
    pieces = json.loads(real.with_name(f".{real.name}.runs").read_text().splitlines()[1])["pieces"]
    folder.mkdir()
    for index in range(shards):
        own = range(index, int(units * share), shards)
        subtotals = b"".join(leb128(unit, random.getrandbits(42)) for unit in own)
        content = head + f"shard: {index}/{shards}\n\n".encode() + leb128(0, 1, 1, 1, units, len(own), 0) + subtotals
        (folder / str(index)).write_bytes(content + zlib.crc32(content).to_bytes(4, "little"))
        records = (
            RECORD
            | keys
            | {
                "shard": f"{index}/{shards}",
                "ended": time.time() - number,
                "units": [[unit, unit]],
                "id": number,
                "pieces": pieces,
            }
            for number, unit in enumerate(own[::13])
        )
        (folder / f".{index}.runs").write_text("\n".join(["backtrail runs 1", *map(json.dumps, records), ""]))


def local_workers() -> Any:
    return dask.Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)


def against_the_command(command: str, folder: Path) -> Iterator[str]:
    yield table(
        "Two Dask workers that are already up, and the command on two threads, in turns",
        "Count",
        "The command",
        "A campaign",
        "Difference",
    )
    with local_workers() as client:
        for number, size in enumerate((21, 21, 22)):
            started = time.perf_counter()
            count = int(subprocess.check_output([command, "queens", str(size), "-j2", "-q"]))
            between = time.perf_counter()
            assert bt.campaign(bt.queens.problem(size), folder / f"race{number}", client, quiet=True) == count
            theirs, ours = between - started, time.perf_counter() - between
            yield f"| `queens {size}`: {count} | {theirs:.1f} s | {ours:.1f} s | {ours / theirs - 1:+.1%} |"


class AtOnce(Executor):
    """Does each task as it is submitted, and notes the time that is not the driver's."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        future: Future[Any] = Future()
        started = time.perf_counter()
        future.set_result(function(*arguments))
        self.seconds += time.perf_counter() - started
        return future


def driver(command: str, folder: Path) -> Iterator[str]:
    yield table(
        "The driver, with tasks of one piece, on checkpoints of 24-Queens that are nine tenths full",
        "Executor",
        "Tasks",
        "Time for each",
        f"Workers that it could serve, at {TASK_SECONDS} s a task",
    )

    def row(name: str, executor: Any, workers: int | None, clock: Callable[[], float]) -> str:
        own = folder / name
        made_up_folder(command, own, 64, UNITS, 0.9)

        def records() -> int:
            return sum(file.read_bytes().count(b"\n") for file in own.glob(".*.runs"))

        before, started = records(), clock()
        with contextlib.suppress(bt.Stopped):
            bt.campaign(bt.queens.problem(24), own, executor, workers=workers, task_seconds=1e-6, timeout=15)
        seconds, tasks = clock() - started, records() - before
        return f"| {name} | {tasks} | {1e3 * seconds / tasks:.2f} ms | {TASK_SECONDS * tasks / seconds:,.0f} |"

    for workers in (1, 100):
        at_once = AtOnce()
        name = f"one that answers at once, {2 * workers} tasks at a time; wall time"
        yield row(name, at_once, workers, lambda: time.perf_counter() - at_once.seconds)  # noqa: B023
    with local_workers() as client:
        yield row("Dask; CPU time, with its client and scheduler", client, 100, time.process_time)


def reading(command: str, folder: Path) -> Iterator[str]:
    yield table("Reading a folder that is in the page cache", "Subcommand", "Files", "Units", "Time", "Peak memory")
    for files, units in ((1000, UNITS // 10), (10_000, UNITS)):
        made_up_folder(command, folder / str(files), files, units, 1)
        for subcommand in ("merge", "status"):
            timed = ["/usr/bin/time", "-f", "%e %M", command, subcommand, str(folder / str(files))]
            runs = (subprocess.run(timed, check=True, capture_output=True, text=True) for _ in range(3))
            seconds, kib = min(tuple(map(float, run.stderr.splitlines()[-1].split())) for run in runs)
            yield f"| `{subcommand}` | {files:,} | {units:,} | {seconds:.2f} s | {kib / 1024:.0f} MiB |"


def main() -> None:
    page = [
        "# Results: Campaigns",
        "",
        "Written by `python python/benches/campaigns.py target/release/backtrail`; see",
        f"[the method](../docs/performance.md#method). Dask is version {dask.__version__}.",
        subprocess.check_output(["benches/stamp"], text=True).strip(),
    ]
    # A temporary folder may be in memory, where saving would cost nothing.
    with tempfile.TemporaryDirectory(dir="target") as folder:
        for section in (reading, driver, against_the_command):
            for line in section(sys.argv[1], Path(folder)):
                print(line, file=sys.stderr)
                page.append(line)
    Path("results/campaigns.md").write_text("\n".join(page) + "\n")


if __name__ == "__main__":
    main()
