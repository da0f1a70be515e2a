"""Which edge of frozen ground to follow: the frost going down, or the thaw."""

import numpy as np

from scratch.numerics.arrays import Array, Indices
from scratch.soil import Run
from scratch.soil.materials import TRACE

YEAR = 365 * 86400  # s


def years_of(time: Array) -> Indices:
    """Return the year of each time (s), from 1. Up to a month left over joins the last year."""
    last = max(1, np.ceil(time[-1] / YEAR - 1 / 12))
    return np.asarray(np.ceil(time / YEAR - 1e-9).clip(1, last), int)


def has_permafrost(run: Run) -> bool:
    """Whether the ground starts frozen, or some of it stays frozen through the run's last year."""
    last_year = run.temperature[run.time >= run.time[-1] - YEAR]
    return starts_frozen(run) or bool(run.time[-1] > YEAR and (last_year < 0).all(axis=0).any())


def starts_frozen(run: Run) -> bool:
    """Whether the base or most of the ground is frozen at first, or some of it is permafrost.

    Thin permafrost outlasts the first year, and thaws at its top by more than it grows at its base.
    """
    frozen = (run.temperature[0] < 0) | (run.lens_thickness[0] > 0)
    if frozen[-1] or frozen @ np.diff(run.face_depth) > run.column.height / 2:
        return True
    front = run.front_depth
    lasts = frozen.any() and front[run.time <= YEAR].all()
    return bool(lasts and run.thaw_depth.max() > front.max() - front[0])


def thawed_depth(run: Run) -> Array:
    """Return the depth (m) of the deepest thawed ground that lies on frozen ground.

    A night's frost at the surface does not hide it. Once nothing is frozen, it is the deepest
    that ever was.
    """
    thawed = (run.temperature > -TRACE) & (run.ice_saturation < 0.1)
    buried = (run.depth[:-1] * (thawed[:, :-1] & ~thawed[:, 1:])).max(axis=1)
    front = run.front_depth
    return np.where(front > 0, np.maximum(run.thaw_depth, buried), np.maximum.accumulate(front))
