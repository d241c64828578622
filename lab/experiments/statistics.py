"""Statistics for a few noisy runs, after Agarwal and others (2021). A sample is one world's scores."""

from collections.abc import Sequence
from itertools import count
from math import comb
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

Sample = Sequence[float]

ALPHA = 0.05
RESAMPLES = 2000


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
    size, ranks = one.shape[-1], stats.rankdata(np.concatenate([one, other], axis=-1), axis=-1)
    return (ranks[..., :size].mean(axis=-1) - (size + 1) / 2) / other.shape[-1]


def _bootstrapped(samples: Sequence[Sample], statistic: Any) -> Estimate:
    arrays, rng = [np.asarray(sample, float) for sample in samples], np.random.default_rng(0)
    value = float(statistic(arrays))
    if min(map(len, arrays)) < 2:
        return Estimate(value, None)
    drawn = statistic([rng.choice(array, (RESAMPLES, len(array))) for array in arrays])
    low, high = np.quantile(drawn, [ALPHA / 2, 1 - ALPHA / 2])
    return Estimate(value, (float(low), float(high)))


def p_value(one: Sample, other: Sample) -> float:
    """Mann and Whitney's two-sided test, which assumes no shape. Scores here are often bimodal."""
    if len({*one, *other}) == 1:
        return 1.0
    exact = set(one).isdisjoint(other) and len(one) + len(other) <= 60
    found = stats.mannwhitneyu(one, other, method="exact" if exact else "asymptotic").pvalue
    return max(float(found), least_p(len(one)))


def least_p(seeds: int) -> float:
    return min(1.0, 2 / comb(2 * seeds, seeds))


def holm(values: Sequence[float]) -> list[float]:
    order = np.argsort(values, kind="stable")
    adjusted = np.minimum(1, np.maximum.accumulate(np.take(values, order) * np.arange(len(values), 0, -1)))
    return [float(value) for value in adjusted[np.argsort(order)]]


def seeds_needed(comparisons: int) -> int:
    """With fewer, not even arms whose scores never overlap could be told apart."""
    return next(seeds for seeds in count(1) if least_p(seeds) * comparisons <= ALPHA)
