"""`merge_after`: the winners of a rare success are joined into one agent."""

from collections import Counter
from typing import Any

from hayek.core.economy.create import sponsor
from hayek.core.economy.dealing import Dealer
from hayek.core.economy.nursery import Nursery
from hayek.core.market.books import NOBODY


class Mergers:
    def __init__(self, nursery: Nursery, dealer: Dealer, after: int) -> None:
        self._nursery, self._market, self._dealer, self._after = nursery, nursery.market, dealer, after
        self._proposed: tuple[int, Any] = 0, None  # a language and a program
        self.droughts: Counter[int] = Counter()  # by topic, the failures since it last paid

    def propose(self, paid: int) -> bool:
        """Joins the winners of the instance just played, if it ended a drought."""
        market, topic = self._market, self._dealer.topic()
        drought, self.droughts[topic] = self.droughts[topic], 0 if paid else self.droughts[topic] + 1
        if not paid or drought < self._after:
            return False
        slots = market.arrays.buyers[: market.floor.auctions].tolist()
        language, *others = {market.books.accounts[slot].language for slot in slots}
        if others or len(slots) < 2:
            return False
        self._proposed = language, market.languages[language].join(list(map(market.program, slots)))
        return self._proposed[1] is not None

    def launch(self, _: int) -> None:
        """Admits the merger, and opens the same instance again."""
        market = self._market
        slot = self._nursery.admit(*self._proposed, sponsor(market.books), NOBODY)
        market.books.accounts[slot].merged, market.floor.breeding = True, False
        market.open(self._dealer.lesson().instance)
