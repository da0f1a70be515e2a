"""Names for the array types that appear in signatures, and two small helpers for arrays."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def evenly_spaced(n_rows: int, most: int) -> Indices:
    """Return the numbers of at most `most` rows, spread evenly from the first to the last."""
    return np.unique(np.linspace(0, n_rows - 1, most).round().astype(np.intp))


def keep_freed_memory(n_floats: int) -> None:
    """Speed up a loop that makes and frees arrays of about `n_floats` in all on every pass.

    Linux's allocator hands freed memory back to the system, and is slow to fetch it again. But it
    keeps twice as much as the largest block that it has freed, so show it one. No page is touched.
    """
    np.empty(n_floats)
