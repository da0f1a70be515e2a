"""Is a study's quoted error honest? python -m tests.benchmarks.quoted_error [WORD [TABLES]].

Each synthetic design is tested on five TABLES. The RMSE that a study would quote is set against
the true one: that of its model on new batches, at untested levels inside the range.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from scratch.data import Predictor, load_dataset
from scratch.learn import Committee, cross_val_predict
from scratch.studies.strength.rows import rows_of

NOISE, BATCH_NOISE = 0.02, 0.04  # as shares of the strength
SOILS = {"clay": 1.0, "loam": 1.25, "silt": 0.85}


def strength(water=18, compaction=93, pressure=100, cycles=2, frost=-8, days=28, soil="clay"):
    """Mohr–Coulomb in form, with invented constants."""
    damage = (1 - np.exp(-cycles / 3)) * (0.25 - 0.008 * frost)
    cohesion = 110 * np.exp(-0.07 * (water - 18)) * (compaction / 93) ** 3 * (1 - damage)
    cured = days / (days + 6) * np.vectorize(SOILS.get)(soil)
    return 1.6 * cohesion * cured + pressure * (0.7 - 0.015 * (water - 18))


def interaction(water, compaction, pressure):
    return 200 + 4 * (water - 18) * (compaction - 93)


def dominated(water, compaction, pressure):
    return 4 * pressure + strength(water, compaction, pressure=0)


RANGES = {
    "water": (14, 22),
    "compaction": (88, 98),
    "pressure": (50, 250),
    "cycles": (0, 12),
    "frost": (-20, -4),
}


def at(places):
    """Turn places from 0 to 1, (n_mixes, n_inputs), into columns of the first few RANGES."""
    pairs = zip(RANGES.items(), np.transpose(places), strict=False)
    return {name: low + (high - low) * place for (name, (low, high)), place in pairs}


def crossed(**levels):
    return dict(
        zip(levels, map(np.array, zip(*product(*levels.values()), strict=True)), strict=True)
    )


def orthogonal(n_levels, n_inputs):
    """Taguchi's L9, L16 or L25: the columns a and b + k·a, in the field of n_levels elements."""
    a, b = np.divmod(np.arange(n_levels**2), n_levels)
    if n_levels == 4:
        times = np.array([[0, 0, 0, 0], [0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2]])
        others = [b ^ times[k, a] for k in range(n_inputs - 1)]
    else:
        others = [(b + k * a) % n_levels for k in range(n_inputs - 1)]
    return at(np.column_stack([a, *others]) / (n_levels - 1))


def one_at_a_time(steps):
    return at(0.5 + np.vstack([np.zeros(4), np.kron(np.eye(4), np.c_[steps])]))


def box_behnken():
    edges = [
        a * i + b * j
        for i, j in combinations(np.eye(4), 2)
        for a, b in product([-0.5, 0.5], repeat=2)
    ]
    return at(0.5 + np.array([*edges, *np.zeros((3, 4))]))


def at_random(n_mixes, n_inputs):
    return lambda generator: at(generator.random((n_mixes, n_inputs)))


@dataclass(frozen=True)
class Design:
    mixes: dict | Callable  # the inputs aimed at, or a function that draws them
    formula: Callable = strength
    specimens: int = 1  # of each mix
    scattered: bool = False  # whether water, compaction and age are measured on each specimen
    new_mixes: dict | None = None  # by default, anywhere between the levels

    def tested(self, mixes, specimens, generator):
        batch = np.arange(len(next(iter(mixes.values())))).repeat(specimens)
        table = {name: column[batch] for name, column in mixes.items()}
        if self.scattered:
            errors = {
                "water": generator.normal(0, 0.3, len(batch)),
                "compaction": generator.normal(0, 0.5, len(batch)),
                "days": generator.integers(-1, 2, len(batch)),
            }
            table |= {name: table[name] + errors[name] for name in errors if name in table}
        table |= {name: table[name].round(1) for name in table if name != "soil"}
        luck = generator.normal(1, NOISE, len(batch))
        if self.specimens > 1:
            luck += generator.normal(0, BATCH_NOISE, len(batch))[batch]
        return table | {"q": (self.formula(**table) * luck).round(1)}

    def tables(self, seed):
        """Return a table to study, and one of new batches."""
        generator = np.random.default_rng(seed)
        mixes = self.mixes(generator) if callable(self.mixes) else self.mixes
        new = self.new_mixes or {name: between(x, generator) for name, x in mixes.items()}
        return self.tested(mixes, self.specimens, generator), self.tested(new, 1, generator)


def between(column, generator, n_rows=400):
    levels = np.unique(column)
    if levels.dtype.kind == "U":
        return generator.choice(levels, n_rows)
    return np.interp(generator.random(n_rows), np.linspace(0, 1, len(levels)), levels)


FACTORIAL = crossed(water=[14, 18, 22], compaction=[88, 93, 98], pressure=[50, 100, 150, 250])
GENERAL = {
    "factorial": Design(FACTORIAL),
    "L9": Design(orthogonal(3, 4)),
    "L16": Design(orthogonal(4, 4)),
    "L25": Design(orthogonal(5, 5)),
    "one at a time": Design(
        one_at_a_time([-0.5, -0.25, 0.25, 0.5]),
        new_mixes=one_at_a_time(np.linspace(-0.5, 0.5, 100)),
    ),
    "Box–Behnken": Design(box_behnken()),
    "random": Design(at_random(30, 4)),
}
SPECIAL = {
    "categorical": Design(crossed(soil=SOILS, water=[14, 18, 22], cycles=[0, 1, 3, 9])),
    "two-level": Design(crossed(**RANGES)),
    "one input": Design(at_random(20, 1)),
    "interaction only": Design(FACTORIAL, interaction),
    "dominant input": Design(FACTORIAL, dominated),
    "curing ages": Design(crossed(days=[7, 28, 90], pressure=[50, 100, 200], cycles=[0, 2, 5, 10])),
}
WAYS = {
    "single": {},
    "single, scattered": {"scattered": True},
    "triplicate": {"specimens": 3},
    "triplicate, scattered": {"specimens": 3, "scattered": True},
}


def designs():
    """Yield each design's name, its way of testing, and the two together."""
    for name, design in (GENERAL | SPECIAL).items():
        for way, options in WAYS.items():
            too_short = name == "L9" and "single" in way
            if not too_short and (name in GENERAL or way != "single, scattered"):
                yield name, way, replace(design, **options)


def quoted_over_true(tested, new):
    """Return the quoted RMSE over that on the `new` table, and the intervals' coverage there."""
    dataset = load_dataset(tested, "q")
    rows, model = rows_of(dataset), Committee(random_state=0)
    held_out = cross_val_predict(model, rows.X, rows.y, groups=rows.groups, cv=rows.folds(0))
    model.fit(rows.X, rows.y, rows.groups)
    predictor = Predictor.from_fit(model, replace(dataset, groups=rows.groups), held_out)
    truly = predictor.predict(new).scores()
    return predictor.verdict.rmse / truly["rmse"], truly["coverage"]


def main(word="", n_tables=5):
    print("| Design | Specimens | Quoted ÷ true | Coverage, % |\n|---|---|--:|--:|")
    for name, way, design in designs():
        if word in f"{name}, {way}":
            tables = map(design.tables, range(int(n_tables)))
            ratios, covered = np.transpose([quoted_over_true(*pair) for pair in tables])
            cells = [name, way, f"{np.median(ratios):.2f}", f"{100 * covered.mean():.0f}"]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
