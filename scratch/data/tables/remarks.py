"""What can mislead in a table: lost rows, hidden groups, and inputs that repeat each other."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from scratch.data.tables.cells import first_few, listed, quoted
from scratch.data.tables.outliers import Doubt
from scratch.learn.scaling import correlation_matrix
from scratch.numerics.arrays import Array

COLLINEAR_R2 = 0.9  # A variance inflation factor of 10, the usual warning level.
SUSPICIOUS_R = 0.95
IN_STEP_R = 0.999


@dataclass(frozen=True)
class Remarks:
    """What a reader of the results should know about the table."""

    unused: dict[str, str] = field(default_factory=dict)  # column -> why it is not an input
    collinear: dict[str, float] = field(default_factory=dict)  # input -> R² on the other inputs
    suspicious: dict[str, float] = field(default_factory=dict)  # input -> r with the target
    likely_groups: list[str] = field(default_factory=list)
    doubtful: list[Doubt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # rows left out, blanks filled, text inputs

    def doubts(self) -> list[str]:
        """The doubtful values, and what to do about them."""
        said = [
            f"Doubtful: line {doubt.line}, column {quoted(doubt.column)}: {doubt.value:.12g} "
            f"{doubt.reason}."
            for doubt in self.doubtful[:10]
        ]
        if lines := " ".join(dict.fromkeys(str(doubt.line) for doubt in self.doubtful)):
            more = f"{len(self.doubtful) - 10} more are doubtful. " * (len(self.doubtful) > 10)
            said.append(
                f"{more}Nothing was changed or dropped. Correct the table, or add --exclude-lines "
                f"{lines}; for a value that is right, add --keep-lines and its line."
            )
        return said

    def sentences(self) -> list[str]:
        said = []
        for reason in dict.fromkeys(self.unused.values()):
            names = [name for name, why in self.unused.items() if why == reason]
            said.append(f"Not used ({reason}): {first_few(map(quoted, names), 12)}.")
        said += self.notes
        if self.collinear:
            said.append(
                f"Collinear inputs: {listed(self.collinear)}. Each follows from the others "
                f"(R² above {COLLINEAR_R2}), so their separate effects cannot be told apart."
            )
        said += [
            f"{quoted(name)} has r = {r:.3f} with the target. If it is another result of the "
            "same test, leave it out with --ignore."
            for name, r in self.suspicious.items()
        ]
        if self.likely_groups:
            said.append(f"Likely group columns, for --group: {listed(self.likely_groups)}.")
        return said


def collinear_inputs(names: Sequence[str], X: Array) -> dict[str, float]:
    """The inputs that a linear fit on the others explains: R² = 1 − 1 / (R⁻¹)ⱼⱼ."""
    # The small ridge keeps R invertible when one input is exactly a sum of others.
    inflation = np.diag(np.linalg.inv(correlation_matrix(X) + 1e-9 * np.eye(len(names))))
    explained = zip(names, (1 - 1 / inflation).tolist(), strict=True)
    return {name: r2 for name, r2 in explained if r2 > COLLINEAR_R2}


def suspicious_inputs(names: Sequence[str], X: Array, y: Array) -> dict[str, float]:
    """The inputs that follow the target so closely that they may be the same measurement.

    One with a few levels, or in step with another input, was set and not measured.
    """
    r = correlation_matrix(np.column_stack([X, y]))
    few = min(12, len(np.unique(y)) / 3)
    is_set = np.array([len(np.unique(x)) <= few for x in X.T], dtype=bool)
    is_in_step = (np.abs(r[:-1, :-1]) > IN_STEP_R).sum(axis=1) > 1
    limits = np.where(is_set | is_in_step, IN_STEP_R, SUSPICIOUS_R)
    return {name: float(r[-1, j]) for j, name in enumerate(names) if abs(r[-1, j]) > limits[j]}
