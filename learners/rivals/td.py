"""TD(lambda) with a neural evaluator. Values are shares of the instance's top reward."""

from random import Random
from typing import Any, cast

import attrs
import numpy as np

from hayek.core.errors import HayekError
from hayek.core.kernels.primitives import copy, kernel, reals
from hayek.core.learner import Policy, Setup
from hayek.core.market.engine import finish
from hayek.core.market.episode import Episode
from hayek.core.options import setting
from hayek.core.population import Agent, Population
from hayek.core.state import RUNNING, SCENERY, SIZE, STATUS, State
from hayek.core.vocabulary import Call, Number, Primitive, Use
from hayek.learners.base import CourseLearner, EpisodePolicy
from hayek.learners.rivals.lookahead import (
    STUCK,
    LookaheadOptions,
    advance,
    begin,
    choose,
    lookahead_tables,
    must_pause,
    respond,
)
from hayek.learners.rivals.network import MAX_WEIGHTS, Network, Weights, inputs_of

MAX_HIDDEN = 128
LEAK = 0.1  # a hidden unit's slope below 0
FIRST_ROW, SCALE, READING = 4, 5, 6  # a reading's entry is its call, then these; a scale of 0 marks a choice


@attrs.frozen
class TemporalOptions(LookaheadOptions):
    hidden: int = setting(20, "Hidden units in a new network.", low=1, high=MAX_HIDDEN)
    learning_rate: float = setting(
        0.002, "How far a weight moves for each unit of error.", high=1, tune=(2e-4, 0.05)
    )
    discount: float = setting(
        0.95, "What the next state's value counts for.", high=1, decisive=True, tune=(0.7, 0.99)
    )
    trace_decay: float = setting(
        0.0, "Lambda: how much of an error reaches the state before.", high=1, tune=(0, 0.9)
    )


class TemporalDifference(CourseLearner):
    """TD(lambda) with a neural evaluator of the world's senses."""

    name = "td"
    Options = TemporalOptions
    options: TemporalOptions
    notation = Network
    suits = {"reach": 1.0}

    def __init__(self, setup: Setup, seed: str, start: Population, memory: Any = None) -> None:
        start = start if start.agents else attrs.evolve(start, agents=self.untrained(setup, 1, seed).agents)
        super().__init__(setup, seed, start, _wired(setup, start))
        self._step = self.episode.link(play)
        self._dials = self.episode.arrays.dials
        self._dials["rate"], self._dials["decay"] = self.options.learning_rate, self.options.trace_decay
        if memory:
            self.restore(memory)

    def train(self, explore: bool = True) -> None:
        topic, instance = self.course.draw(self.rng)
        self._dials["exploration"] = self.options.exploration * explore
        self.episode.open(instance)
        finish(self._step, self.rng.getrandbits(30))
        self.course.record(topic, self.count())

    def population(self) -> Population:
        (agent,) = self.start.agents
        weights = self.episode.arrays.weights.reshape(len(agent.program), -1)
        learned = attrs.evolve(
            agent, program=tuple(map(tuple, weights.tolist())), notes=attrs.evolve(agent.notes, body="")
        )
        return self.holding(learned)

    @classmethod
    def freeze(cls, setup: Setup, population: Population) -> Policy:
        episode = _wired(setup, population if population.agents else cls.untrained(setup, 1, "untrained"))
        return EpisodePolicy(episode, population, episode.link(play))

    @classmethod
    def untrained(cls, setup: Setup, size: int, seed: str) -> Population:
        rng, rows, hidden = Random(seed), cast("Network", setup.languages[0]).rows, setup.options.hidden
        if len(rows) * hidden > MAX_WEIGHTS:
            raise HayekError(
                f"{len(rows)} rows of hidden={hidden} make more than the limit of {MAX_WEIGHTS} weights"
            )
        weights = tuple(tuple(rng.gauss(0, 0.1) for _ in range(hidden)) for _ in rows)
        return Population((Agent(1, Network.name, weights, wealth=1.0),))


class _Scaled(Episode):
    def open(self, instance: State, logged: bool = False) -> None:
        super().open(instance, logged)
        self.floor.worth /= self.world.top_reward(instance[SIZE])


