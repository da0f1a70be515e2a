"""Both papers' studies with less effort, each computed once for all tests."""

from functools import cache

from scratch.studies.heave import reproduce_heave
from scratch.studies.strength import QUICK, reproduce_strength


@cache
def quick_heave_results():
    return reproduce_heave(n_runs=64, n_starts=1)


@cache
def quick_strength_results():
    return reproduce_strength(effort=QUICK)
