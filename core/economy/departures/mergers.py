"""`merge_after`: the winners of a rare success are joined into one agent."""

from collections import Counter
from typing import Any, NamedTuple

from hayek.core.economy.create import Nursery
from hayek.core.market.books import NOBODY


class Merger(NamedTuple):
    language: int
    program: Any


class Mergers:
    def __init__(self, nursery: Nursery) -> None:
        self._nursery = nursery
        self.droughts: Counter[int] = Counter()  # by topic, the failures since it last paid

    def propose(self, topic: int, payoff: float) -> Merger | None:
        """Joins the winners of the instance just played, if it ended a drought."""
        market, drought = self._nursery.market, self.droughts[topic]
        self.droughts[topic] = 0 if payoff else drought + 1
        if not (payoff and 0 < self._nursery.rules.merge_after <= drought):
            return None
        slots = market.arrays.buyers[: market.floor.auctions].tolist()
        language, *others = {market.books.accounts[slot].language for slot in slots}
        if others or len(slots) < 2:
            return None
        program = market.languages[language].join([market.programs[slot] for slot in slots])
        return None if program is None else Merger(language, program)

    def launch(self, merger: Merger) -> None:
        self._nursery.admit(*merger, self._nursery.sponsor(), NOBODY).merged = True
