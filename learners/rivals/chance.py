"""The floor for every comparison."""

from typing import Any

from hayek.core.kernels.primitives import kernel
from hayek.core.learner import Learner, Policy, Setup
from hayek.core.market.episode import Episode
from hayek.core.population import Population
from hayek.core.vocabulary import Call, Primitive
from hayek.learners.base import EpisodePolicy
from hayek.learners.rivals.lookahead import (
    STUCK,
    advance,
    begin,
    choose,
    lookahead_tables,
    must_pause,
    respond,
)


class RandomPolicy(Learner):
    """Takes any possible action, at random. It learns nothing."""

    name = "random"
    learns = False
    actions = 0

    def __init__(self, setup: Setup, seed: str, start: Population, memory: Any = None) -> None:
        self.work = 0

    def train(self, explore: bool = True) -> None:
        return

    def population(self) -> Population:
        return Population()

    def memory(self) -> None:
        return None

    def report(self) -> dict[str, float]:
        return {}

    @classmethod
    def prepare(cls, setup: Setup) -> None:
        cls.freeze(setup, Population())

    @classmethod
    def freeze(cls, setup: Setup, population: Population) -> Policy:
        episode = Episode(setup, **lookahead_tables(setup, span=1))
        episode.floor.revisits, episode.arrays.dials["exploration"] = True, 1
        return EpisodePolicy(episode, population, episode.link(wander))


@kernel
def indifferent(call: Call, books: Any) -> float:
    return 0.0


@kernel
def wander(call: Call, tick: Primitive, books: Any, dice: int) -> int:
    begin(books, dice)
    while choose(call, indifferent, books) != STUCK:
        respond(tick, books)
        advance(books)
        if must_pause(books):
            return 1
    return 0
