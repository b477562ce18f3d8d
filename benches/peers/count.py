"""Other ways to count, for the side-by-side benchmark: count.py NAME ARGUMENT.

Prints the count, and then the seconds that it took, without starting Python, importing or compiling.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

Counter = Callable[[], int]


def sweep_dominoes(argument: str) -> Counter:
    """A state has a bit for each of the next cells that is covered already."""
    side = int(argument)

    def count() -> int:
        states = {0: 1}
        for cell in range(side * side):
            has_right, has_below = (cell + 1) % side != 0, cell + side < side * side
            heirs: defaultdict[int, int] = defaultdict(int)
            for state, ways in states.items():
                if state & 1:
                    heirs[state >> 1] += ways
                    continue
                if has_right and not state & 2:
                    heirs[state >> 1 | 1] += ways
                if has_below:
                    heirs[state >> 1 | 1 << side - 1] += ways
            states = heirs
        return states[0]

    return count


def sweep_colourings(argument: str) -> Counter:
    """A state has the colours of the last `side` cells, where 0 is none."""
    side = int(argument)

    def count() -> int:
        states = {(0,) * side: 1}
        for cell in range(side * side):
            heirs: defaultdict[tuple[int, ...], int] = defaultdict(int)
            for state, ways in states.items():
                above, left = state[0], state[-1] if cell % side else 0
                for colour in (1, 2, 3):
                    if colour not in (above, left):
                        heirs[(*state[1:], colour)] += ways
            states = heirs
        return sum(states.values())

    return count


def graphillion(side: int, wants_cycles: bool) -> Counter:
    """It is given the edges row by row, which is its best order."""
    from graphillion import GraphSet

    cells = side * side
    edges = [(cell, cell + 1) for cell in range(1, cells) if cell % side]
    edges += [(cell, cell + side) for cell in range(1, cells - side + 1)]
    GraphSet.set_universe(sorted(edges), traversal="as-is")
    if wants_cycles:
        return lambda: int(GraphSet.cycles(is_hamilton=True).len())
    return lambda: int(GraphSet.paths(1, cells).len())


def ganak(path: str) -> Counter:
    import pyganak

    counter, clause = pyganak.Counter(), []
    for line in Path(path).read_text().splitlines():
        if line.startswith("p"):
            counter.new_vars(int(line.split()[2]))
        elif not line.startswith("c"):
            for literal in map(int, line.split()):
                if literal:
                    clause.append(literal)
                else:
                    counter.add_clause(clause)
                    clause = []
    return lambda: int(counter.count())


def xcover(path: str) -> Counter:
    from xcover import covers

    items, *lines = Path(path).read_text().splitlines()
    primary, secondary = (names.split() for names in items.split("|"))
    options = [line.split() for line in lines]
    # The first call compiles it.
    list(covers([["a", "x:1"]], primary=["a"], secondary=["x"], colored=True))
    return lambda: sum(1 for _ in covers(options, primary=primary, secondary=secondary, colored=True))


PEERS: dict[str, Callable[[str], Counter]] = {
    "sweep-dominoes": sweep_dominoes,
    "sweep-colourings": sweep_colourings,
    "graphillion-paths": lambda side: graphillion(int(side), wants_cycles=False),
    "graphillion-cycles": lambda side: graphillion(int(side), wants_cycles=True),
    "ganak": ganak,
    "xcover": xcover,
}


def main() -> None:
    count = PEERS[sys.argv[1]](sys.argv[2])
    started = time.perf_counter()
    print(count())
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
