"""An episode is an instance, `take` is the one action, and the parts of the observation are the senses."""

from collections.abc import Hashable
from functools import lru_cache
from random import Random
from typing import Any

from attrs import frozen

from hayek.core.errors import HayekError
from hayek.core.options import setting
from hayek.core.state import FAILED, POINTS, SOLVED, SPENT, STATUS, State
from hayek.core.world import World
from hayek.worlds.gymnasium.making import make
from hayek.worlds.gymnasium.naming import actions_of, features_of
from hayek.worlds.gymnasium.table import POINT, Tabulated, has_table
from hayek.worlds.gymnasium.terms import LONGEST, RULES, Terms, probe

VALIDATED = 50  # episodes in a round


@frozen
class GymnasiumOptions:
    id: str = setting("FrozenLake-v1", "The environment, as `gymnasium.make` names it.")
    arguments: str = setting(
        "", "Keywords for `gymnasium.make`, such as `is_slippery=False, map_name='8x8'`."
    )
    limit: int = setting(
        0, "Steps in an episode; 0 means the environment's own limit, or else 200.", high=LONGEST
    )
    solved: str = setting(
        "auto",
        "What counts as solved: any `ending` before the limit, one that is `paid`, or `lasting` to the "
        "limit; `auto` goes by the rewards.",
        choices=RULES,
    )


class Gymnasium(World):
    """A Gymnasium environment with discrete actions."""

    name = "gymnasium"
    Options = GymnasiumOptions
    options: GymnasiumOptions
    sizes, max_size = (1,), 1

    def __init__(self, options: GymnasiumOptions | None = None) -> None:
        super().__init__(options)
        self._inner, self._terms = _opened(self.options)
        self.vocabulary = self._inner.vocabulary
        self.trained_on = not self.has_chance

    def deal(self, size: int, rng: Random) -> State:
        return self._inner.deal(size, rng)

    def sample(self, size: int, rng: Random) -> list[State]:
        return [self.deal(size, rng) for _ in range(VALIDATED)]

    def identify(self, instance: State) -> Hashable:
        return self._inner.identify(instance)

    def worth(self, state: State) -> float:
        return POINT

    def top_reward(self, size: int) -> float:
        return max(1.0, self._inner.best_step) * self._terms.limit

    def measure(self, state: State) -> dict[str, float]:
        """The return is the environment's own. If play stopped early, each step left has its usual cost."""
        terms, solved = self._terms, state[STATUS] == SOLVED
        idled = 0 if state[STATUS] in (SOLVED, FAILED) else terms.limit - state[SPENT]
        earned = state[POINTS] * POINT - terms.prize * solved + min(0.0, terms.wage) * idled
        return {"solved": float(solved), "return": round(earned, 6)}

    def read(self, line: str) -> State:
        return self._inner.read(line)

    def write(self, state: State) -> str:
        return self._inner.write(state)

    def draw(self, state: State) -> str:
        return self._inner.draw(state)


@lru_cache(16)
def _opened(options: GymnasiumOptions) -> tuple[Any, Terms]:
    env = make(options.id, options.arguments)
    try:
        actions_of(env), features_of(env)
        steps = probe(env)
        terms = Terms.of(env, steps, options.limit, options.solved)
        if not has_table(env, steps):
            raise HayekError("it has no table of transitions")
        return Tabulated(env, terms), terms
    except HayekError as error:
        raise HayekError(f"{options.id} cannot be a world: {error}") from None
