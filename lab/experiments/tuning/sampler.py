"""Optuna's tree-structured Parzen estimator, over the ranges that settings declare."""

import math
from collections.abc import Mapping
from itertools import cycle
from random import Random
from typing import Any

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution

from hayek.core.options import Range
from hayek.lab.experiments.tuning.space import Values

BY_RATIOS = 10  # a range this many times its low end
# TPE takes the candidate least like the worse trials. Among its usual 24, that is often an end of the range.
CANDIDATES = 4
# In turn, a proposal changes n to these powers of n settings. Changing few is safer where one bad value ruins
# a run, and changing all is quicker where only one or two matter.
BREADTHS = (1 / 2, 2 / 3, 5 / 6, 1)


class Sampler:
    def __init__(self, ranges: Mapping[str, Range], seed: int) -> None:
        self._ranges, self._rng, self._breadths = ranges, Random(seed), cycle(BREADTHS)
        self._space = {key: _distribution(span) for key, span in ranges.items()}
        # No random trials first: in thirty dimensions, the starting points are far better guesses.
        # And each setting on its own, since so few trials cannot show how they work together.
        sampler = optuna.samplers.TPESampler(
            n_startup_trials=1, multivariate=False, n_ei_candidates=CANDIDATES, seed=seed % 2**32
        )
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        self._study = optuna.create_study(direction="maximize", sampler=sampler)
        optuna.logging.set_verbosity(verbosity)

    def learn(self, changes: Values, merit: float) -> None:
        """Takes in a trial that it did not propose."""
        nearest = {key: _nearest(changes[key], span) for key, span in self._ranges.items() if key in changes}
        space = {key: self._space[key] for key in nearest}
        self._study.add_trial(optuna.create_trial(params=nearest, distributions=space, value=merit))

    def ask(self) -> tuple[int, Values]:
        """A trial's number, and what it is to change."""
        keys = self._rng.sample(list(self._space), math.ceil(len(self._space) ** next(self._breadths)))
        trial = self._study.ask({key: self._space[key] for key in keys})
        return trial.number, {key: _rounded(trial.params[key], self._ranges[key]) for key in keys}

    def tell(self, number: int, merit: float) -> None:
        self._study.tell(number, merit)


def _distribution(span: Range) -> BaseDistribution:
    if isinstance(span, list):
        return CategoricalDistribution(span)
    low, high = span
    by_ratios = 0 < BY_RATIOS * low <= high
    if isinstance(low, int):
        return IntDistribution(low, int(high), log=by_ratios)
    return FloatDistribution(low, high, log=by_ratios)


def _nearest(value: Any, span: Range) -> Any:
    if isinstance(span, tuple):
        return min(max(value, span[0]), span[1])
    return min(span, key=lambda own: own != value if isinstance(value, str) else abs(own - value))


def _rounded(value: Any, span: Range) -> Any:
    """People read presets."""
    if isinstance(span, list) or isinstance(value, int):
        return value
    rounded = float(f"{value:.3g}")
    return (
        rounded
        if span[0] <= rounded <= span[1] and abs(rounded - value) < (span[1] - span[0]) / 50
        else value
    )
