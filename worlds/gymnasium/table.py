"""An environment that has a table of transitions, `P`, as kernels that read that table."""

import re
from itertools import accumulate
from random import Random
from typing import Any

import numpy as np
lazy from gymnasium import spaces

from hayek.core.chance import LOTS
from hayek.core.errors import HayekError
from hayek.core.kernels.primitives import kernel, roll
from hayek.core.plain.oracle import points
from hayek.core.state import (
    FAILED,
    HEADER,
    LIMIT,
    POINTS,
    RUNNING,
    SOLVED,
    SPENT,
    STATUS,
    Cells,
    State,
    new_state,
)
from hayek.core.vocabulary import Action, Primitive, Sense, TextView, Vocabulary
from hayek.core.world import World
from hayek.worlds.gymnasium.naming import Feature, actions_of, countable, features_of
from hayek.worlds.gymnasium.terms import HARMLESS, Step, Terms, layers

SEEN = HEADER
MOST_ROWS = 60_000  # numba keeps no larger constant in its cache
#: An outcome's columns. It happens if the throw is below its bound, and below no earlier one's.
BOUND, NEXT, PAID, ENDING, COLUMNS = range(5)


def has_table(env: Any, steps: list[Step]) -> bool:
    """Whether `P` is the whole truth about it."""
    *wrappers, core = layers(env)
    table, space = getattr(core, "P", None), core.observation_space
    if not (isinstance(table, dict) and isinstance(space, spaces.Discrete)):
        return False
    if any(type(wrapper).__name__ not in HARMLESS for wrapper in wrappers):
        return False
    if space.start or core.action_space.start or getattr(core, "fickle_passenger", False):
        return False
    try:
        widest = max(
            len(table[seen][action]) for seen in range(space.n) for action in range(core.action_space.n)
        )
        return space.n * core.action_space.n * widest <= MOST_ROWS and all(
            step[2:] in [tuple(outcome[1:]) for outcome in table[step.before][step.action]] for step in steps
        )
    except LookupError, TypeError:
        return False


class Tabulated(World):
    name = "gymnasium"

    def __init__(self, env: Any, terms: Terms) -> None:
        self._env, self._terms, self._features = env, terms, features_of(env)
        self._count, choices = int(env.observation_space.n), actions_of(env)
        outcomes = _tabulate(env.unwrapped.P, self._count, len(choices.names), terms)
        senses = [Sense(own.name, _reader(self._column(own)), (), own.gives) for own in self._features]
        marks = np.ravel([self._column(own) for own in countable(self._features)])
        self.vocabulary = Vocabulary(
            [Action("take", _taker(outcomes, SOLVED if terms.rule == "lasting" else FAILED), [choices])],
            senses,
            _text(marks, self._count) if marks.size else None,
        )
        self.is_random = self.has_chance
        self.trained_on = not self.is_random
        shares = getattr(env.unwrapped, "initial_state_distrib", None)
        self._starts = None if shares is None else list(accumulate(map(float, shares)))

    def deal(self, size: int, rng: Random) -> State:
        if self._starts:
            return self._lay_out(rng.choices(range(self._count), cum_weights=self._starts)[0])
        return self._lay_out(int(self._env.reset(seed=rng.getrandbits(31))[0]))

    def read(self, line: str) -> State:
        found = re.fullmatch(r"([0-9]{1,9})\s*(#.*)?", line)
        if not found or int(found[1]) >= self._count:
            raise HayekError(f"expected an observation, from 0 to {self._count - 1}")
        return self._lay_out(int(found[1]))

    def write(self, state: State) -> str:
        parts = [f"{own.name}={own.gives.write(own.read(state[SEEN]))}" for own in self._features]
        return str(state[SEEN]) + f" # {' '.join(parts)}" * (len(parts) > 1)

    def _lay_out(self, seen: int) -> State:
        return new_state([seen], size=1, limit=self._terms.limit)

    def _column(self, feature: Feature) -> Any:
        return np.array([feature.read(seen) for seen in range(self._count)], np.int32)


def _tabulate(table: Any, count: int, actions: int, terms: Terms) -> Any:
    rows = [
        [[own for own in table[seen][action] if own[0]] for action in range(actions)] for seen in range(count)
    ]
    outcomes = np.zeros((count, actions, max(len(own) for row in rows for own in row), COLUMNS), np.int64)
    for seen, action in np.ndindex(count, actions):
        own = rows[seen][action]
        bounds = list(accumulate(share for share, *_ in own))
        for place, (_, after, reward, terminated) in enumerate(own):
            solved = terminated and terms.is_solved(reward)
            paid, ending = (
                reward + terms.prize * solved,
                SOLVED if solved else FAILED if terminated else RUNNING,
            )
            outcomes[seen, action, place] = (
                LOTS * (bounds[place] / bounds[-1]),
                after,
                points(paid),
                ending,
            )
    if outcomes[..., NEXT].min() < 0 or outcomes[..., NEXT].max() >= count:
        raise HayekError("its table leads to an observation that is not in its space")
    return outcomes.astype(np.int32)


@kernel
def _arrive(state: Cells, after: int, paid: int, ending: int, at_limit: int) -> int:
    state[SEEN], state[POINTS] = after, max(1 - 2**31, min(2**31 - 1, state[POINTS] + paid))
    state[STATUS] = at_limit if ending == RUNNING and state[SPENT] + 1 >= state[LIMIT] else ending
    return 1


def _taker(outcomes: Any, at_limit: int) -> Primitive:
    (_, actions, widest, _), flat = outcomes.shape, outcomes.ravel()

    @kernel
    def sure(state: Cells, action: int) -> int:
        at = (state[SEEN] * actions + action) * COLUMNS
        return _arrive(state, int(flat[at + NEXT]), int(flat[at + PAID]), int(flat[at + ENDING]), at_limit)

    @kernel
    def by_chance(state: Cells, action: int) -> int:
        at, throw = (state[SEEN] * actions + action) * widest * COLUMNS, roll(state, LOTS)
        first = at
        for place in range(widest - 1):  # with no branch, since none could be predicted
            at += COLUMNS * (0 < flat[first + place * COLUMNS + BOUND] <= throw)
        return _arrive(state, int(flat[at + NEXT]), int(flat[at + PAID]), int(flat[at + ENDING]), at_limit)

    return sure if widest == 1 else by_chance


def _reader(column: Any) -> Primitive:
    return kernel(lambda state: int(column[state[SEEN]]))


def _text(marks: Any, count: int) -> TextView:
    length = kernel(lambda state, group: int(marks[group * count + state[SEEN]]))
    return TextView(len(marks) // count, "i", length, kernel(lambda state, group, place: 0))
