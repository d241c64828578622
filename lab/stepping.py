"""A world played a move at a time, and its states as rows of numbers."""

from collections.abc import Iterable, Iterator
from itertools import islice, repeat
from random import Random

from hayek.core.kernels.linking import link_world
from hayek.core.state import HEADER, MOVES, RUNNING, STATUS, State
from hayek.core.vocabulary import Use
from hayek.core.world import World

# Bounds on the search for the longest row.
CELLS_DEALT = 200_000
MOVES_REPEATED = 50
WALKS = 10
LONGEST_WALK = 10_000
STEPS_WITHOUT_GROWTH = 30


class Stepper:
    def __init__(self, world: World) -> None:
        self._world, self._text, self._call = world, world.vocabulary.text, link_world(world.vocabulary)

    def step(self, state: State, move: Use) -> tuple[bool, bool]:
        """Whether the move was possible, and whether the world's own move then ended the instance."""
        number, *arguments = move.encoded
        possible, ended = self._call(number, state, *arguments), False
        if self._world.tick and state[STATUS] == RUNNING:
            self._world.tick(state)
            ended = state[STATUS] != RUNNING
        state[MOVES] = 0
        return bool(possible), ended

    def lengths(self, state: State) -> list[int]:
        if text := self._text:
            return [text.length(state, group) for group in range(text.groups)]
        return [] if self._world.vocabulary.senses else [len(state) - HEADER]

    def rows(self, state: State) -> list[list[int]]:
        """The text, whose symbols count from 1. A world with neither text nor senses shows its cells."""
        if text := self._text:
            return [
                [1 + text.symbol(state, group, place) for place in range(length)]
                for group, length in enumerate(self.lengths(state))
            ]
        return [state[HEADER:].tolist() for _ in self.lengths(state)]

    def room(self, instances: Iterable[State]) -> int:
        """The longest row in these instances, or that repeating a move or walking at random makes of them."""
        dealt, cells = [], 0
        for instance in instances:
            dealt.append(instance)
            if (cells := cells + len(instance)) > CELLS_DEALT and len(dealt) >= 2 * WALKS:
                break
        dealt.sort(key=lambda state: max(self.lengths(state), default=0), reverse=True)
        moves, rng = self._world.vocabulary.moves, Random(0)
        walks = [(start, repeat(move)) for start in dealt[:3] for move in moves[:MOVES_REPEATED]]
        wander = iter(lambda: rng.choice(moves), None)
        return max(self._longest(*walk) for walk in [*walks, *((start, wander) for start in dealt[:WALKS])])

    def _longest(self, start: State, moves: Iterator[Use]) -> int:
        state, records, grew = start[:], self.lengths(start), 0
        for count, move in enumerate(islice(moves, LONGEST_WALK)):
            if state[STATUS] != RUNNING or count - grew > STEPS_WITHOUT_GROWTH:
                break
            self.step(state, move)
            if (latest := list(map(max, records, self.lengths(state), strict=True))) != records:
                records, grew = latest, count
        return max(records, default=0)
