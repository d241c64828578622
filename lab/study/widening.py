"""Tells whether a smaller program does anything that the original did not. It knows no language.

A condition can look needless only because other agents keep the bad states away. So programs are tried
alone, and in states off the population's paths as well as on them.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, cycle, islice
from random import Random
from typing import NamedTuple

from hayek.core.kernels.linking import link_world
from hayek.core.market.frozen import Sale
from hayek.core.population import Agent
from hayek.core.state import MOVES, RUNNING, SOLVED, STATUS, State
from hayek.lab.evaluation import deal
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.study.markets import market_of

SMALL_SIZES = range(1, 7)  # where a few moves reach every kind of state
STATES = 400  # of each kind
LONGEST_WALK = 12
NEGLIGIBLE = 1e-7  # a language may break ties between bids in favour of the shorter program


class Case(NamedTuple):
    state: State
    #: What the original does there.
    sale: Sale


class Guard:
    def __init__(self, original: Snapshot, won: Mapping[int | None, Sequence[State]]) -> None:
        """`won` holds, by id, states in which the agent won."""
        world = original.setup.world
        self._original, self._won, self._rng = original, won, Random(0)
        self._call, self._moves = link_world(world.vocabulary), world.vocabulary.moves
        sizes = [size for size in SMALL_SIZES if size <= world.max_size]
        small = [state for size in sizes for state in deal(world, size, STATES // len(sizes), 0, "probing")]
        visited = self._some(list(chain(*won.values())))
        self._common = [*self._strayed(small), *small, *visited, *self._strayed(visited)]
        self._agents = {agent.id: agent for agent in original.agents}
        self._cases: tuple[int, list[Case]] | None = None

    def widened(self, lesser: Agent) -> State | None:
        """A state in which it oversteps the original agent of the same id, if any shows."""
        if self._cases is None or self._cases[0] != lesser.id:
            own = self._some(self._won.get(lesser.id, ()))
            # Near misses show a condition best, and they lie a few moves from where it held.
            states = [*self._strayed(own), *self._common, *own]
            sales = alone(self._original, self._agents[lesser.id], states)
            self._cases = lesser.id, list(map(Case, states, sales, strict=True))
        cases = self._cases[1]
        for place, sale in enumerate(alone(self._original, lesser, [case.state for case in cases])):
            if oversteps(sale, cases[place].sale):
                cases.insert(0, cases.pop(place))  # it is likely to refute the next one too
                return cases[0].state
        return None

    def _some(self, states: Sequence[State]) -> list[State]:
        return self._rng.sample(states, min(STATES, len(states)))

    def _strayed(self, starts: list[State]) -> Iterator[State]:
        for start in islice(cycle(starts), STATES):
            state = start
            for move in self._rng.choices(self._moves, k=self._rng.randint(1, LONGEST_WALK)):
                later, (word, a, b, c) = state[:], move.encoded
                self._call(word, later, a, b, c)
                if later[STATUS] == RUNNING:
                    state, later[MOVES] = later, 0
            yield state


def alone(snapshot: Snapshot, agent: Agent, states: Sequence[State]) -> Iterator[Sale]:
    """What an agent with no rivals does in each state."""
    market = market_of(snapshot.with_agents([agent]))
    return (next(market.sales(state)) for state in states)


def oversteps(new: Sale, old: Sale) -> bool:
    """It may leave moves out. It may not add one, bid more, or newly end the instance unsolved."""
    if new.winner is None:
        return False
    allowed = iter(old.moves)
    spoils = new.after[STATUS] not in (RUNNING, SOLVED, old.after[STATUS])
    return new.bid > old.bid + NEGLIGIBLE or spoils or not all(move in allowed for move in new.moves)
