"""How both strength reports put scores, settings and inputs into words."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from scratch.data import Dataset, Variable
from scratch.data.tables.cells import quoted
from scratch.data.tables.variables import columns_by_input
from scratch.numerics.arrays import Array
from scratch.numerics.digits import amount, plus_minus, r2_text, rounded
from scratch.studies.strength.answers import Response
from scratch.studies.strength.scores import Accuracy
from scratch.studies.strength.stability import Stability


def stamp_for(dataset: Dataset) -> str:
    return "Synthetic data" if dataset.synthetic else ""


def decoded(dataset: Dataset, X: Array) -> dict[Variable, list[Any]]:
    """Each input's values in the rows X, as the table gave them: numbers, or a category's names."""
    return {
        variable: [variable.levels[level] for level in X[:, columns].argmax(axis=1)]
        if variable.levels
        else X[:, columns[0]].tolist()
        for variable, columns in columns_by_input(dataset.inputs).items()
    }


def accuracy_text(accuracy: Accuracy, unit: str) -> str:
    """RMSE and R², each with its confidence interval."""
    rmse = f"RMSE {amount(accuracy.scores.rmse, unit)}"
    r2 = f"R² {r2_text(accuracy.scores.r2)}"
    if accuracy.rmse_interval is None or accuracy.r2_interval is None:
        return f"{rmse}, {r2} (too few different rows to say how sure that is)"
    low, high = accuracy.rmse_interval
    return (
        f"{rmse} (95 % confidence: {rounded(low)} to {amount(high, unit)}), "
        f"{r2} ({' to '.join(map(r2_text, accuracy.r2_interval))})"
    )


def settings_text(settings: Mapping[str, object]) -> str:
    return ", ".join(
        f"{name} = {rounded(value) if isinstance(value, float) else value}"
        for name, value in settings.items()
    )


def wins_text(stability: Stability) -> str:
    wins = sorted(stability.wins.items(), key=lambda item: -item[1])
    return ", ".join(f"{name} {count}" for name, count in wins)


def pca_verdict(stability: Stability, unit: str) -> str:
    """Say whether PCA changes one and the same network's error by more than the noise."""
    gain, margin = stability.pca_gain, stability.pca_gain_margin
    if abs(gain) <= margin:
        change = plus_minus(-gain, margin, unit)
        return f"PCA changes the same network's RMSE by {change}: within the noise"
    size, verb = plus_minus(abs(gain), margin, unit), "lowers" if gain > 0 else "raises"
    return f"PCA {verb} the same network's RMSE by {size}: more than the noise"


def change_text(response: Response, unit: str) -> tuple[str, str] | None:
    """The two ends of a curve's supported part: of the input, and of the prediction."""
    curve, levels = response.curve, response.variable.levels
    values, predicted = curve.values[curve.supported], curve.predicted[curve.supported]
    if len(values) < 2:
        return None
    ends = [predicted.argmin(), predicted.argmax()] if levels else [0, -1]
    names = [quoted(levels[int(x)]) if levels else f"{x:.4g}" for x in values[ends]]
    first, last = predicted[ends]
    change = f"{rounded(first)} to {amount(last, unit)}"
    if not levels and np.ptp(predicted) > 1.2 * abs(last - first):
        change += f", within {rounded(predicted.min())} to {rounded(predicted.max())} on the way"
    elif 0 < first / 10 < last < 10 * first:
        change += f" ({100 * (last / first - 1):+z.0f} %)"
    return " to ".join(names), change
