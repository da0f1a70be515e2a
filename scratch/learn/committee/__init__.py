"""The committee: its members, their transformations of the data, and their stacking weights."""

from scratch.learn.committee.blend import Committee

__all__ = ["Committee"]
