"""Sets agents' tables up for their lives, and reads back what they would tell their children."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hayek.core.kernels.records import view
from hayek.core.learner import Policy, Setup
from hayek.core.market.engine import finish
from hayek.core.market.market import Bidding, Market
from hayek.core.market.tables import Tables
from hayek.core.population import Agent, Population
from hayek.core.state import POINTS
from hayek.learners.parenting.life import FAINT, LOTS, NOISES, WORK_PER_ROUND, Life, Mind, Nature, link_life
from hayek.learners.parenting.memories import Memories
from hayek.learners.parenting.options import weights
from hayek.learners.pupil import Player

COHORT = 5  # agents that live in step: more would not fit the processor's cache


class Body:
    def __init__(self, setup: Setup, memories: Memories) -> None:
        options, moves = setup.options, setup.world.vocabulary.moves
        reals = dict.fromkeys(("noise", "values"), np.float64)
        letters = dict.fromkeys(("heritage", "advice"), np.uint8)
        counts = dict.fromkeys(("moves", "tried", "earned"), np.int32)
        tables = Tables(1, Mind, nature=Nature, lives=Life, **letters, **reals, **counts)
        tables.grow(1, "nature")
        tables.grow(COHORT, "lives")
        tables.grow(COHORT * memories.count, "advice")
        tables.grow(COHORT * memories.count * len(moves), "values", "tried", "earned")
        tables.fill("moves", np.ravel([move.encoded for move in moves]))
        self.market = Market(setup, Bidding(), tables)
        self._live = self.market.engine.link_world(link_life)
        tables.fill("noise", np.random.default_rng(0).gumbel(size=NOISES + len(moves)))

        nature, (genes, learner, parents) = view(tables.arrays.nature)[0], weights(options.delta)
        nature.memories, nature.perceptions = memories.count, memories.perceptions
        nature.steps, nature.pasts = memories.steps, memories.count // memories.perceptions
        nature.genes, nature.learner = (
            round(genes * LOTS),
            round((1 - parents) * LOTS if learner else genes * LOTS),
        )
        nature.mother, nature.temperature = round((1 - parents / 2) * LOTS), max(options.temperature, FAINT)
        nature.learning_rate, nature.discount = options.learning_rate, options.discount
        nature.cooling = options.cooling

    def live(self, heritage: NDArray[np.uint8], dice: int) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
        """Lets up to a cohort live the open instance, and returns the points and the advice of each."""
        market, count, length = self.market, len(heritage), self.market.length
        market.tables.grow(count * length, "state")
        market.tables.fill("heritage", heritage.transpose(0, 2, 1).ravel())
        mind, floor = market.tables.arrays, market.floor
        states = mind.state[: count * length].reshape(count, length)
        states[1:] = states[0]
        mind.nature["agents"], mind.nature["length"] = count, length
        for table in mind.values, mind.tried, mind.earned:
            table.reshape(COHORT, -1)[:count] = 0
        nature = view(mind.nature)[0]
        nature.rounds, nature.heat, nature.dice = 0, nature.temperature, dice
        finish(self._live, 0)
        rounds = int(mind.lives["rounds"][:count].sum())
        floor.work, floor.actions = floor.work + WORK_PER_ROUND * rounds, floor.actions + rounds
        return states[:, POINTS].copy(), mind.advice.reshape(COHORT, -1)[:count].copy()


def generation(body: Body, population: Population) -> Policy:
    """The instance picks one agent to live it. That agent still learns as it goes, and then forgets."""
    heritage = heritage_of(population.agents)

    def episode(_: int) -> int:
        dice = zlib.crc32(body.market.state().tobytes())
        body.live(heritage[dice % len(heritage)][None], dice)
        return 0

    return Player(body.market, population, episode)


def heritage_of(agents: Sequence[Agent]) -> NDArray[np.uint8]:
    """By agent: genes, mother's advice, father's."""
    tables = b"".join(table for agent in agents for table in agent.program)
    return np.frombuffer(tables, np.uint8).reshape(len(agents), 3, -1)
