"""What the prediction depends on: Sobol indices and removal, over inputs and over components."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from scratch.explain import Levels, sobol_indices
from scratch.explain.inputs import Derived
from scratch.explain.removal import Removal, input_removal
from scratch.explain.sobol import SobolIndices, sobol_samples
from scratch.learn import PCA, StandardScaler
from scratch.learn.base import Regressor
from scratch.learn.region import region_of
from scratch.learn.splits import Fold
from scratch.numerics.arrays import Array
from scratch.studies.strength.rows import Rows

# Removal costs a refit for each input, and a chart of more bars than this says little.
MOST_RANKED_INPUTS = 25


@dataclass(frozen=True)
class Sensitivity:
    names: list[str]
    sobol: SobolIndices
    untested_share: float  # of Sobol's samples: those unlike any row of the table
    removal: Removal

    @property
    def ranking(self) -> list[str]:
        """The names by total Sobol index, from the one that moves the prediction most."""
        return [self.names[place] for place in np.argsort(-self.sobol.total_order, kind="stable")]


def sensitivity_to_inputs(
    fitted: Regressor,
    rows: Rows,
    inputs: Mapping[str, list[int]],
    folds: list[Fold],
    n_samples: int,
    random_state: int,
    derived: Derived | None = None,
    pool: Array | None = None,
) -> Sensitivity:
    """Analyse a fitted model. `inputs` gives each input's columns, less those that are `derived`.

    In Sobol's samples each input takes its values from a random row of `pool`, by default the
    tests. So a category keeps its levels, and inputs that move together stay together.
    """
    columns, trend = list(inputs.values()), (derived or Derived(rows.X, [])).trend
    table = rows.X - trend(rows.X)  # Or a derived input would stand in for one that is removed.
    removal = input_removal(fitted, table, rows.y, inputs=columns, groups=rows.groups, cv=folds)
    pool = rows.X if pool is None else pool
    # Sorted, the rows keep the advantage of Sobol's evenly spread points.
    bounds = [Levels(np.lexsort(pool[:, each].T)) for each in columns]

    def mixed(samples: Array) -> Array:
        X = np.zeros((len(samples), pool.shape[1]))
        for row_numbers, each in zip(samples.T.astype(int), columns, strict=True):
            X[:, each] = pool[:, each][row_numbers]
        return X + trend(X)

    samples, _ = sobol_samples(bounds, n_samples, random_state)
    untested = float(region_of(rows.X, rows.groups).outside(mixed(samples)).mean())
    sobol = sobol_indices(lambda x: fitted.predict(mixed(x)), bounds, n_samples, random_state)
    return Sensitivity(list(inputs), sobol, untested, removal)


def sensitivity_to_components(
    pca_ann: Regressor, rows: Rows, fold: Fold, n_samples: int, random_state: int
) -> Sensitivity:
    """Analyse PCA-ANN's network, with the components as its inputs (the paper's Figure 2).

    One fold serves throughout, because other training rows would give other components. Each
    component is sampled evenly over its range.
    """
    steps = rows.fit(pca_ann, fold[0]).get_params()["steps"]
    scaler, pca, network = (step for _, step in steps)
    components = Rows(pca.transform(scaler.transform(rows.X)), rows.y, rows.groups)
    inputs = {f"Component {column + 1}": [column] for column in range(pca.n_components_)}
    evenly = np.linspace(components.X.min(axis=0), components.X.max(axis=0), n_samples)
    return sensitivity_to_inputs(
        network, components, inputs, [fold], n_samples, random_state, pool=evenly
    )


def explained_variance(X: Array) -> Array:
    """Return each principal component's share of the standardised columns' variance (Eq. 7)."""
    return PCA().fit(StandardScaler().fit_transform(X)).explained_variance_ratio_
