"""Finds a world that keeps dice of its own. A bidder simulates with those, and so foresees each throw."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise
from random import Random
from typing import Any

from hayek.core.plain.digests import flattened
from hayek.core.plain.world import PlainWorld
from hayek.core.state import HEADER, POINTS, RUNNING, SCENERY, STATUS, State
from hayek.core.vocabulary import Use
from hayek.core.world import World
from hayek.plugins.checks.guards import Guarded, watchdog

DEALS, MOVES, TRIALS = 24, 25, 60
MANY, WIDE = 12, 1000  # values; and the span of values that no small instance would need

ADVICE = (
    "A bidder simulates its plan with them, so it foresees every throw, and scores come out too high. "
    "Throw with hayek.roll(state, sides) or hayek.chance(state, share) instead."
)
#: The states of one instance, each with the move that was made in it.
Walk = list[tuple[State, Use]]


def own_dice(world: World) -> Iterator[str]:
    walks = list(_walks(world))
    if where := _among_numbers(world, walks) if isinstance(world, PlainWorld) else _among_cells(world, walks):
        yield f"the world seems to keep dice of its own: {where}. {ADVICE}"


def _among_numbers(world: PlainWorld[Any], walks: list[Walk]) -> str:
    rows = [[dict(_numbers(flattened(world.plain(state)))) for state, _ in walk] for walk in walks]
    found = [place for place in _scattered(rows) if _span(rows, place) > WIDE]
    return f"the {rows[0][0][found[0]]} in {world.plain(walks[0][0][0])!r:.200}" if found else ""


def _among_cells(world: World, walks: list[Walk]) -> str:
    walks = [walk for walk in walks if len(walk[0][0]) == len(walks[0][0][0])]
    shown = {cell for walk in walks for state, _ in walk[::5] for cell in _view(world, state)[1]}
    hidden = [cell for cell in range(HEADER, len(walks[0][0][0])) if cell not in shown]
    rows = [[{cell: state[cell] for cell in hidden} for state, _ in walk] for walk in walks]
    suspects = [[cell] for cell in _scattered(rows)]
    # Or it has thrown them all beforehand.
    thrown = [cell for cell in hidden if cell >= walks[0][0][0][SCENERY] and _span(rows, cell)]
    for cells in suspects + [thrown] * (len(thrown) >= MANY):
        if _decides(world, walks, cells):
            return f"state[HEADER + {cells[0] - HEADER}]" + " and the cells after it" * (len(cells) > 1)
    return ""


def _walks(world: World) -> Iterator[Walk]:
    rng = Random(0)
    for _ in range(DEALS):
        state, walk = world.deal(world.sizes[0], rng), []
        for move in rng.choices(world.vocabulary.moves, k=MOVES):
            if state[STATUS] == RUNNING:
                walk.append((state[:], move))
                move.word.kernel(state, *move.arguments)
        yield walk


def _numbers(value: Any, place: tuple[int, ...] = ()) -> Iterator[tuple[Hashable, int]]:
    if isinstance(value, tuple):
        for at, item in enumerate(value):
            yield from _numbers(item, (*place, at))
    elif isinstance(value, int):
        yield place, value


def _span[P](rows: list[list[dict[P, int]]], place: P) -> int:
    values = [row[place] for walk in rows for row in walk if place in row]
    return max(values) - min(values)


def _scattered[P](rows: list[list[dict[P, int]]]) -> Iterator[P]:
    """Numbers that jump by a new amount each time, or that begin far apart in every instance."""
    jumps: Mapping[P, set[tuple[int, int]]] = defaultdict(set)
    for walk in rows:
        for before, after in pairwise(walk):
            for place, value in before.items():
                if after.get(place, value) != value:
                    jumps[place].add((value, after[place] - value))
    for place in rows[0][0]:
        amounts = len({amount for _, amount in jumps[place]})
        starts = {walk[0].get(place) for walk in rows}
        if amounts >= max(MANY, len(jumps[place]) / 2) or (len(starts) >= MANY and _span(rows, place) > WIDE):
            yield place


class _Watched(Guarded):
    def __init__(self, state: State) -> None:
        super().__init__("state", state)
        self.read = set[int]()

    def __getitem__(self, index: int) -> Any:
        self.read.update(range(len(self._cells))[index] if isinstance(index, slice) else [index])
        return super().__getitem__(index)


def _view(world: World, state: State) -> tuple[list[Any], set[int]]:
    """All that programs can see, and the cells that it comes from."""
    cells: Any = _Watched(state)
    seen = [reading.word.kernel(cells, *reading.arguments) for reading in world.vocabulary.readings]
    return [*seen, world.groups(cells), state[STATUS], state[POINTS]], cells.read


def _decides(world: World, walks: list[Walk], cells: list[int]) -> bool:
    """Whether a move comes out differently with another instance's values in these cells."""
    rng, steps = Random(0), [step for walk in walks for step in walk]
    for _ in range(TRIALS):
        (state, move), (donor, _) = rng.choices(steps, k=2)
        one, other = state[:], state[:]
        for cell in cells:
            other[cell] = donor[cell]
        with suppress(Exception), watchdog("a move"):  # the mixture may be no state of this world
            for each in one, other:
                move.word.kernel(each, *move.arguments)
            if _view(world, one)[0] != _view(world, other)[0]:
                return True
    return False
