"""Case files: a freezing test or a site, written in TOML."""

from scratch.data.cases.case_file import Case, example_cases, read_case
from scratch.data.cases.measured import Curve
from scratch.data.cases.setups import Setup
from scratch.data.cases.unfrozen_water import fit_alpha, fit_freezing_curve

__all__ = [
    "Case",
    "Curve",
    "Setup",
    "example_cases",
    "fit_alpha",
    "fit_freezing_curve",
    "read_case",
]
