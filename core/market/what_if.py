"""Questions put to a frozen market: what happens without some agents, and what one program would do."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from hayek.core.learner import Setup
from hayek.core.market.books import ABSTAINED, BARRED, NO_MOVE, NOT_ASKED, OVERRAN, REVISITED
from hayek.core.market.frozen import FrozenMarket
from hayek.core.market.market import Bidding
from hayek.core.population import Agent, Population
from hayek.core.state import LIMIT, MOVES, SPENT, State
from hayek.core.vocabulary import Use

NEVER = 2**62
BOUNDLESS = 1e300
#: Why agents did not bid, to follow their number.
SILENCES = {
    NO_MOVE: "would do nothing",
    ABSTAINED: "abstained",
    REVISITED: "would go back to an earlier state",
    OVERRAN: "would pass the limit on actions",
    BARRED: "would break one of the `extra_rules`",
    NOT_ASKED: "cannot bid here",
}


@contextmanager
def absent(frozen: FrozenMarket, ids: Collection[int]) -> Iterator[None]:
    """These sit every auction out, which is far quicker than a new market without them."""
    accounts = frozen.market.arrays.accounts
    slots = np.isin(accounts["id"], list(ids))
    accounts["debut"][slots] = NEVER
    try:
        yield
    finally:
        accounts["debut"][slots] = 0


class Plan(NamedTuple):
    #: None if it does not bid.
    bid: float | None
    moves: list[Use]
    after: State


class Audition:
    """Runs programs one at a time, compiled, with no rivals, no limit on wealth and no state barred."""

    def __init__(self, setup: Setup) -> None:
        self._frozen = FrozenMarket(setup, Population(), Bidding())
        self._languages = [language.name for language in setup.languages]
        self._slots: dict[tuple[int, int], tuple[int, Any]] = {}
        #: How many plans it has run.
        self.runs = 0

    def plan(self, agent: Agent, program: Any, state: State, most: int | None = None) -> Plan:
        """What `program` does in that agent's place. It is stopped after the `most` counted actions."""
        market, start = self._frozen.market, state[:]
        start[MOVES] = 0
        if most is not None:
            start[LIMIT] = min(start[LIMIT], start[SPENT] + most)
        slot = self._slot(agent, program)
        first, population = market.books.order[0], market.floor.population
        market.books.order[0], market.floor.population = slot, 1
        try:
            sale = next(self._frozen.sales(start))
        finally:
            market.books.order[0], market.floor.population = first, population
        self.runs += 1
        return Plan(None if sale.winner is None else sale.bid, sale.moves, sale.after)

    def _slot(self, agent: Agent, program: Any) -> int:
        """Programs need not be hashable, so each is kept, and known by its address."""
        if (key := (agent.id, id(program))) not in self._slots:
            market = self._frozen.market
            account = market.admit(self._languages.index(agent.language), program)
            account.id, account.wealth = agent.id, BOUNDLESS
            account.price = max(account.price, 0.0)
            self._slots[key] = market.books.order[market.floor.population - 1], program
        return self._slots[key][0]
