"""Complex agents' lives. Each one's three inner agents all see what it perceives and does."""

import math
from typing import Any

from hayek.core.economy.auction import WORK_PER_CALL
from hayek.core.kernels.linking import LOG_ENTRY, link_world
from hayek.core.kernels.primitives import kernel, onward, scrambled
from hayek.core.kernels.records import Record, record
from hayek.core.market.tables import Kernel
from hayek.core.state import AUCTIONS, EXHAUSTED, MOVES, POINTS, RUNNING, STATUS, Cells
from hayek.core.vocabulary import Call, Primitive, Vocabulary
from hayek.learners.parenting.memories import Perceive, link_perception, remembered

COLDEST = 0.01
FAINT = 1e-30  # noise that only breaks ties, as when exploration has stopped
LOTS = 2**24
NOISES = 2**12
WORK_PER_ROUND = 4
STEPS_PER_ACTION = 10  # an impossible action is free, so the limit on actions alone would not end a life


@record
class Nature(Record):
    agents: int
    length: int  # of each one's state
    memories: int
    pasts: int
    perceptions: int
    steps: int
    # Of LOTS: a lot below the first is the genes', below the second the learner's, and so on.
    genes: int
    learner: int
    mother: int
    learning_rate: float
    discount: float
    temperature: float
    cooling: float
    # Where the lives stand between two calls
    rounds: int
    heat: float
    dice: int


@record
class Lifetime(Record):
    first: int  # its first memory, counting through all agents
    memory: int
    past: int
    move: int
    rounds: int
    points: int  # before the latest round


@kernel
def live(call: Call, tick: Primitive, perceive: Perceive, recall: Perceive, moves: int, mind: Any) -> int:
    """Plays every agent's state onward, and returns 0 once all have ended.

    They go in step: one agent's rounds wait on each other, but the processor can overlap different agents'.
    """
    nature, lives = mind.nature[0], mind.lives
    temperature, length, dice, first = nature.heat, nature.length, nature.dice, nature.rounds + 1
    pause = first + WORK_PER_CALL // (WORK_PER_ROUND * nature.agents)
    for agent in range(nature.agents if first == 1 else 0):
        life = lives[agent]
        life.first, life.past, life.rounds = agent * nature.memories, 0, 0
        life.memory = life.first + perceive(mind.state)
    for rounds in range(first, STEPS_PER_ACTION * mind.state[AUCTIONS]):
        for agent in range(nature.agents):
            dice = (dice * 6364136223846793005 + 1) & 0x7FFFFFFFFFFFFFFF
            lives[agent].move = choose(mind, lives[agent].memory, moves, temperature, dice)
        living = False
        for agent in range(nature.agents):
            life, state = lives[agent], onward(mind.state, agent * length)
            if state[STATUS] == RUNNING:
                living, life.rounds, life.points = True, rounds, state[POINTS]
                act(call, tick, recall, moves, mind, life, state)
        for agent in range(nature.agents):
            if lives[agent].rounds == rounds:
                learn(perceive, moves, mind, lives[agent], onward(mind.state, agent * length))
        if not living:
            break
        temperature = temperature * nature.cooling if temperature > COLDEST else FAINT
        if rounds == pause:
            nature.heat, nature.dice, nature.rounds = temperature, dice, rounds
            return 1
    for agent in range(nature.agents):
        state = onward(mind.state, agent * length)
        state[STATUS] = EXHAUSTED if state[STATUS] == RUNNING else state[STATUS]
        advise(mind, lives[agent], state[POINTS], moves, dice)
    return 0


@kernel
def choose(mind: Any, memory: int, moves: int, temperature: float, dice: int) -> int:
    nature, lot = mind.nature[0], dice >> 39
    if nature.genes <= lot < nature.learner:
        return boltzmann(mind, memory * moves, moves, temperature, dice >> 24 & NOISES - 1)
    move: int = mind.heritage[3 * memory + (lot >= nature.genes) + (lot >= nature.mother)]
    return move + 0


@kernel
def act(
    call: Call, tick: Primitive, recall: Perceive, moves: int, mind: Any, life: Lifetime, state: Cells
) -> None:
    nature, move = mind.nature[0], onward(mind.moves, life.move * LOG_ENTRY)
    if nature.pasts > 1:
        life.past = (life.past * nature.steps + life.move + moves * recall(state)) % nature.pasts
    state[MOVES] = 0
    call(move[0], state, move[1], move[2], move[3])
    if state[STATUS] == RUNNING:
        tick(state)


@kernel
def learn(perceive: Perceive, moves: int, mind: Any, life: Lifetime, state: Cells) -> None:
    nature, values, choice = mind.nature[0], mind.values, life.memory * moves + life.move
    life.memory = memory = life.first + life.past * nature.perceptions + perceive(state)
    if nature.learner < LOTS and not mind.tried[choice]:
        mind.tried[choice], mind.earned[choice] = life.rounds, life.points
    if nature.learner > nature.genes:
        ahead = -math.inf
        for move in range(moves):
            ahead = max(ahead, values[memory * moves + move])
        target = state[POINTS] - life.points + (nature.discount * ahead if state[STATUS] == RUNNING else 0.0)
        values[choice] += nature.learning_rate * (target - values[choice])


@kernel
def boltzmann(mind: Any, first: int, moves: int, temperature: float, noise: int) -> int:
    """The greatest value plus Gumbel noise has Boltzmann's distribution, and needs no exponentials."""
    best, top = 0, mind.values[first] + temperature * mind.noise[noise]
    for move in range(1, moves):
        value = mind.values[first + move] + temperature * mind.noise[noise + move]
        best, top = move if value > top else best, max(top, value)
    return best


@kernel
def advise(mind: Any, life: Lifetime, points: int, moves: int, dice: int) -> None:
    """For each memory, the move after whose first trial the rest of this life earned most a round."""
    for memory in range(life.first, life.first + mind.nature[0].memories):
        top, noise = -math.inf, scrambled(dice + memory) & NOISES - 1
        for move in range(moves):
            choice, value = memory * moves + move, FAINT * mind.noise[noise + move]
            if mind.tried[choice]:
                value += (points - mind.earned[choice]) / (life.rounds + 1 - mind.tried[choice])
            mind.advice[memory], top = move if value > top else mind.advice[memory], max(top, value)


def link_life(vocabulary: Vocabulary, tick: Primitive) -> Kernel:
    call, moves = link_world(vocabulary), len(vocabulary.moves)
    perceive, recall = (
        link_perception(call, vocabulary.readings),
        link_perception(call, remembered(vocabulary)),
    )
    return kernel(lambda mind, _: live(call, tick, perceive, recall, moves, mind))
