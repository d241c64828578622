"""An environment with no table, as a plain world whose states are its snapshots."""

from collections.abc import Hashable, Iterator
from copy import deepcopy
from functools import cache, partial
from random import Random
from typing import Any, NamedTuple

lazy import gymnasium

from hayek.core.chance import LOTS, THROWER, roll
from hayek.core.errors import HayekError
from hayek.core.plain.cells import digest_in
from hayek.core.plain.digests import digest
from hayek.core.plain.oracle import Outcome
from hayek.core.plain.words import Kind, Word
from hayek.core.plain.world import PlainWorld
from hayek.core.state import FAILED, SOLVED, State
from hayek.core.vocabulary import BOOL, Choice
from hayek.worlds.gymnasium.naming import Feature, actions_of, countable, features_of, is_minigrid
from hayek.worlds.gymnasium.snapshots import Snapshots
from hayek.worlds.gymnasium.terms import HARMLESS, Terms, hushed, layers

PROBES = 100
#: With so few distinct starts among the probes, so many seeds all but surely give each that there is.
FEW_STARTS, STOCK = 60, 1000
MINIGRID_FADE = 0.9  # its reward is 1, less this times the share of the steps that were used


class Moment(NamedTuple):
    data: bytes
    digest: int
    observation: Any

    def __repr__(self) -> str:
        return f"the observation {self.observation!r:.200}"


class Stepped(PlainWorld[Moment]):
    name = "gymnasium"
    sizes, max_size = (1,), 1
    alphabet = "i"
    has_chance = True  # it might throw in any state

    def __init__(self, env: Any, terms: Terms, options: Any) -> None:
        super().__init__(options)
        self._env, self._terms, self._features, self._choices = env, terms, features_of(env), actions_of(env)
        self._counted, self._snapshots = countable(self._features), Snapshots(env)
        self.at_limit = SOLVED if terms.rule == "lasting" else FAILED
        # The core counts the steps. With its own counts held at 0, the environment repeats its states.
        self._clocks = [(layer, "_elapsed_steps") for layer in layers(env) if "_elapsed_steps" in vars(layer)]
        self._bonus = self._first_bonus = 0.0
        if is_minigrid(env) and _keeps_rewards(env):
            self._clocks.append((env.unwrapped, "step_count"))
            self._bonus, self._first_bonus = 1.0, 1 - MINIGRID_FADE / env.unwrapped.max_steps
            self.fading = MINIGRID_FADE * terms.limit / env.unwrapped.max_steps / self.prize(1)
        self._blank = self._snapshots.take()
        self.is_random, starts = self._probe()
        #: Whether training meets all its starts.
        self.trained_on = not self.is_random and starts < 0.99 * PROBES
        self._stock = cache(partial(self._dealt, 1)) if self.trained_on and starts <= FEW_STARTS else None

    def deal(self, size: int, rng: Random) -> State:
        """A reset takes as long as a whole remembered episode, so a few starts are dealt from a stock."""
        if self._stock is None:
            return super().deal(size, rng)
        return self._stock(rng.randrange(STOCK))[:]

    def deal_held_out(self, size: int, rng: Random) -> Iterator[State]:
        while True:
            yield self._dealt(size, rng.getrandbits(48))

    def start(self, size: int, rng: Random) -> Moment:
        self._snapshots.restore(self._blank)
        self._snapshots.seed(seed := rng.getrandbits(31))
        with hushed(self._env):
            return self._moment(self._env.reset(seed=seed)[0])

    def limit(self, size: int) -> int:
        return self._terms.limit

    def prize(self, size: int) -> float:
        return self._terms.prize + self._bonus

    def words(self) -> list[Word]:
        senses = [
            Word(
                own.name,
                partial(_read, own),
                tuple(Kind("", axis.values) for axis in own.takes),
                Kind("", own.gives),
            )
            for own in self._features
        ]
        return [Word("take", self._take, (Kind("", self._choices),)), *senses]

    def text(self, moment: Moment) -> list[str]:
        return ["i" * int(own.read(moment.observation) - own.gives.values[0]) for own in self._counted]

    def show(self, moment: Moment) -> str:
        def value(own: Feature) -> str:
            values = [own.gives.write(int(own.read(moment.observation, *at))) for at in own.places]
            return f"{own.name}={','.join(values)}"

        return " ".join(value(own) for own in self._features if len(own.places) <= 8)

    def depict(self, moment: Moment) -> str:
        if not is_minigrid(self._env):
            return self.show(moment)
        self._snapshots.restore(moment.data)
        return f"{self._env.unwrapped.pprint_grid()}\n{self._env.unwrapped.mission}"

    def digest(self, moment: Moment) -> tuple[int, int]:
        return moment.digest, len(moment.data)

    def identify(self, instance: State) -> Hashable:
        return super().identify(instance) if self.is_random else digest_in(instance)

    def _take(self, moment: Moment, choice: str) -> Outcome:
        """Only a step that throws dice is given any, so that the others are remembered whole."""
        action = int(self._env.action_space.start) + self._choices.names.index(choice)
        dice, result = self._snapshots.dice(), self._step(moment, action)
        if self._snapshots.dice() != dice:
            self._snapshots.seed(roll(moment, LOTS))
            result = self._step(moment, action)
        observation, reward, terminated, truncated, info = result
        reward, terms = float(reward), self._terms
        solved = (
            terms.is_solved(reward, info.get("is_success"))
            if terminated
            else truncated and terms.rule == "lasting"
        )
        return Outcome(
            self._moment(observation), reward - self._first_bonus * solved, solved, terminated or truncated
        )

    def _step(self, moment: Moment, action: int) -> Any:
        self._snapshots.restore(moment.data)
        self._stop_clocks()
        return self._env.step(action)

    def _stop_clocks(self) -> None:
        for layer, name in self._clocks:
            setattr(layer, name, 0)

    def _moment(self, observation: Any) -> Moment:
        self._stop_clocks()
        name = digest(self._snapshots.name(observation))[0]
        return self._oracle.kept(name) or Moment(self._snapshots.take(), name, deepcopy(observation))

    def _probe(self) -> tuple[bool, int]:
        """Whether its steps throw dice, and how many of its starts differed."""
        rng, throws = Random(0), list[int]()
        starts = [self.start(1, rng) for _ in range(PROBES)]
        moment = starts[0]

        def throw(sides: int, _: float) -> int:
            throws.append(sides)
            return 0

        with THROWER.set(throw):
            for start, choice in zip(starts, rng.choices(self._choices.names, k=PROBES), strict=True):
                outcome, again = (self._take(moment, choice) for _ in range(2))
                if (outcome.state.digest, *outcome[1:]) != (again.state.digest, *again[1:]):
                    raise HayekError(
                        "one step from one copy of it gave two results. Let it keep its state in its "
                        "attributes, and throw dice with self.np_random"
                    )
                moment = start if outcome.solved or outcome.failed else outcome.state
        return bool(throws), len({start.digest for start in starts})


def _read(feature: Feature, moment: Moment, *arguments: int) -> Any:
    value = int(feature.read(moment.observation, *arguments))
    return (
        feature.gives.names[value] if isinstance(feature.gives, Choice) and feature.gives != BOOL else value
    )


def _keeps_rewards(env: Any) -> bool:
    *wrappers, _ = layers(env)
    others = gymnasium.ObservationWrapper | gymnasium.ActionWrapper
    return all(type(wrapper).__name__ in HARMLESS or isinstance(wrapper, others) for wrapper in wrappers)