def _wired(setup: Setup, population: Population) -> Episode:
    if len(population.agents) != 1:
        raise HayekError(f"the td learner has one network, not {len(population.agents)}")
    weights: Weights = population.agents[0].program
    if len(weights[0]) > MAX_HIDDEN:
        raise HayekError(f"a network may have {MAX_HIDDEN} hidden units, not {len(weights[0])}")
    readings, entries, row = setup.world.vocabulary.readings, [], 1
    for reading in readings:
        entries += [*reading.encoded, row, _scale(reading)]
        row += len(inputs_of(reading))
    flat, tables = np.ravel(weights).astype(float), lookahead_tables(setup, setup.options.span)
    episode = _Scaled(setup, readings=np.array(entries, np.int64), weights=flat, traces=0 * flat, **tables)
    episode.floor.revisits, dials = setup.options.revisits or setup.world.revisits, tables["dials"]
    dials["readings"], dials["inputs"], dials["hidden"] = len(readings), row, len(weights[0])
    dials["discount"] = setup.options.discount
    return episode


def _scale(reading: Use) -> int:
    return max(1, abs(reading.gives.high)) if isinstance(reading.gives, Number) else 0


@kernel
def stimulus(call: Call, books: Any, reading: int) -> tuple[int, float]:
    """The row of weights that a reading of `books.trial` excites, and how much."""
    table, at = books.readings, reading * READING
    value = call(table[at], books.trial, table[at + 1], table[at + 2], table[at + 3])
    if table[at + SCALE]:
        return table[at + FIRST_ROW], value / table[at + SCALE]
    return table[at + FIRST_ROW] + value, 1.0


@kernel
def forward(call: Call, books: Any, sums: list[float]) -> float:
    dials, weights = books.dials[0], books.weights
    hidden, value = dials.hidden, 0.0
    for unit in range(hidden):
        sums[unit] = weights[unit]
    for reading in range(dials.readings):
        row, strength = stimulus(call, books, reading)
        for unit in range(hidden):
            sums[unit] += strength * weights[row * hidden + unit]
    for unit in range(hidden):
        value += max(sums[unit], LEAK * sums[unit]) * weights[dials.inputs * hidden + unit]
    books.floor[0].work += dials.readings * hidden // 4
    return value


@kernel
def evaluate(call: Call, books: Any) -> float:
    discount: float = books.dials[0].discount
    return discount * forward(call, books, reals(MAX_HIDDEN))


@kernel
def learn(call: Call, books: Any, target: float, decay: float) -> None:
    """Moves the value of `books.state`, and less so those of the states before it, towards `target`."""
    dials, weights, traces, sums = books.dials[0], books.weights, books.traces, reals(MAX_HIDDEN)
    hidden, output = dials.hidden, dials.inputs * dials.hidden
    copy(books.trial, books.state, 0, books.state[SCENERY])
    step = dials.rate * max(-1.0, min(1.0, target - forward(call, books, sums)))
    for at in range(output + hidden):
        traces[at] *= decay
    for unit in range(hidden):
        traces[output + unit] += max(sums[unit], LEAK * sums[unit])
        sums[unit] = weights[output + unit] * (1.0 if sums[unit] > 0 else LEAK)
        traces[unit] += sums[unit]
    for reading in range(dials.readings):
        row, strength = stimulus(call, books, reading)
        for unit in range(hidden):
            traces[row * hidden + unit] += strength * sums[unit]
    for at in range(output + hidden):
        weights[at] = max(-1e3, min(1e3, weights[at] + step * traces[at]))
    books.floor[0].work += output // 4


@kernel
def play(call: Call, tick: Primitive, books: Any, dice: int) -> int:
    dials = books.dials[0]
    begin(books, dice)
    while books.state[STATUS] == RUNNING:
        value = choose(call, evaluate, books)
        value += 0.0 if value == STUCK else respond(tick, books)
        # A random move says nothing about the value of the state before it.
        if dials.rate > 0 and not (dials.explored and value != STUCK):
            learn(call, books, 0.0 if value == STUCK else value, dials.fading)
        dials.fading = 0.0 if dials.explored else dials.discount * dials.decay
        if value == STUCK:
            break
        advance(books)
        if must_pause(books):
            return 1
    return 0
