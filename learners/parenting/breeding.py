"""Mating rights, crossover and mutation."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hayek.learners.parenting.options import ParentingOptions


def couples(earnings: NDArray[Any], rng: np.random.Generator) -> NDArray[Any]:
    """Enough for a generation of two children each.

    An agent mates twice if it earned a deviation above the mean, never if as far below, and otherwise once.
    """
    gap, spread = earnings - earnings.mean(), earnings.std()
    rights = np.repeat(np.arange(len(earnings)), 1 + (gap > spread) - (gap < -spread))
    return np.resize(rng.permutation(rights), (-(-len(earnings) // 2), 2))


def children(
    genes: NDArray[np.uint8], moves: int, options: ParentingOptions, rng: np.random.Generator
) -> NDArray[np.uint8]:
    """The genes of two children, from those of their two parents."""
    twins, length = genes.copy(), genes.shape[1]
    for cut in rng.integers(length, size=rng.poisson(options.crossovers)):
        twins[:, cut:] = twins[::-1, cut:].copy()
    count = rng.poisson(2 * options.mutations)
    twins[rng.integers(2, size=count), rng.integers(length, size=count)] = rng.integers(moves, size=count)
    return twins
