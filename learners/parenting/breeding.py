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
    """The genes of two children for each couple. Both tables are by couple, then member, then memory."""
    count, _, length = genes.shape
    cuts = np.zeros((count, 1, length), bool)
    cuts.flat[rng.integers(cuts.size, size=rng.poisson(count * options.crossovers))] = True
    twins = np.where(np.logical_xor.accumulate(cuts, axis=2), genes[:, ::-1], genes)
    mutations = rng.poisson(2 * count * options.mutations)
    twins.flat[rng.integers(twins.size, size=mutations)] = rng.integers(moves, size=mutations)
    return twins
