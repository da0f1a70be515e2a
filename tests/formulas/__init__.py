"""Each component against its reference formula, in the plain version and in the full one.

Each file opens with a few lines that give the two versions one way of being called.
"""

import pytest


def both(name, plain, full):
    """Run a test twice, with its argument `name` set to each version in turn."""
    return pytest.mark.parametrize(name, [plain, full], ids=["plain", "full"])
