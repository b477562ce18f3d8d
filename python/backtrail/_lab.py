"""Comparing heuristics."""

import html
import itertools
import json
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, Literal

from . import _native
from ._data import listed, names, whole
from ._model import Model
from ._problem import Problem

Case = Problem[Any] | Model


class Report(list[dict[str, Any]]):
    """A dict for each run, ready for `pandas.DataFrame(report)`. It prints as a table, and a notebook shows its plots."""

    table: str
    """The summary, as the command prints it."""
    html: str
    """A whole page with the summary and the plots."""

    def __str__(self) -> str:
        return self.table

    def _repr_html_(self) -> str:
        return f'<iframe sandbox="allow-scripts" style="width:100%;height:40em;border:0" srcdoc="{html.escape(self.html)}"></iframe>'


def _row(line: str) -> dict[str, Any]:
    row: dict[str, Any] = json.loads(line)
    del row["run"]
    # `int` alone refuses very long numbers.
    return row | {
        key: int(Decimal(row[key])) for key in ("seed", "answer", "nodes", "backtracks") if row[key] is not None
    }


def compare(
    problems: Case | Iterable[Case] | Mapping[Any, Case],
    *,
    order: str | Iterable[str] | None = None,
    values: str | Iterable[str] | None = None,
    restarts: str | Iterable[str] | None = None,
    learn: str | Iterable[str] | None = None,
    cache: str | Iterable[str] | None = None,
    goal: Literal["first", "any", "all", "count"] = "first",
    seeds: Iterable[int] = (0,),
    repeats: int = 3,
    timeout: float = 10,
    node_limit: int | None = None,
) -> Report:
    """Run every combination of the listed heuristics on each problem, on one thread, and report each run.

    `timeout` and `node_limit` are for one run. With no lists, a few orders are compared. The keys of a dict of problems
    are their names. `restarts` also takes "none".
    """
    if not isinstance(problems, Mapping):
        problems = dict(
            enumerate([problems] if isinstance(problems, Problem | Model) else listed("problems", problems))
        )
    cases = {str(name): case.problem() if isinstance(case, Model) else case for name, case in problems.items()}
    if not cases or not all(isinstance(case, Problem) for case in cases.values()):
        raise ValueError("compare needs models or problems, such as `queens.problem(8)`")
    seeds = listed("seeds", seeds)
    if len(cases) < len(problems) or not seeds:
        raise ValueError("compare needs a different name for each problem, and at least one seed")
    given = {"order": order, "values": values, "restarts": restarts, "learn": learn, "cache": cache}
    lists = {key: words for key, value in given.items() if (words := names(key, value))} or {
        "order": ["static", "mrv", "dom-wdeg"]
    }
    strategies = []
    for combination in itertools.product(*lists.values()):
        chosen = dict(zip(lists, combination, strict=True))
        name = "/".join(f"{key}-{word}" if key in ("learn", "cache") else word for key, word in chosen.items())
        strategies.append((name, {key: word for key, word in chosen.items() if (key, word) != ("restarts", "none")}))
    plan = {
        "goal": str(goal),
        "seeds": [whole("a seed", seed) for seed in seeds],
        "repeats": whole("repeats", repeats, 1, 100_000),
        "timeout": timeout,
        "node_limit": None if node_limit is None else whole("node_limit", node_limit),
    }
    rows, table, page, disagreements = _native.compare(
        [(name, case._size, case._native) for name, case in cases.items()], strategies, plan
    )
    if disagreements:
        raise RuntimeError(
            f"the strategies disagree, which is a bug in backtrail or in a predicate: {disagreements[0]}"
        )
    report = Report(map(_row, rows.splitlines()))
    report.table, report.html = table, page
    return report
