"""One complex agent's life. Its three inner agents all see what it perceives and does."""

from collections import namedtuple
from functools import lru_cache
from typing import Any

from hayek.core.kernels.linking import LOG_ENTRY, link_world
from hayek.core.kernels.primitives import kernel
from hayek.core.kernels.records import Record, record
from hayek.core.market.books import Books
from hayek.core.market.engine import LINKS_KEPT, Body
from hayek.core.state import AUCTIONS, EXHAUSTED, MOVES, POINTS, RUNNING, STATUS
from hayek.core.vocabulary import Call, Primitive, Vocabulary
from hayek.learners.parenting.memories import Perceive, link_perception, remembered

COLDEST = 0.01
FAINT = 1e-30  # the temperature once exploration has stopped: it still breaks ties between untried moves
LOTS = 2**24
NOISES = 2**12
STEPS_PER_ACTION = 10  # an impossible action is free, so the limit on actions alone would not end a life


@record
class Nature(Record):
    memories: int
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


#: `heritage` is genes, then each parent's advice. The last three are by memory and move: its
#: Q-value, the round in which it was first tried, and the points earned before that.
_OWN = ("nature", "moves", "noise", "heritage", "values", "tried", "earned")
Mind = namedtuple("Mind", Books._fields + _OWN)  # type: ignore[misc]


@kernel
def live(
    call: Call, tick: Primitive, perceive: Perceive, recall: Perceive, moves: int, mind: Any, dice: int
) -> int:
    """Plays `mind.state` to its end, and returns the rounds lived."""
    nature, state, values, table = mind.nature[0], mind.state, mind.values, mind.moves
    # In locals, since compiled code would read a table again after every write to another.
    genes, learner, mother, memories = nature.genes, nature.learner, nature.mother, nature.memories
    rate, discount, cooling, temperature = (
        nature.learning_rate,
        nature.discount,
        nature.cooling,
        nature.temperature,
    )
    memory, past, pasts = perceive(state), 0, memories // nature.perceptions
    for rounds in range(1, STEPS_PER_ACTION * state[AUCTIONS]):
        dice = (dice * 6364136223846793005 + 1442695040888963407) & 0x7FFFFFFFFFFFFFFF
        lot = dice >> 39
        if genes <= lot < learner:
            move = boltzmann(mind, memory * moves, moves, temperature, dice >> 24 & NOISES - 1)
        else:
            move = mind.heritage[((lot >= genes) + (lot >= mother)) * memories + memory] + 0
        if pasts > 1:
            past = (past * nature.steps + move + moves * recall(state)) % pasts

        points, at, choice = state[POINTS], move * LOG_ENTRY, memory * moves + move
        state[MOVES] = 0
        call(table[at], state, table[at + 1], table[at + 2], table[at + 3])
        if state[STATUS] == RUNNING:
            tick(state)
        memory, reward, ended = (
            perceive(state) + past * nature.perceptions,
            state[POINTS] - points,
            state[STATUS] != RUNNING,
        )

        if learner > genes:
            ahead = values[memory * moves]
            for other in range(1, moves):
                ahead = max(ahead, values[memory * moves + other])
            values[choice] += rate * (reward + (0.0 if ended else discount * ahead) - values[choice])
            temperature = temperature * cooling if temperature > COLDEST else FAINT
        if learner < LOTS and not mind.tried[choice]:
            mind.tried[choice], mind.earned[choice] = rounds, points
        if ended:
            return rounds
    state[STATUS] = EXHAUSTED
    return rounds


@kernel
def boltzmann(mind: Any, first: int, moves: int, temperature: float, noise: int) -> int:
    """The greatest value plus Gumbel noise has Boltzmann's distribution, and needs no exponentials."""
    best, top = 0, mind.values[first] + temperature * mind.noise[noise]
    for move in range(1, moves):
        value = mind.values[first + move] + temperature * mind.noise[noise + move]
        best, top = move if value > top else best, max(top, value)
    return best


@lru_cache(LINKS_KEPT)
def link_life(vocabulary: Vocabulary, tick: Primitive) -> Body:
    call, moves = link_world(vocabulary), len(vocabulary.moves)
    perceive, recall = (
        link_perception(call, vocabulary.readings),
        link_perception(call, remembered(vocabulary)),
    )
    return kernel(lambda mind, dice: live(call, tick, perceive, recall, moves, mind, dice))
