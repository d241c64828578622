"""Sets agents' tables up for their lives, and reads back what they would tell their children."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hayek.core.learner import Policy, Setup
from hayek.core.market.engine import finish, linked_once
from hayek.core.market.episode import Episode
from hayek.core.population import Agent, Population
from hayek.core.state import POINTS
from hayek.learners.base import EpisodePolicy
from hayek.learners.parenting.life import FAINT, LOTS, NOISES, WORK_PER_ROUND, Lifetime, Nature, link_life
from hayek.learners.parenting.memories import Memories
from hayek.learners.parenting.options import weights

COHORT = 5  # agents that live in step: more would not fit the processor's cache


class Cohort:
    def __init__(self, setup: Setup, memories: Memories) -> None:
        options, moves = setup.options, setup.world.vocabulary.moves
        entries = COHORT * memories.count * len(moves)
        self.episode = Episode(
            setup,
            nature=np.zeros(1, Nature),
            lives=np.zeros(COHORT, Lifetime),
            moves=np.array([move.encoded for move in moves], np.int32),
            noise=np.random.default_rng(0).gumbel(size=NOISES + len(moves)),
            # By memory: the gene and each parent's advice; and the agent's own advice.
            heritage=np.zeros(0, np.uint8),
            advice=np.zeros(COHORT * memories.count, np.uint8),
            # By memory and move: its Q-value, the round of its first trial, and the points earned before.
            values=np.zeros(entries),
            tried=np.zeros(entries, np.int32),
            earned=np.zeros(entries, np.int32),
        )
        self._live = self.episode.bind(linked_once(link_life, setup.world.vocabulary, self.episode.tick))

        nature, (genes, learner, parents) = self.episode.books.nature[0], weights(options.delta)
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
        episode, count, length = self.episode, len(heritage), self.episode.length
        episode.tables.grow(count * length, "state")
        episode.tables.fill("heritage", heritage.transpose(0, 2, 1).ravel())
        mind, floor = episode.arrays, episode.floor
        states = mind.state[: count * length].reshape(count, length)
        states[1:] = states[0]
        mind.nature["agents"], mind.nature["length"] = count, length
        for table in mind.values, mind.tried, mind.earned:
            table.reshape(COHORT, -1)[:count] = 0
        nature = episode.books.nature[0]
        nature.rounds, nature.heat, nature.dice = 0, nature.temperature, dice
        finish(self._live, 0)
        rounds = int(mind.lives["rounds"][:count].sum())
        floor.work, floor.actions = floor.work + WORK_PER_ROUND * rounds, floor.actions + rounds
        return states[:, POINTS].copy(), mind.advice.reshape(COHORT, -1)[:count].copy()


def generation(cohort: Cohort, population: Population) -> Policy:
    """The instance picks one agent to live it. That agent still learns as it goes, and then forgets."""
    heritage = heritage_of(population.agents)

    def step(_: int) -> int:
        dice = zlib.crc32(cohort.episode.state().tobytes())
        cohort.live(heritage[dice % len(heritage)][None], dice)
        return 0

    return EpisodePolicy(cohort.episode, population, step)


def heritage_of(agents: Sequence[Agent]) -> NDArray[np.uint8]:
    """By agent: genes, mother's advice, father's."""
    tables = b"".join(table for agent in agents for table in agent.program)
    return np.frombuffer(tables, np.uint8).reshape(len(agents), 3, -1)
