"""The paper's `create`: the rich have children, and give each an endowment."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from hayek.core.economy.departures.creators import creator_creates, seed_creates
from hayek.core.economy.edits import EditCounts
from hayek.core.economy.fertility import may_breed
from hayek.core.economy.money import MINT, SEEDS, transfer
from hayek.core.economy.rules import Rules, Terms
from hayek.core.economy.seams import MarketRule
from hayek.core.learner import WORK_PER_BIRTH
from hayek.core.market.books import NOBODY, Account
from hayek.core.market.market import Market
from hayek.core.population import MAX_AGENTS, SEED

DRAWS = 10  # tries at drawing a living agent of one language
BROOD = 2000  # births before the auctions of one instance. Each newborn makes every later auction dearer


class Nursery:
    def __init__(
        self, market: Market, rules: Rules, terms: Sequence[Terms], rng: Random, last_id: int
    ) -> None:
        self.market, self.rules, self.terms, self.rng = market, rules, terms, rng
        self.last_id, self._room, self.edits = last_id, 0, EditCounts(market)
        self._breeding_rules = [r for r in market.extra_rules if type(r).parents is not MarketRule.parents]
        creators = any(account.creates for account in market.accounts())
        self.each_auction = creators or any(own.breeding != "steady" for own in terms)
        for language, own in zip(market.languages, terms, strict=True):
            if own.breeding == "creators":
                language.random_creator(Random(0))  # a language that has none says so now

    def create(self) -> bool:
        """Seed, if rich, has a random child, each rich agent a mutant of itself, and each creator its own.

        Returns whether Seed had one. If not, it will have none in this instance.
        """
        books, floor, ledger, last_id = self.market.books, self.market.floor, self.market.ledger, self.last_id
        if floor.auctions == 0:
            self._room = min(floor.population + BROOD, MAX_AGENTS - len(self.terms))
        if floor.population >= self._room:
            floor.breeding = False
            return False
        for language, terms in enumerate(self.terms):
            if terms.breeding == "rich" and ledger.seed_wealth > terms.rich * floor.endowment:
                self.breed(language, NOBODY, NOBODY)
            elif terms.breeding == "creators" and self._seed_can_pay(terms):
                seed_creates(self, language)
        seed_bred = self.last_id > last_id
        for place in range(min(floor.fertile, self._room - floor.population)):
            slot = books.fertile[place]
            if books.accounts[slot].creates:
                creator_creates(self, slot)
            elif self.terms[books.accounts[slot].language].breeding == "rich":
                self.breed(books.accounts[slot].language, slot, slot)
        return seed_bred

    def create_by_extra_rules(self) -> None:
        """Seed stands in for a parent that cannot afford the child."""
        market, floor = self.market, self.market.floor
        for rule in self._breeding_rules:
            slots = market.slots()
            parents = rule.parents(sorted(market.accounts(), key=lambda agent: agent.id), self.rng)
            for slot in [slots[agent.id] for agent in parents][: max(0, MAX_AGENTS - 1 - floor.population)]:
                parent = market.books.accounts[slot]
                self.breed(parent.language, slot if parent.wealth >= floor.endowment else NOBODY, slot)

    def breed(self, language: int, parent_slot: int, source_slot: int, debut: int = 0) -> None:
        if source_slot == NOBODY or self.rng.random() < self.terms[language].random_share:
            program, source_slot = self.market.languages[language].random(self.rng), NOBODY
        else:
            program = self.mutant(language, self.market.programs[source_slot])
        self.admit(language, program, parent_slot, source_slot).debut = debut

    def mutant(self, language: int, model: Any) -> Any:
        return self.market.languages[language].mutate(model, self.rng, partial(self._donor, language, model))

    def admit(self, language: int, program: Any, parent_slot: int, source_slot: int) -> Account:
        market, floor = self.market, self.market.floor
        child = market.admit(language, program)
        child.id = self.last_id = self.last_id + 1
        child.newborn, child.born = True, floor.now
        self._endow(market.books.order[floor.population - 1], parent_slot)
        self.edits.born(child, market.languages[language].last_edits)
        market.languages[language].last_edits = 0
        if source_slot not in (NOBODY, child.parent_slot):
            child.source = market.books.accounts[source_slot].id
        floor.work += WORK_PER_BIRTH
        return child

    def _endow(self, slot: int, parent_slot: int) -> None:
        books, child = self.market.books, self.market.books.accounts[slot]
        terms = self.terms[child.language]
        if parent_slot != NOBODY and (terms.stakes != "credit" or books.accounts[parent_slot].creates):
            self.market.adopt(parent_slot, child)
        payer = MINT if terms.stakes == "minted" else SEEDS if child.parent == SEED else parent_slot
        if payer != SEEDS or self._seed_can_pay(terms):
            child.stake = self.market.floor.endowment
            transfer(books, payer, slot, child.stake)

    def _seed_can_pay(self, terms: Terms) -> bool:
        return terms.stakes == "credit" or self.market.ledger.seed_wealth >= self.market.floor.endowment

    def sponsor(self) -> int:
        rich, books = self.market.floor.rich, self.market.books
        if not rich:
            return NOBODY
        slot = books.rich[int(self.rng.random() * rich)]
        return slot if may_breed(books, books.accounts[slot]) and not books.accounts[slot].creates else NOBODY

    def anyone(self, language: int, creators: bool = False) -> int:
        books, population = self.market.books, self.market.floor.population
        for _ in range(DRAWS if population else 0):
            slot: int = books.order[int(self.rng.random() * population)]
            agent = books.accounts[slot]
            if agent.language == language and not agent.merged and (creators or not agent.creates):
                return slot
        return NOBODY

    def _donor(self, language: int, fallback: Any) -> Any:
        slot = self.anyone(language)
        return fallback if slot == NOBODY else self.market.programs[slot]
