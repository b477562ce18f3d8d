"""The runs of a comparison, and what they show."""

import html
import json
import os
import warnings
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from .. import _native

Measure = Literal["time", "nodes", "value", "integral", "time-to-best", "score"]

_UNLISTED_KEYS = ("run", "goal", "time_limit", "node_limit", "whole_process")
_PAIR_KEYS = ("strategy", "against", "wins", "losses", "ties", "ratio", "p", "corrected_p")


def _row(line: str) -> dict[str, Any]:
    row = {key: value for key, value in json.loads(line).items() if key not in _UNLISTED_KEYS}
    # `int` alone refuses very long numbers.
    return row | {
        key: int(Decimal(row[key])) for key in ("seed", "answer", "nodes", "backtracks") if row[key] is not None
    }


class Report(list[dict[str, Any]]):
    """A dict for each run, ready for `pandas.DataFrame(report)`. It prints as a table, and a notebook shows its plots."""

    _rows: str
    _rank_by: Measure

    @classmethod
    def _of(cls, rows: str, rank_by: Measure) -> "Report":
        analysis, left_out = _native.analyse(rows, str(rank_by))
        if left_out:
            warnings.warn(f"left out {left_out} runs that were made again, or with other limits", stacklevel=3)
        if disagreements := analysis.disagreements():
            raise RuntimeError(f"the strategies disagree, which is a bug in one or in a predicate: {disagreements[0]}")
        rows = analysis.rows()
        report = cls(map(_row, rows.splitlines()))
        report._rows, report._rank_by = rows, rank_by
        return report

    @classmethod
    def load(cls, path: str | os.PathLike[str], rank_by: Measure = "time") -> "Report":
        """Read the runs that `save` wrote, or the command's `--json` or `--resume`."""
        return cls._of(Path(path).read_text(encoding="utf-8-sig"), rank_by)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the runs as JSON Lines, for `load` or `backtrail compare --from`."""
        Path(path).write_text(self._rows, encoding="utf-8")

    def _analysis(self) -> _native.Analysis:
        # It is not kept, since it could not be pickled.
        return _native.analyse(self._rows, str(self._rank_by))[0]

    def ranked_by(self, measure: Measure) -> "Report":
        """Return the same runs, ranked by another measure."""
        return self._of(self._rows, measure)

    @property
    def table(self) -> str:
        """The summary, as the command prints it."""
        return self.tables("summary")

    @property
    def html(self) -> str:
        """A whole page with all the tables and the plots."""
        return self._analysis().page()

    @property
    def pairs(self) -> list[dict[str, Any]]:
        """A dict for each pair of strategies, the better one first, with its wins, losses, ratio and p-values."""
        return [dict(zip(_PAIR_KEYS, pair, strict=True)) for pair in self._analysis().pairs()]

    def tables(self, kind: str, *more: str) -> str:
        """Return some of the tables "summary", "families", "portfolio", "pairs" and "instances", as text."""
        return self._analysis().tables([str(own) for own in (kind, *more)])

    def plot(self, kind: str | None = None) -> str:
        """Return a plot as SVG, such as "cactus", "profile" or "progress"."""
        image = self._analysis().plot(None if kind is None else str(kind))
        if image is None:
            raise ValueError(f"these runs lack what the {kind} plot shows; choose another")
        return image

    def __str__(self) -> str:
        return self.table

    def _repr_html_(self) -> str:
        return f'<iframe sandbox="allow-scripts" style="width:100%;height:40em;border:0" srcdoc="{html.escape(self.html)}"></iframe>'
