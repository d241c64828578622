"""Finds what stands for progress in a world. It knows the world only by its contract."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter
from statistics import fmean, pstdev
from typing import NamedTuple

from hayek.core.state import POINTS, SIZE, SOLVED, STATUS, State
from hayek.core.vocabulary import Number, Use
from hayek.core.world import World

MAX_GAUGES = 100
STEADY = 0.8  # the share of instances that went well over which a gauge must move the same way
SAMPLED = 200  # such instances

Gauge = Callable[[State], int]
#: The first and last states of an instance in which the score rose.
Advance = tuple[State, State]


class Trend(NamedTuple):
    """A gauge that goes one way from the start of a solved instance to its end."""

    name: str
    gauge: Gauge
    sign: int
    #: Where it stands when that state's instance is solved, if that is known.
    goal: Gauge | None = None

    def gain(self, before: State, after: State) -> int:
        return self.sign * (self.gauge(after) - self.gauge(before))

    def describe(self, forwards: bool = True) -> str:
        return f"{'raise' if (self.sign > 0) == forwards else 'lower'} {self.name}"

    def distance(self, state: State) -> int | None:
        return None if self.goal is None else self.sign * (self.goal(state) - self.gauge(state))


def progress_of(world: World, advances: Sequence[Advance], solvable: bool) -> Trend | None:
    """The steadiest sense. A population that gets nowhere shows none, so the world's stages, its one plain
    number or its goals may have to do. With nothing to solve, progress is what the world pays."""
    if not solvable:
        return Trend(world.points, itemgetter(POINTS), 1)
    senses, advances = numeric_senses(world), _spread(advances)
    plain = [name for name in senses if " " not in name]
    if world.stages:
        same = (name for name in plain if all(senses[name](end) == world.stage(end) for _, end in advances))
        return Trend(next(same, "the stage"), world.stage, 1, lambda _: len(world.stages) - 1)
    if trend := _steadiest(senses, advances):
        return trend._replace(goal=_goal(trend.gauge, [end for _, end in advances if end[STATUS] == SOLVED]))
    if len(plain) == 1 and not advances:
        return Trend(plain[0], senses[plain[0]], 1)
    view = world.vocabulary.relations
    return Trend("goals met", view.kernels.met, 1, view.kernels.goals) if view else None


def work_of(world: World, advances: Sequence[Advance]) -> Trend | None:
    """The group of the world's text that grows or shrinks most steadily."""
    if (text := world.vocabulary.text) is None:
        return None

    def length(group: int, state: State) -> int:
        return text.length(state, group)

    lengths = {f"the length of group {group}": partial(length, group) for group in range(text.groups)}
    return _steadiest(lengths, _spread(advances))


def telling_senses(world: World, changes: Sequence[tuple[State, State]]) -> dict[str, Gauge]:
    """Those without arguments that ever change. The rarest change tells most, so it comes first."""
    senses = {str(each): partial(_read, each) for each in world.vocabulary.readings if not each.arguments}
    changes = _spread(changes)
    times = {name: sum(read(old) != read(new) for old, new in changes) for name, read in senses.items()}
    return {name: senses[name] for name in sorted(times, key=times.__getitem__)[:MAX_GAUGES] if times[name]}


def numeric_senses(world: World) -> dict[str, Gauge]:
    readings = [reading for reading in world.vocabulary.readings if isinstance(reading.gives, Number)]
    readings.sort(key=lambda reading: len(reading.arguments))
    return {str(reading): partial(_read, reading) for reading in readings[:MAX_GAUGES]}


def _read(reading: Use, state: State) -> int:
    return int(reading.word.kernel(state, *reading.arguments))


def _spread(advances: Sequence[Advance]) -> Sequence[Advance]:
    return advances[:: 1 + len(advances) // SAMPLED]


def _steadiest[G: Gauge](gauges: dict[str, G], advances: Sequence[Advance]) -> Trend | None:
    best, trend = 0.0, None
    for name, gauge in gauges.items():
        changes = [(gauge(end) - gauge(start)) / start[SIZE] for start, end in advances]
        sign = 1 if sum(changes) > 0 else -1
        if changes and fmean(sign * change > 0 for change in changes) >= STEADY:
            steadiness = abs(fmean(changes)) / (pstdev(changes) + 0.1)
            if steadiness > best or (steadiness == best and sign > 0 and trend and trend.sign < 0):
                best, trend = steadiness, Trend(name, gauge, sign)
    return trend


def _goal(gauge: Gauge, solved: list[State]) -> Gauge | None:
    if solved and all(gauge(end) == end[SIZE] for end in solved):
        return itemgetter(SIZE)
    if len(values := set(map(gauge, solved))) == 1 and len(solved) > 1:
        return lambda _: min(values)
    return None
