"""An episode is an instance, `take` is the one action, and the parts of the observation are the senses."""

import copyreg
import re
from abc import ABCMeta
from collections.abc import Hashable, Iterator
from copy import deepcopy
from functools import lru_cache
from random import Random
from typing import Any, ClassVar

from attrs import frozen

from hayek.core.errors import HayekError
from hayek.core.options import Value, setting
from hayek.core.plain.oracle import POINTS_A_UNIT
from hayek.core.state import FAILED, POINTS, SOLVED, SPENT, STATUS, State
from hayek.core.world import World
from hayek.worlds.gymnasium.making import make, recipe
from hayek.worlds.gymnasium.naming import actions_of, features_of
from hayek.worlds.gymnasium.stepping import Stepped
from hayek.worlds.gymnasium.table import Tabulated, has_table
from hayek.worlds.gymnasium.terms import LONGEST, RULES, Terms, probe

VALIDATED = 50  # episodes in a round
#: An agent is one rule that fires once, so that its bid can learn the value of the states that it acts in.
#: It outlives bad luck, and dies of being outbid.
VALUING: dict[str, Value] = {
    "max_rules": 1,
    "max_firings": 1,
    "rebid": 0.2,
    "margin": 0.05,
    "cushion": 1.0,
    "idle": 200,
    "stakes": "credit",
    "births": 1.0,
    "tax": 1e-7,
    "action_tax": 0.0,
}
GENEROUS = 100.0  # a step's reward


@frozen
class EpisodeOptions:
    limit: int = setting(
        0, "Steps in an episode; 0 means the environment's own limit, or else 200.", high=LONGEST
    )
    solved: str = setting(
        "auto",
        "What counts as solved: any `ending` before the limit, one that is `paid`, or `lasting` to the "
        "limit; `auto` goes by the rewards.",
        choices=RULES,
    )


@frozen
class GymnasiumOptions(EpisodeOptions):
    id: str = setting("FrozenLake-v1", "The environment, as `gymnasium.make` names it.")
    arguments: str = setting(
        "", "Keywords for `gymnasium.make`, such as `is_slippery=False, map_name='8x8'`."
    )


class Gymnasium(World):
    """A Gymnasium environment with discrete actions."""

    name = "gymnasium"
    Options: ClassVar[type[Any]] = GymnasiumOptions
    options: GymnasiumOptions
    sizes, max_size = (1,), 1
    language = "production"
    suits = {f"{name}.{key}": own for name in ("production", "post") for key, own in VALUING.items()} | {
        "production.variable": 0.1
    }
    #: In a class that was made for an environment object, which then takes the place of `id`.
    given: ClassVar[Any] = None

    def __init__(self, options: GymnasiumOptions | None = None) -> None:
        super().__init__(options)
        self._inner, self._terms = _opened(type(self), self.options)
        self.vocabulary = self._inner.vocabulary
        self.revisits, self.trained_on = self._inner.is_random, self._inner.trained_on

    @classmethod
    def around(cls, env: Any) -> tuple[type[Gymnasium], dict[str, object]]:
        """The world and the settings for an environment object. Where they can, the settings make it anew."""
        if not hasattr(env, "unwrapped") or hasattr(env, "num_envs"):
            raise HayekError(f"a world is a name, a class or one Gymnasium environment, not {env!r:.100}")
        settings = recipe(env)
        return (cls, settings) if settings else (_class_for(env), {})

    def deal(self, size: int, rng: Random) -> State:
        return self._inner.deal(size, rng)

    def deal_held_out(self, size: int, rng: Random) -> Iterator[State]:
        return self._inner.deal_held_out(size, rng)

    @property
    def has_stock(self) -> bool:
        return self.trained_on

    def sample(self, size: int, rng: Random) -> list[State]:
        return [self.deal(size, rng) for _ in range(VALIDATED)]

    def identify(self, instance: State) -> Hashable:
        return self._inner.identify(instance)

    def worth(self, state: State) -> float:
        return 1 / POINTS_A_UNIT

    def top_reward(self, size: int) -> float:
        """An environment does not say, so this is a guess from above."""
        return self._terms.prize + max(GENEROUS, self._terms.wage) * self._terms.limit

    def measure(self, state: State) -> dict[str, float]:
        """The return is the environment's own. If play stopped early, each step left has its usual cost."""
        terms, solved = self._terms, state[STATUS] == SOLVED
        idled = 0 if state[STATUS] in (SOLVED, FAILED) else terms.limit - state[SPENT]
        earned = state[POINTS] / POINTS_A_UNIT - terms.prize * solved + min(0.0, terms.wage) * idled
        return {"solved": float(solved), "return": round(earned, 6)}

    def read(self, line: str) -> State:
        return self._inner.read(line)

    def write(self, state: State) -> str:
        return self._inner.write(state)

    def draw(self, state: State) -> str:
        return self._inner.draw(state)


@lru_cache(16)
def _opened(kind: type[Gymnasium], options: GymnasiumOptions) -> tuple[Tabulated | Stepped, Terms]:
    env = make(options.id, options.arguments) if kind.given is None else deepcopy(kind.given)
    name = options.id if kind.given is None else type(env.unwrapped).__name__
    try:
        actions_of(env), features_of(env)
        steps = probe(env)
        terms = Terms.of(env, steps, options.limit, options.solved)
        return Tabulated(env, terms) if has_table(env, steps) else Stepped(env, terms, (kind, options)), terms
    except Exception as error:
        cause = error if isinstance(error, HayekError) else f"it raised {type(error).__name__}: {error}"
        raise HayekError(f"{name} cannot be a world: {cause}") from error


class _Wrapping(ABCMeta):
    """The type of a class that is made for one environment. Such a class is sent to a worker as that."""


def _class_for(env: Any) -> Any:
    name = re.sub(r"[^a-z0-9]+", "-", f"gym-{type(env.unwrapped).__name__}".lower())
    return _Wrapping(
        type(env.unwrapped).__name__, (Gymnasium,), {"name": name, "given": env, "Options": EpisodeOptions}
    )


copyreg.pickle(_Wrapping, lambda kind: (_class_for, (vars(kind)["given"],)))
