"""Many columns in one set of arrays, so that each NumPy call serves them all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from scratch.numerics.arrays import Mask


@dataclass(eq=False)
class Batch:
    """Arrays whose last axis runs over columns. A field may be another such set."""

    def parts(self) -> dict[str, Any]:
        return {n: a for n, a in vars(self).items() if isinstance(a, np.ndarray | Batch)}

    def layout(self) -> tuple[Any, ...]:
        """Return the fields' names and shapes. Sets can be joined if these agree."""
        return tuple(
            (name, part.layout() if isinstance(part, Batch) else part.shape[:-1])
            for name, part in self.parts().items()
        )

    @classmethod
    def join(cls, columns: Sequence[Self]) -> Self:
        """Set columns side by side. Fields that are not arrays come from the first."""
        joined: dict[str, Any] = {}
        for name, first in columns[0].parts().items():
            every = [getattr(column, name) for column in columns]
            is_set = isinstance(first, Batch)
            joined[name] = first.join(every) if is_set else np.concatenate(every, axis=-1)
        return replace(columns[0], **joined)

    def only(self, chosen: Mask) -> Self:
        """Return a copy that holds the chosen columns alone."""
        kept = {
            name: part.only(chosen) if isinstance(part, Batch) else part.compress(chosen, -1)
            for name, part in self.parts().items()
        }
        return replace(self, **kept)

    def put(self, index: int, column: Self) -> None:
        """Overwrite one column with the only one in `column`."""
        for name, array in vars(column).items():
            getattr(self, name)[..., index] = array[..., 0]

    def where(self, chosen: Mask, other: Self) -> Self:
        """Return a set that has the values of `other` in the chosen columns, and ours elsewhere."""
        if chosen.all():
            return other
        mixed = {n: np.where(chosen, getattr(other, n), a) for n, a in self.parts().items()}
        return replace(self, **mixed)
