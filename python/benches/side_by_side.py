"""Times the package beside the command and other packages, and rewrites results/python.md: side_by_side.py BACKTRAIL.

It needs Linux, and `pip install python-constraint2 ortools lib-sudoku py-sudoku dokusan sudokum`.
"""

import contextlib
import io
import itertools
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import backtrail as bt
import constraint
import lib_sudoku
import numpy as np
import sudoku as py_sudoku
import sudokum
from dokusan import boards, solvers
from ortools.sat.python import cp_model

MILLION = 1_000_000
PEER_LIMIT = 15.0
MAGIC_LINES = [
    *(range(start, start + 4) for start in range(0, 16, 4)),
    *(range(start, 16, 4) for start in range(4)),
    range(0, 16, 5),
    range(3, 13, 3),
]
PEAK_MEMORY = """
import re, sys, backtrail as bt, numpy as np
kib = lambda name: int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
cells = np.load(sys.argv[1])
before = kib("VmRSS")
result = bt.sudoku.solve(cells)
print((kib("VmHWM") - before) / 1024 - (result.solutions.nbytes + result.status.nbytes) / 2**20)
"""


def race(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Return each job's fastest time. They take turns, so that all see the same machine."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for place, job in enumerate(jobs):
            started = time.perf_counter()
            kept = job()
            best[place] = min(best[place], time.perf_counter() - started)
            del kept
    return best


def time_within_limit(job: Callable[[], object]) -> float | None:
    """Return the time of one run, or None if it was ended at the limit."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=lambda: sender.send(race(job, rounds=1)[0]))
    child.start()
    sender.close()
    seconds = receiver.recv() if receiver.poll(PEER_LIMIT) else None
    child.kill()
    return seconds


def table(title: str, *columns: str) -> str:
    return f"\n## {title}\n\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}"


def batches(command: str, folder: Path) -> Iterator[str]:
    cells = np.tile(bt.sudoku.generate(MILLION // 10, as_array=True).puzzles, (10, 1))
    lines = [row.tobytes().decode() for row in cells + ord("0")]
    (folder / "puzzles.txt").write_text("\n".join(lines) + "\n")
    np.save(folder / "puzzles.npy", cells)
    yield table(
        "A million minimal puzzles", "Threads", "The command", "A `uint8` array", "Ratio", "A list of strings", "Ratio"
    )
    for threads in (1, 2):
        words = [command, "sudoku", "solve", str(folder / "puzzles.txt"), "-q", f"-j{threads}"]
        run = partial(subprocess.run, words, stdout=subprocess.DEVNULL, check=True)
        theirs, array, strings = race(
            run, *(partial(bt.sudoku.solve, form, threads=threads) for form in (cells, lines))
        )
        yield f"| {threads} | {theirs:.3f} s | {array:.3f} s | {array / theirs:.2f}x | {strings:.3f} s | {strings / theirs:.2f}x |"
    extra = float(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, folder / "puzzles.npy"]))
    yield f"\nBeyond its input and its result, solving the array takes {extra:.0f} MiB at the peak."


def single_puzzles() -> Iterator[str]:
    texts, solutions = bt.sudoku.generate(50, clues=36, difficulty="easy")
    flat = [[int(cell) for cell in text.replace(".", "0")] for text in texts]
    nested = [[cells[start : start + 9] for start in range(0, 81, 9)] for cells in flat]
    assert [bt.sudoku.solve(text).solutions for text in texts] == solutions
    assert ["".join(map(str, lib_sudoku.solve(bytearray(cells)))) for cells in flat] == solutions
    peers: dict[str, Callable[[], object]] = {
        "lib-sudoku, in Rust": lambda: [lib_sudoku.solve(bytearray(cells)) for cells in flat],
        "py-sudoku": lambda: [py_sudoku.Sudoku(3, 3, board=rows).solve() for rows in nested],
        "sudokum": lambda: [sudokum.solve(rows) for rows in nested],
        "dokusan": lambda: [
            solvers.backtrack(boards.Sudoku.from_list(rows, box_size=boards.BoxSize(3, 3))) for rows in nested
        ],
    }
    yield table("One easy puzzle a call; only we prove it unique", "Against", "Our time", "Its time", "Speed-up")
    for name, peer in peers.items():
        with contextlib.redirect_stdout(io.StringIO()):
            times = race(lambda: [bt.sudoku.solve(text) for text in texts], peer, rounds=50 if "Rust" in name else 3)
        ours, theirs = (1e6 * seconds / len(texts) for seconds in times)
        yield f"| {name} | {ours:.1f} µs | {theirs:.1f} µs | {theirs / ours:.2f}x |"


def state(
    name: str,
    new_var: Callable[[int, int], Any],
    all_different: Callable[[list[Any]], object],
    add: Callable[[Any], object],
) -> list[Any]:
    """State a problem to us or to CP-SAT, and return its variables."""
    if name == "10-Queens":
        columns = [new_var(0, 9) for _ in range(10)]
        for slope in (-1, 0, 1):
            all_different([column + slope * row for row, column in enumerate(columns)])
        return columns
    cells = [new_var(1, 16) for _ in range(16)]
    all_different(cells)
    for line in MAGIC_LINES:
        add(sum(cells[cell] for cell in line) == 34)
    return cells


def with_backtrail(name: str) -> list[Any]:
    m = bt.Model()
    variables = state(name, m.int, m.all_different, m.add)
    return [solution[variables] for solution in m.solutions()]


def with_cp_sat(name: str) -> list[Any]:
    model, solver, found = cp_model.CpModel(), cp_model.CpSolver(), []
    variables = state(name, lambda least, most: model.new_int_var(least, most, ""), model.add_all_different, model.add)

    class Collector(cp_model.CpSolverSolutionCallback):  # type: ignore[misc,unused-ignore]
        def on_solution_callback(self) -> None:
            found.append([self.value(variable) for variable in variables])

    solver.parameters.enumerate_all_solutions, solver.parameters.num_workers = True, 1
    solver.solve(model, Collector())
    return found


def with_python_constraint(name: str) -> list[Any]:
    problem = constraint.Problem()
    if name == "10-Queens":
        problem.addVariables(range(10), range(10))
        for other, row in itertools.combinations(range(10), 2):
            problem.addConstraint(lambda a, b, gap=row - other: a != b and abs(a - b) != gap, (row, other))
    else:
        problem.addVariables(range(16), range(1, 17))
        problem.addConstraint(constraint.AllDifferentConstraint())
        for line in MAGIC_LINES:
            problem.addConstraint(constraint.ExactSumConstraint(34), list(line))
    return list(problem.getSolutions())


def models() -> Iterator[str]:
    yield table(
        "All solutions as models, on one thread; the others run once",
        "Problem",
        "Our time",
        "Against",
        "Its time",
        "Speed-up",
    )
    for name, count in (("10-Queens", 724), ("4x4 magic squares", 7040)):

        def check(solve: Callable[[str], list[Any]], name: str = name, count: int = count) -> None:
            assert len(solve(name)) == count

        for peer, solve in (("python-constraint2", with_python_constraint), ("OR-Tools CP-SAT", with_cp_sat)):
            [ours], theirs = race(partial(check, with_backtrail)), time_within_limit(partial(check, solve))
            over, seconds = ("over ", PEER_LIMIT) if theirs is None else ("", theirs)
            yield f"| {name} | {ours:.4f} s | {peer} | {over}{seconds:.2f} s | {over}{seconds / ours:.0f}x |"


def interruptions() -> Iterator[str]:
    cells = np.tile(bt.sudoku.generate(100, as_array=True).puzzles, (30_000, 1))
    searches: dict[str, Callable[[], object]] = {
        "counting 24-Queens": lambda: bt.queens.count(24),
        "solving an array": lambda: bt.sudoku.solve(cells),
        "counting an empty Sudoku": lambda: bt.sudoku.count("." * 81),
    }
    yield table("From Ctrl-C to `KeyboardInterrupt`", "While", "Time")
    for name, search in searches.items():
        due = time.perf_counter() + 0.3
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        with contextlib.suppress(KeyboardInterrupt):
            search()
        yield f"| {name} | {1000 * (time.perf_counter() - due):.0f} ms |"


def main() -> None:
    page = [
        "# Results: Python",
        "",
        "Written by `python python/benches/side_by_side.py target/release/backtrail`; see",
        f"[the method](../docs/performance.md#method). Python is version {sys.version.split()[0]}.",
        subprocess.check_output(["benches/stamp"], text=True).strip(),
    ]
    with tempfile.TemporaryDirectory() as folder:
        for section in (batches(sys.argv[1], Path(folder)), single_puzzles(), interruptions(), models()):
            for line in section:
                print(line, file=sys.stderr)
                page.append(line)
    Path("results/python.md").write_text("\n".join(page) + "\n")


if __name__ == "__main__":
    main()
