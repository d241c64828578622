"""Who has children, when, and of what code."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from hayek.core.economy.rules import Terms
from hayek.core.market.books import NOBODY, RECENT, Account
from hayek.core.market.market import Market
from hayek.core.population import SEED

WORK_PER_BIRTH = 5000
DRAWS = 10  # tries at drawing a living agent of one language


class Nursery:
    def __init__(self, market: Market, terms: Sequence[Terms], rng: Random, last_id: int) -> None:
        self._market, self._terms, self._rng = market, terms, rng
        self.last_id = last_id
        self.each_auction = any(own.breeding == "rich" for own in terms)

    def before_instance(self, auctions: float) -> None:
        """Steady births. Their debuts are spread over the `auctions` that the instance should last."""
        floor, random = self._market.floor, self._rng.random
        living = floor.population
        for language, terms in enumerate(self._terms):
            if floor.endowment == 0:
                self._create(language, NOBODY, NOBODY)
            # In a mixed market, a language with no rich agent would otherwise have no births ever again.
            elif terms.breeding == "steady" or len(self._terms) > 1:
                for _ in range(int(terms.births + terms.fertility * living + random())):
                    debut = int(random() * auctions)
                    self._create(language, self._sponsor(), self._recent_winner(language), debut)

    def before_auction(self) -> None:
        """Seed, if rich, has a random child, and each rich agent a mutant of itself."""
        floor, books = self._market.floor, self._market.tables.books
        for language, terms in enumerate(self._terms):
            if terms.breeding == "rich" and floor.seed_wealth > terms.rich * floor.endowment:
                self._create(language, NOBODY, NOBODY)
        for place in range(floor.rich):
            slot = books.rich[place]
            language = books.accounts[slot].language
            if self._terms[language].breeding == "rich" and self._is_rich(slot):
                self._create(language, slot, slot)

    def _create(self, language: int, parent_slot: int, source_slot: int, debut: int = 0) -> None:
        market, floor, rng = self._market, self._market.floor, self._rng
        tongue = market.languages[language]
        if source_slot == NOBODY or rng.random() < self._terms[language].random_share:
            program, source_slot = tongue.random(rng), NOBODY
        else:
            model = market.programs[source_slot]
            program = tongue.mutate(model, rng, partial(self._donor, language, model))

        child = market.admit(language, program)
        accounts = market.tables.books.accounts
        child.id = self.last_id = self.last_id + 1
        child.newborn, child.born, child.debut = True, floor.now, debut
        self._endow(child, parent_slot)
        child.source = SEED if source_slot in (NOBODY, child.parent_slot) else accounts[source_slot].id
        floor.work += WORK_PER_BIRTH

    def _endow(self, child: Account, parent_slot: int) -> None:
        floor, accounts = self._market.floor, self._market.tables.books.accounts
        stakes, stake = self._terms[child.language].stakes, floor.endowment
        if parent_slot != NOBODY and stakes != "credit":
            child.parent, child.parent_slot = accounts[parent_slot].id, parent_slot
        if stakes == "minted":
            self._market.ledger.minted += stake
        elif child.parent != SEED:
            accounts[parent_slot].wealth -= stake
        elif stakes == "credit" or floor.seed_wealth >= stake:
            floor.seed_wealth -= stake
        else:
            return
        child.wealth = child.stake = stake

    def _is_rich(self, slot: int) -> bool:
        agent = self._market.tables.books.accounts[slot]
        return agent.wealth > self._terms[agent.language].rich * self._market.floor.endowment

    def _sponsor(self) -> int:
        rich = self._market.floor.rich
        if not rich:
            return NOBODY
        slot = self._market.tables.books.rich[int(self._rng.random() * rich)]
        return slot if self._is_rich(slot) else NOBODY

    def _recent_winner(self, language: int) -> int:
        books, entries = self._market.tables.books, min(self._market.floor.recent, RECENT)
        for _ in range(DRAWS if entries else 0):
            entry = 2 * int(self._rng.random() * entries)
            slot = books.recent[entry]
            agent = books.accounts[slot]
            if agent.id == books.recent[entry + 1] and agent.language == language:
                return slot
        return self._anyone(language)

    def _anyone(self, language: int) -> int:
        books, population = self._market.tables.books, self._market.floor.population
        for _ in range(DRAWS if population else 0):
            slot = books.order[int(self._rng.random() * population)]
            if books.accounts[slot].language == language:
                return slot
        return NOBODY

    def _donor(self, language: int, fallback: Any) -> Any:
        slot = self._anyone(language)
        return fallback if slot == NOBODY else self._market.programs[slot]
