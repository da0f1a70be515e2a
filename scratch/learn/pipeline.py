"""Chain transformers and a model, so that all of them learn from the same training rows."""

from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import ArrayLike

from scratch.learn.base import GroupedRegressor, fit_with_groups, frame_or_matrix
from scratch.numerics.arrays import Array, Indices
from scratch.numerics.checks import InputError

SKIPPED = ("passthrough", None)


@dataclass(eq=False)
class Pipeline(GroupedRegressor):
    """Named steps: any number of transformers, then usually a regressor.

    Cross-validating the whole pipeline is what keeps held-out rows out of a scaler or PCA.
    A step's setting is reached as `name__setting`, and the step as `pipeline[name]` or by position.
    Setting `name` itself swaps the step, and "passthrough" skips a transformer. A slice is a
    pipeline of the same steps, so `pipeline[:-1].transform(X)` gives what the regressor sees.
    """

    steps: list[tuple[str, Any]]

    @property
    def named_steps(self) -> dict[str, Any]:
        pairs = [step for step in self.steps if isinstance(step, tuple | list) and len(step) == 2]
        if not self.steps or len(pairs) < len(self.steps):
            raise InputError("steps must be (name, estimator) pairs. make_pipeline names them.")
        return dict(self.steps)

    def __getitem__(self, key: int | str | slice) -> Any:
        if not isinstance(key, slice):
            return self.named_steps[key] if isinstance(key, str) else self.steps[key][1]
        part = Pipeline(self.steps[key])
        first = next((step for _, step in part.steps if step not in SKIPPED), None)
        for name in ("n_features_in_", "feature_names_in_"):  # It is fitted if its first step is.
            if hasattr(first, name):
                setattr(part, name, getattr(first, name))
        return part

    def fit(self, X: ArrayLike, y: Any = None, groups: ArrayLike | None = None) -> Self:
        """Fit each step to the output of the one before. Transformers alone need no y."""
        if hasattr(list(self.named_steps.values())[-1], "predict"):
            return super().fit(X, y, groups)
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit a pipeline of transformers alone, and return X as the last one leaves it."""
        self._forget()
        transformed = X
        for transformer in self.transformers(last_too=True):
            transformed = transformer.fit_transform(transformed, y)
        self._remember_columns(X, self._checked(X))
        return transformed

    def transform(self, X: Any) -> Any:
        """Pass X through a pipeline of transformers alone."""
        for transformer in self.transformers(last_too=True):
            X = transformer.transform(X)
        return X

    def _parts(self) -> dict[str, Any]:
        return self.named_steps

    def _set(self, name: str, value: Any) -> None:
        if name != "steps":
            value = [(own, value if own == name else step) for own, step in self.steps]
        self.steps = value

    def _checked(self, X: ArrayLike) -> Any:
        return frame_or_matrix(X)

    def _fit(self, X: Array, y: Array, groups: Indices | None = None) -> None:
        for transformer in self.transformers():
            X = transformer.fit_transform(X, y)
        fit_with_groups(self[-1], X, y, groups)

    def _predict(self, X: Array) -> Array:
        for transformer in self.transformers():
            X = transformer.transform(X)
        predictions: Array = self[-1].predict(X)
        return predictions

    def transformers(self, last_too: bool = False) -> list[Any]:
        """Return the steps before the last that are not skipped, if the order is a possible one."""
        if len(self.named_steps) < len(self.steps):
            raise InputError("steps has a repeated name. Give each step its own.")
        if not last_too and not hasattr(self[-1], "predict"):
            raise InputError("To predict, steps must end with a regressor, such as SVR().")
        steps = self.steps if last_too else self.steps[:-1]
        used = {name: step for name, step in steps if step not in SKIPPED}
        for name, step in used.items():
            if not hasattr(step, "transform"):
                raise InputError(
                    f"steps: {name!r} is not a transformer, so it can only come last. "
                    "To transform without it, use pipeline[:-1]."
                )
        return list(used.values())


def make_pipeline(*steps: Any) -> Pipeline:
    """Return a pipeline whose steps are named after their classes: `standardscaler`, `svr`.

    Steps of the same class are numbered: `standardscaler-1`, `standardscaler-2`.
    """
    kinds = [type(step).__name__.lower() for step in steps]
    names = [
        f"{kind}-{kinds[: position + 1].count(kind)}" if kinds.count(kind) > 1 else kind
        for position, kind in enumerate(kinds)
    ]
    return Pipeline(list(zip(names, steps, strict=True)))
