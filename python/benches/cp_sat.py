"""Times `minimise` beside CP-SAT, and rewrites results/cp-sat.md: cp_sat.py DATA.

DATA is the folder of public data. Its `models/families.py` states six families of problems to both solvers, and two
more are stated here. It needs Linux, and `pip install ortools`.
"""

import importlib.metadata
import itertools
import random
import runpy
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import backtrail as bt

SECONDS = 10.0
SEEDS = (1, 2, 3)
LARGE = ("job shop 20x15", "project 120")

# States a problem to a solver's wrapper, whose `m` is its model, and returns the objective.
Family = Callable[[Any, random.Random], Any]


class Result(NamedTuple):
    best: int | None
    is_proved: bool
    seconds: float

    def __str__(self) -> str:
        return f"{self.best} | {f'{1000 * self.seconds:.0f} ms' if self.is_proved else 'open'}"


def one_at_a_time(model: Any, tasks: list[tuple[Any, int, Any]]) -> None:
    """Say that no two of the tasks that are present overlap. Each is a start, a duration and a presence."""
    if isinstance(model, bt.Model):
        starts, durations, present = zip(*tasks, strict=True)
        model.disjunctive(starts, durations, present=present)
    else:
        model.add_no_overlap([model.new_optional_fixed_size_interval_var(*task, "") for task in tasks])


def flexible_job_shop(solver: Any, rng: random.Random, jobs: int = 8, steps: int = 5, machines: int = 5) -> Any:
    """Each step of each job runs on one of two or three machines, which differ in speed."""
    horizon = 20 * jobs * steps
    end = solver.int(0, horizon)
    on: list[list[tuple[Any, int, Any]]] = [[] for _ in range(machines)]
    for _ in range(jobs):
        ready = 0
        for _ in range(steps):
            start = solver.int(0, horizon)
            ways = {machine: rng.randint(3, 20) for machine in rng.sample(range(machines), rng.randint(2, 3))}
            chosen = {machine: solver.int(0, 1) for machine in ways}
            solver.add(sum(chosen.values()) == 1)
            solver.add(start >= ready)
            for machine, duration in ways.items():
                on[machine].append((start, duration, chosen[machine]))
            ready = start + sum(duration * chosen[machine] for machine, duration in ways.items())
        solver.add(end >= ready)
    for tasks in on:
        one_at_a_time(solver.m, tasks)
    return end


def packing(solver: Any, rng: random.Random, count: int = 12, strip: int = 15) -> Any:
    """Rectangles go into a strip that is as short as it can be."""
    widths, heights = ([rng.randint(2, 8) for _ in range(count)] for _ in range(2))
    xs, ys = [solver.int(0, strip - width) for width in widths], [solver.int(0, sum(heights)) for _ in heights]
    length = solver.int(0, sum(heights))
    for y, height in zip(ys, heights, strict=True):
        solver.add(length >= y + height)
    if isinstance(solver.m, bt.Model):
        solver.m.diffn(xs, ys, widths, heights)
    else:
        solver.m.add_no_overlap_2d(solver.tasks(xs, widths), solver.tasks(ys, heights))
    return length


def solve(solver: Any, family: Family, seed: int) -> Result:
    objective, started = family(solver, random.Random(seed)), time.perf_counter()
    best, is_proved = solver.minimise(objective, SECONDS)
    return Result(best, is_proved, time.perf_counter() - started)


def table(title: str, last_column: str) -> str:
    columns = ["Problem", "Seed", "Our best", "Proved in", "CP-SAT's best", "Proved in", last_column]
    return f"\n## {title}\n\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}"


def measure(data: Path) -> Iterator[str]:
    shared = runpy.run_path(str(data / "models/families.py"))
    families = shared["FAMILIES"] | {"flexible job shop 8x5": flexible_job_shop, "packing 12": packing}

    def both(name: str, seed: int) -> tuple[Result, Result]:
        ours, theirs = (solve(shared[solver](), families[name], seed) for solver in ("Ours", "CpSat"))
        for one, other in itertools.permutations((ours, theirs)):
            assert not one.is_proved or other.best is None or one.best is not None and one.best <= other.best, name
        return ours, theirs

    yield table(f"Small problems, with {SECONDS:.0f} s for each", "Speed-up")
    ratios = []
    for name, seed in itertools.product([name for name in families if name not in LARGE], SEEDS):
        ours, theirs = both(name, seed)
        ratios.append(theirs.seconds / ours.seconds)
        yield f"| {name} | {seed} | {ours} | {theirs} | {ratios[-1]:.2f}x |"
    yield f"| geometric mean | | | | | | {statistics.geometric_mean(ratios):.2f}x |"

    yield table(f"Large problems, after {SECONDS:.0f} s; less is better", "Ours against CP-SAT's")
    for name, seed in itertools.product(LARGE, SEEDS):
        ours, theirs = both(name, seed)
        excess = f"{ours.best / theirs.best - 1:+.1%}" if ours.best and theirs.best else "not measured"
        yield f"| {name} | {seed} | {ours} | {theirs} | {excess} |"


def main() -> None:
    version = importlib.metadata.version("ortools")
    page = [
        "# Results: Optimising from Python",
        "",
        "Written by `python python/benches/cp_sat.py DATA`. Each solver has one thread, no advice on how to search, and",
        f"one run. A search that stays open counts with its whole time. OR-Tools is version {version}.",
        subprocess.check_output(["benches/stamp"], text=True).strip(),
    ]
    for line in measure(Path(sys.argv[1])):
        print(line, file=sys.stderr)
        page.append(line)
    Path("results/cp-sat.md").write_text("\n".join(page) + "\n")


if __name__ == "__main__":
    main()
