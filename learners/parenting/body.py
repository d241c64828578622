"""Sets an agent's tables up for a life, and reads back what it would tell its children."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hayek.core.kernels.linking import still
from hayek.core.kernels.records import view
from hayek.core.learner import Policy, Setup
from hayek.core.market.market import Bidding, Market
from hayek.core.market.tables import Tables
from hayek.core.population import Population
from hayek.core.state import POINTS, State
from hayek.core.vocabulary import Use
from hayek.learners.parenting.life import FAINT, LOTS, NOISES, Mind, Nature, link_life
from hayek.learners.parenting.memories import Memories
from hayek.learners.parenting.options import weights

WORK_PER_ROUND = 4


class Body:
    def __init__(self, setup: Setup, memories: Memories, scene: tuple[int, ...]) -> None:
        world, options, moves = setup.world, setup.options, setup.world.vocabulary.moves
        reals = dict.fromkeys(("noise", "values"), np.float64)
        counts = dict.fromkeys(("moves", "tried", "earned"), np.int32)
        tables = Tables(1, Mind, nature=Nature, heritage=np.uint8, **reals, **counts)
        tables.grow(1, "nature")
        tables.grow(3 * memories.count, "heritage")
        tables.grow(memories.count * len(moves), "values", "tried", "earned")
        tables.fill("moves", np.ravel([move.encoded for move in moves]))
        self.market, self._rounds, self._moves = Market(setup, Bidding(), tables), 0, len(moves)
        self.market.scene = scene
        self._live = self.market.engine.bind(link_life(world.vocabulary, world.tick or still))
        tables.fill("noise", np.random.default_rng(0).gumbel(size=NOISES + len(moves)))

        nature, (genes, learner, parents) = view(tables.arrays.nature)[0], weights(options.delta)
        nature.memories, nature.perceptions, nature.steps = (
            memories.count,
            memories.perceptions,
            memories.steps,
        )
        nature.genes, nature.learner = (
            round(genes * LOTS),
            round((1 - parents) * LOTS if learner else genes * LOTS),
        )
        nature.mother, nature.temperature = round((1 - parents / 2) * LOTS), max(options.temperature, FAINT)
        nature.learning_rate, nature.discount, nature.cooling = (
            options.learning_rate,
            options.discount,
            options.cooling,
        )

    def live(self, heritage: NDArray[np.uint8], instance: State, dice: int, logged: bool = False) -> int:
        """Returns the points earned."""
        self.market.open(instance, logged)
        mind, floor = self.market.tables.arrays, self.market.floor
        mind.heritage[:] = heritage.ravel()
        mind.values[:] = mind.tried[:] = mind.earned[:] = 0
        self._rounds = self._live(dice)
        floor.work, floor.actions = floor.work + WORK_PER_ROUND * self._rounds, floor.actions + self._rounds
        return int(mind.state[POINTS])

    def advice(self, rng: np.random.Generator) -> NDArray[Any]:
        """For each memory, the move after whose first trial the rest of the last life earned most a round."""
        mind = self.market.tables.arrays
        values = np.where(mind.tried, (mind.state[POINTS] - mind.earned) / (self._rounds + 1 - mind.tried), 0)
        best: NDArray[Any] = (
            (values + rng.random(len(values)) * 1e-12).reshape(-1, self._moves).argmax(axis=1)
        )
        return best


class Generation(Policy):
    """The instance picks one agent to live it. That agent still learns as it goes, and then forgets."""

    def __init__(self, body: Body, population: Population) -> None:
        self._body, self._agents, self.work = body, population.agents, 0

    def play(self, instance: State, moves: list[Use] | None = None) -> State:
        dice, market = zlib.crc32(instance.tobytes()), self._body.market
        heritage = np.frombuffer(b"".join(self._agents[dice % len(self._agents)].program), np.uint8)
        self._body.live(heritage, instance, dice, logged=moves is not None)
        if moves is not None:
            moves += market.take_moves()
        self.work = market.floor.work
        return market.state()
