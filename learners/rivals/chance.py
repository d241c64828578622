"""The floor for every comparison."""

from typing import Any

from hayek.core.kernels.linking import link_world
from hayek.core.kernels.primitives import kernel
from hayek.core.learner import Learner, Policy, Setup
from hayek.core.market.engine import Body
from hayek.core.population import Population
from hayek.core.vocabulary import Call, Primitive, Vocabulary
from hayek.learners.pupil import Player
from hayek.learners.rivals.lookahead import STUCK, advance, begin, choose, must_pause, open_slate, respond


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
        market = open_slate(setup, span=1, revisits=True)
        market.tables.arrays.dials["exploration"] = 1
        return Player(market, population, market.engine.link_world(_linked))


@kernel
def indifferent(call: Call, slate: Any) -> float:
    return 0.0


@kernel
def wander(call: Call, tick: Primitive, slate: Any, dice: int) -> int:
    begin(slate, dice)
    while choose(call, indifferent, slate) != STUCK:
        respond(tick, slate)
        advance(slate)
        if must_pause(slate):
            return 1
    return 0


def _linked(vocabulary: Vocabulary, tick: Primitive) -> Body:
    call = link_world(vocabulary)
    return kernel(lambda slate, dice: wander(call, tick, slate, dice))
