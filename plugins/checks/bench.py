"""Sample programs and states of one language in one world, and a guarded way to run them."""

from array import array
from functools import cached_property
from itertools import cycle
from numbers import Integral, Real
from random import Random
from typing import Any, NamedTuple

from hayek.core.kernels.linking import link_world
from hayek.core.language import Language
from hayek.core.market.engine import plain_kernel
from hayek.core.state import DICE, LIMIT, MOVES, RUNNING, SCENERY, STATUS, Cells, State
from hayek.core.vocabulary import TEXT_LENGTH, TEXT_SYMBOL, Choice
from hayek.core.world import World
from hayek.plugins.checks.checkup import Unsafe, require
from hayek.plugins.checks.guards import Guarded

FAMILIES, GENERATIONS = 30, 8
STATES = 24
MOST_ACTIONS = 20


class Outcome(NamedTuple):
    #: None if it does not bid.
    bid: float | None
    state: State


class Bench:
    def __init__(self, world: World, language: Language[Any]) -> None:
        self.world, self.language = world, language
        self._call = link_world(world.vocabulary)

    @cached_property
    def programs(self) -> list[Any]:
        return self.breed(Random(0))

    @cached_property
    def states(self) -> list[State]:
        """Small instances, some of them a few moves in."""
        rng, states = Random(0), []
        for number in range(STATES):
            state = self.deal(min(1 + number % 6, self.world.max_size), rng)
            for move in rng.choices(self.world.vocabulary.moves, k=number // 6):
                later, (word, a, b, c) = state[:], move.encoded
                self._call(word, later, a, b, c)
                state = later if later[STATUS] == RUNNING else state
            state[MOVES] = 0
            states.append(state)
        return states

    @property
    def cases(self) -> list[tuple[Any, State]]:
        return list(zip(self.programs * 2, cycle(self.states[1:])))

    def deal(self, size: int, rng: Random) -> State:
        """With few actions allowed, since a plan that takes them all is slow uncompiled."""
        state = self.world.deal(size, rng)
        state[LIMIT] = min(state[LIMIT], MOST_ACTIONS)
        return state

    def breed(self, rng: Random, families: int = FAMILIES) -> list[Any]:
        programs = [self.language.random(rng) for _ in range(families)]
        for parent in range(families * (GENERATIONS - 1)):
            programs.append(self.language.mutate(programs[parent], rng, lambda: rng.choice(programs)))
        return programs

    def run(self, program: Any, start: State) -> Outcome:
        state, language = start[:], self.language
        code = array("i", language.encode(program) if language.kernel else bytes(4))
        kernel = language.kernel or plain_kernel(language, [program])

        def call(number: int, _: Cells, a: int, b: int, c: int) -> int:
            self._vet(number, state, (a, b, c))
            return self._call(number, state, a, b, c)

        # A relational view's kernels are the world's own, and are handed the state directly.
        writable = range(state[SCENERY]) if "relations" in language.needs else {DICE}
        result: Any = kernel(call, Guarded("code", code), 0, Guarded("state", state, writable))
        paired = isinstance(result, tuple) and len(result) == 2
        require(
            paired
            and isinstance(result[0], Real)
            and isinstance(result[1], Integral)
            and int(result[1]) >= 0,
            lambda: f"running a program gave {result!r}, not a bid and a count of steps from 0 up",
        )
        state[DICE] = 0
        if not (state[MOVES] and result[0] >= 0):
            return Outcome(None, state)
        return Outcome(0.0 if language.fixed_bids else result[0], state)

    def show(self, program: Any) -> str:
        return self.language.format(program)[:600]

    def _vet(self, number: int, state: State, arguments: tuple[int, int, int]) -> None:
        """A world puts up with any number, but with no other kind of wrong argument."""
        words, text = self.world.vocabulary.words, self.world.vocabulary.text
        if not all(isinstance(value, Integral) for value in (number, *arguments)):
            raise Unsafe(
                f"it calls the world with {number!r} and {arguments}, which are not all whole numbers"
            )
        if text and number in (TEXT_LENGTH, TEXT_SYMBOL):
            group, place, _ = arguments
            if not 0 <= group < text.groups or (
                number == TEXT_SYMBOL and not 0 <= place < text.length(state, group)
            ):
                raise Unsafe(f"it reads the text at group {group}, place {place}, where there is nothing")
        elif not 0 <= number < len(words):
            raise Unsafe(f"it calls word {number}, but the world has {len(words)}")
        else:
            for kind, value in zip(words[number].takes, arguments, strict=False):
                if isinstance(kind, Choice) and value not in kind.values:
                    raise Unsafe(
                        f"it gives {words[number].name} the {kind.name} {value}, which does not exist"
                    )
