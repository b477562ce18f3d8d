"""A parallel backtracking search engine: Sudoku batches, N-Queens, ready-made problems and constraint models."""

from . import colouring, cover, paths, queens, sat, sudoku
from ._campaign import Disagreement, audit, campaign
from ._expr import Expr, Var, all_of, any_of
from ._lab import Report, compare
from ._model import Model, Optimum, Solution
from ._native import VERSION as __version__
from ._problem import Estimate, Interval, Problem
from ._search import Settings, Stopped

__all__ = [
    "Disagreement",
    "Estimate",
    "Expr",
    "Interval",
    "Model",
    "Optimum",
    "Problem",
    "Report",
    "Settings",
    "Solution",
    "Stopped",
    "Var",
    "__version__",
    "all_of",
    "any_of",
    "audit",
    "campaign",
    "colouring",
    "compare",
    "cover",
    "paths",
    "queens",
    "sat",
    "sudoku",
]
