"""A parallel backtracking search engine: Sudoku batches, N-Queens, ready-made problems and constraint models."""

from . import colouring, cover, paths, queens, sat, sudoku
from ._campaign import Disagreement, audit, campaign
from ._expr import Expr, Var, all_of, any_of
from ._lab import Report, Tuning, compare, tune
from ._lists import (
    all_different,
    all_different_except,
    bin_packing,
    circuit,
    cumulative,
    diffn,
    disjunctive,
    global_cardinality,
    inverse,
    lex_le,
    lex_lt,
    regular,
    subcircuit,
    table,
    value_precede,
)
from ._model import Model
from ._native import VERSION as __version__
from ._problem import Estimate, Interval, Problem
from ._search import Settings, Stopped
from ._solution import Optimum, Solution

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
    "Tuning",
    "Var",
    "__version__",
    "all_different",
    "all_different_except",
    "all_of",
    "any_of",
    "audit",
    "bin_packing",
    "campaign",
    "circuit",
    "colouring",
    "compare",
    "cover",
    "cumulative",
    "diffn",
    "disjunctive",
    "global_cardinality",
    "inverse",
    "lex_le",
    "lex_lt",
    "paths",
    "queens",
    "regular",
    "sat",
    "subcircuit",
    "sudoku",
    "table",
    "tune",
    "value_precede",
]
