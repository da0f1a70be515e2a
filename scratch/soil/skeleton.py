"""The soil skeleton's stress–strain laws: elastic (chapter 15), or elastoplastic (chapter 18)."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from scratch.numerics.arrays import Array, Mask
from scratch.soil.batch import Batch

RESIDUAL_STRESS = 1e3  # σr, Pa. Added under the logarithm, it lets σ' reach zero at a finite e.


def decades_of(stress: Array) -> Array:
    """Return log₁₀(1 + σ'/σr), the axis along which a soil compresses in straight lines."""
    return np.log10(1 + stress / RESIDUAL_STRESS)


@dataclass(eq=False)
class Skeleton(Batch):
    """A linear elastic skeleton. Arrays are (n_cells, n_columns)."""

    stiffness: Array  # Pa of effective stress lost for each unit of void ratio gained
    large_change: Array  # in void ratio; Newton's method measures its own changes against this
    unloaded: Array  # the void ratio at which the first loading line reaches zero stress
    opening: Array  # the void ratio beyond which the grains part; infinite if they never do

    def pores(self, void_ratio: Array) -> Array:
        """Return the void ratio of the soil between the lenses."""
        return np.minimum(void_ratio, self.opening)

    def effective_stress(self, void_ratio: Array) -> Array:
        """Return the stress in the skeleton (Pa). It falls as soil swells, until a lens opens."""
        return self.stiffness * (self.unloaded - self.pores(void_ratio))

    def kinks(self) -> list[Array]:
        """Return the void ratios at which the slope of the stress jumps."""
        return [self.opening]

    def after(self, void_ratio: Array) -> Self:
        """Return the skeleton as it is once it has been at `void_ratio`."""
        return self


@dataclass(eq=False)
class YieldingSkeleton(Skeleton):
    """A skeleton in which the cells that `yields` marks remember their greatest stress.

    With x = log₁₀(1 + σ'/σr), such a soil lies on the lower of two lines:

        the virgin line     e = unloaded − Cc x,
        the swelling line   e = opening − Cr x.

    Compression along the first drags the second down for good, so `opening` is the memory.
    """

    yields: Mask
    compression_index: Array
    swelling_index: Array

    def decades(self, void_ratio: Array) -> Array:
        pores = self.pores(void_ratio)
        virgin = (self.unloaded - pores) / self.compression_index
        return np.minimum(virgin, (self.opening - pores) / self.swelling_index)

    def effective_stress(self, void_ratio: Array) -> Array:
        stress = RESIDUAL_STRESS * np.expm1(np.log(10) * self.decades(void_ratio))
        return np.where(self.yields, stress, super().effective_stress(void_ratio))

    def kinks(self) -> list[Array]:
        # Where the two lines cross. The elastic cells repeat their one kink.
        gap = np.where(self.yields, self.unloaded - self.opening, 0.0)
        crossing = gap / (self.compression_index - self.swelling_index)
        return [self.opening, self.opening - self.swelling_index * crossing]

    def after(self, void_ratio: Array) -> Self:
        swollen = self.pores(void_ratio) + self.swelling_index * self.decades(void_ratio)
        return replace(self, opening=np.where(self.yields, swollen, self.opening))
