"""Sorts a win by what it did. It knows the world only by its vocabulary."""

from collections.abc import Callable
from functools import partial
from statistics import fmean, pstdev
from typing import NamedTuple

from hayek.core.market.frozen import Sale
from hayek.core.state import RUNNING, SIZE, STATUS, State
from hayek.core.vocabulary import Number, Use
from hayek.core.world import World

MAX_GAUGES = 100
STEADY = 0.8  # the share of solved instances over which a gauge must move the same way

Gauge = Callable[[State], int]


class Trend(NamedTuple):
    """A gauge that goes one way from the start of a solved instance to its end."""

    name: str
    gauge: Gauge
    sign: int

    def gain(self, sale: Sale) -> int:
        return self.sign * (self.gauge(sale.after) - self.gauge(sale.before))

    def describe(self, forwards: bool = True) -> str:
        return f"{'raise' if (self.sign > 0) == forwards else 'lower'} {self.name}"


class Sorter:
    def __init__(self, world: World, solved: list[tuple[State, State]]) -> None:
        """`solved` holds the first and last states of instances that went well."""
        self.senses = _numeric_senses(world)
        self._work = _steadiest(_group_lengths(world), solved)
        self._progress = _steadiest(self.senses, solved) or self._work

    def kind(self, sale: Sale) -> tuple[str, str]:
        """A role's name, and what its members do."""
        progress, work = self._progress, self._work
        if sale.after[STATUS] != RUNNING and sale.moves and getattr(sale.moves[-1].word, "final", True):
            if progress and 2 * progress.gain(sale) > sale.before[SIZE] > 2:
                return "building and closing", f"{progress.describe()} most of the way, and end the instance"
            return "closing", "end the instance"
        gain = progress.gain(sale) if progress else 0
        if progress and gain > 0:
            return "building", progress.describe()
        if work and work.gain(sale) < 0:
            return "clearing", work.describe(forwards=False)
        if progress and gain < 0:
            return "undoing", progress.describe(forwards=False)
        return "rearranging", f"act, but do not {progress.describe()}" if progress else "act, and sell on"


def _numeric_senses(world: World) -> dict[str, Gauge]:
    readings = [reading for reading in world.vocabulary.readings if isinstance(reading.gives, Number)]
    return {str(reading): partial(_read, reading) for reading in readings[:MAX_GAUGES]}


def _read(reading: Use, state: State) -> int:
    return reading.word.kernel(state, *reading.arguments)


def _group_lengths(world: World) -> dict[str, Gauge]:
    if (text := world.vocabulary.text) is None:
        return {}

    def length(group: int, state: State) -> int:
        return text.length(state, group)

    return {f"the length of group {group}": partial(length, group) for group in range(text.groups)}


def _steadiest(gauges: dict[str, Gauge], solved: list[tuple[State, State]]) -> Trend | None:
    best, trend = 0.0, None
    for name, gauge in gauges.items():
        changes = [(gauge(end) - gauge(start)) / start[SIZE] for start, end in solved]
        sign = 1 if sum(changes) > 0 else -1
        if changes and fmean(sign * change > 0 for change in changes) >= STEADY:
            steadiness = abs(fmean(changes)) / (pstdev(changes) + 0.1)
            if steadiness > best:
                best, trend = steadiness, Trend(name, gauge, sign)
    return trend
