"""Comparing and tuning heuristics."""

from .comparing import compare
from .report import Report
from .tuning import Tuning, tune

__all__ = ["Report", "Tuning", "compare", "tune"]
