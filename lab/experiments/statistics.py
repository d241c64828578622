"""Statistics for a few noisy runs, after Agarwal and others (2021). A sample is one world's scores."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from math import comb
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

Sample = Sequence[float]

ALPHA = 0.05
RESAMPLES = 2000
MOST_COUNTED = 1.5e9  # additions for one exact test, which covers any scores of 100 seeds an arm


class Estimate(NamedTuple):
    value: float
    #: A 95% interval; None from a single run.
    interval: tuple[float, float] | None


def iqm(samples: Sequence[Sample]) -> Estimate:
    """The mean of the middle half of all runs. The bootstrap draws within each world."""
    return _bootstrapped(
        samples, lambda drawn: stats.trim_mean(np.concatenate(drawn, axis=-1), 0.25, axis=-1)
    )


def improvement(ones: Sequence[Sample], others: Sequence[Sample]) -> Estimate:
    """The chance that a run of one arm beats a run of the other, as a mean over worlds. A tie is a half."""

    def chance(drawn: list[Any]) -> Any:
        pairs = zip(drawn[: len(ones)], drawn[len(ones) :], strict=True)
        return np.mean([_share_above(one, other) for one, other in pairs], axis=0)

    return _bootstrapped([*ones, *others], chance)


def _share_above(one: Any, other: Any) -> Any:
    size, ranks = one.shape[-1], _ranks(one, other)
    return (ranks[..., :size].mean(axis=-1) - (size + 1) / 2) / other.shape[-1]


def _ranks(one: Any, other: Any) -> Any:
    """Means that differ only by rounding are tied."""
    return stats.rankdata(np.concatenate([one, other], axis=-1).round(12), axis=-1)


def _bootstrapped(samples: Sequence[Sample], statistic: Any) -> Estimate:
    arrays, rng = [np.asarray(sample, float) for sample in samples], np.random.default_rng(0)
    value = float(statistic(arrays))
    if min(map(len, arrays)) < 2:
        return Estimate(value, None)
    drawn = statistic([rng.choice(array, (RESAMPLES, len(array))) for array in arrays])
    low, high = np.quantile(drawn, [ALPHA / 2, 1 - ALPHA / 2])
    return Estimate(value, (float(low), float(high)))


def p_value(one: Sample, other: Sample) -> float:
    """Mann and Whitney's two-sided test, which assumes no shape. Scores here are often bimodal, and tied.

    It is the share of all ways to deal the scores to the arms that part their ranks at least as far.
    """
    size, ranks = len(one), _ranks(one, other)
    doubled = (2 * ranks).astype(int)  # a tie's rank may end in a half
    chances = _rank_sums(tuple(sorted(doubled.tolist())), size)
    if chances is None:
        found = stats.mannwhitneyu(ranks[:size], ranks[size:], method="asymptotic").pvalue
        return max(float(found), least_p(size))
    sums, shares = chances
    middle = size * (len(ranks) + 1)
    return min(1.0, float(shares[abs(sums - middle) >= abs(doubled[:size].sum() - middle)].sum()))


@lru_cache(64)
def _rank_sums(ranks: tuple[int, ...], size: int) -> tuple[Any, Any] | None:
    """Each sum that `size` of the ascending ranks can have, and its chance. None if they are too many."""
    common, ties = Counter(ranks).most_common(1)[0]  # the largest tie is counted in one step
    rest = [rank for rank in ranks if rank != common]
    most, highest = min(size, len(rest)), sum(rest[-size:])
    if len(rest) * most * highest > MOST_COUNTED:
        return None
    ways = np.zeros((most + 1, highest + 1))  # by how many of the rest are taken, and their sum
    ways[0, 0] = 1
    for seen, rank in enumerate(rest):
        for taken in range(min(seen + 1, most), 0, -1):
            low, high = sum(rest[: taken - 1]), sum(rest[seen - taken + 1 : seen]) + 1
            ways[taken, low + rank : high + rank] += ways[taken - 1, low:high]
    every = comb(len(ranks), size)
    ways *= [[comb(ties, size - taken) / every] for taken in range(most + 1)]
    counts, sums = ways.nonzero()
    distinct, places = np.unique(sums + (size - counts) * common, return_inverse=True)
    return distinct, np.bincount(places, ways[counts, sums])


def least_p(seeds: int) -> float:
    return min(1.0, 2 / comb(2 * seeds, seeds))


def holm(values: Sequence[float]) -> list[float]:
    order = np.argsort(values, kind="stable")
    adjusted = np.minimum(1, np.maximum.accumulate(np.take(values, order) * np.arange(len(values), 0, -1)))
    return [float(value) for value in adjusted[np.argsort(order)]]


def seeds_needed(comparisons: int) -> int:
    """With fewer, not even arms whose scores never overlap could be told apart."""
    return next(seeds for seeds in count(1) if least_p(seeds) * comparisons <= ALPHA)
