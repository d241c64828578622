"""Who has children, when, and of what code."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple

from hayek.core.economy.edits import EditCounts
from hayek.core.economy.rules import Rules, Terms
from hayek.core.learner import WORK_PER_BIRTH
from hayek.core.market.books import NOBODY, RECENT, Account
from hayek.core.market.market import Market
from hayek.core.market.settlement import may_breed
from hayek.core.population import MAX_AGENTS, SEED

DRAWS = 10  # tries at drawing a living agent of one language
CREATOR_SHARE = 0.5  # of Seed's children, where creators breed
MUTATE_EVERY = 10  # of the creators' children
BROOD = 2000  # births before the auctions of one instance. Each newborn makes every later auction dearer


class Merger(NamedTuple):
    language: int
    program: Any


class Nursery:
    def __init__(
        self, market: Market, rules: Rules, terms: Sequence[Terms], rng: Random, last_id: int
    ) -> None:
        self._market, self._rules, self._terms, self._rng = market, rules, terms, rng
        self.last_id, self._room, self.edits = last_id, 0, EditCounts(market)
        creators = any(account.creates for account in market.accounts())
        self.each_auction = creators or any(own.breeding != "steady" for own in terms)
        for language, own in zip(market.languages, terms, strict=True):
            if own.breeding == "creators":
                language.random_creator(Random(0))  # a language that has none says so now

    def before_instance(self, auctions: float) -> None:
        """Steady births. Their debuts are spread over the `auctions` that the instance should last."""
        floor, random = self._market.floor, self._rng.random
        for language, terms in enumerate(self._terms):
            if floor.endowment == 0:
                self.breed(language, NOBODY, NOBODY)
            # In a mixed market, a language with no rich agent would otherwise have no births ever again.
            elif terms.breeding == "steady" or len(self._terms) > 1:
                births = int(terms.births + terms.fertility * floor.established + random())
                for _ in range(min(births, MAX_AGENTS - 1 - floor.population)):
                    debut = int(random() * auctions)
                    self.breed(language, self._sponsor(), self._recent_winner(language), debut)

    def before_auction(self) -> bool:
        """Seed, if rich, has a random child, each rich agent a mutant of itself, and each creator its own.

        Returns whether Seed had one. If not, it will have none in this instance.
        """
        market, floor, last_id = self._market, self._market.floor, self.last_id
        if floor.auctions == 0:
            self._room = min(floor.population + BROOD, MAX_AGENTS - len(self._terms))
        if floor.population >= self._room:
            floor.breeding = False
            return False
        for language, terms in enumerate(self._terms):
            if terms.breeding == "rich" and floor.seed_wealth > terms.rich * floor.endowment:
                self.breed(language, NOBODY, NOBODY)
            elif terms.breeding == "creators" and (
                terms.stakes == "credit" or floor.seed_wealth >= floor.endowment
            ):
                tongue = market.languages[language]
                draw = tongue.random_creator if self._rng.random() < CREATOR_SHARE else tongue.random
                self._admit(language, draw(self._rng), NOBODY, NOBODY)
        seed_bred = self.last_id > last_id
        for place in range(min(floor.fertile, self._room - floor.population)):
            slot = market.tables.books.fertile[place]
            agent = market.tables.books.accounts[slot]
            if agent.creates:
                self._create(agent.language, slot)
            elif self._terms[agent.language].breeding == "rich":
                self.breed(agent.language, slot, slot)
        return seed_bred

    def merger(self) -> Merger | None:
        """Joins the winners of the instance just played."""
        market = self._market
        slots = market.tables.arrays.buyers[: market.floor.auctions].tolist()
        language, *others = {market.tables.books.accounts[slot].language for slot in slots}
        if others or len(slots) < 2:
            return None
        program = market.languages[language].join([market.programs[slot] for slot in slots])
        return None if program is None else Merger(language, program)

    def launch(self, merger: Merger) -> None:
        self._admit(*merger, self._sponsor(), NOBODY).merged = True

    def breed(self, language: int, parent_slot: int, source_slot: int, debut: int = 0) -> None:
        if source_slot == NOBODY or self._rng.random() < self._terms[language].random_share:
            program, source_slot = self._market.languages[language].random(self._rng), NOBODY
        else:
            program = self._mutant(language, self._market.programs[source_slot])
        self._admit(language, program, parent_slot, source_slot).debut = debut

    def _create(self, language: int, slot: int) -> None:
        market, source_slot = self._market, NOBODY

        def model() -> Any:
            nonlocal source_slot
            drawn = self._anyone(language, creators=True)
            source_slot = slot if drawn == NOBODY else drawn
            return market.programs[source_slot]

        market.tables.books.accounts[slot].steps += 1
        program = market.languages[language].create(market.programs[slot], self._rng, model)
        if program is None:
            market.floor.work += WORK_PER_BIRTH
            return
        if self.last_id % MUTATE_EVERY == 0:
            program = self._mutant(language, program)
        self._admit(language, program, slot, source_slot)
        if source_slot != NOBODY and self._rules.property_rights:
            books = market.tables.books
            source, child_slot = books.accounts[source_slot], books.order[market.floor.population - 1]
            market.grant(child_slot, [(source.parent_slot, source.parent), *market.holders(source_slot)])

    def _mutant(self, language: int, model: Any) -> Any:
        return self._market.languages[language].mutate(
            model, self._rng, partial(self._donor, language, model)
        )

    def _admit(self, language: int, program: Any, parent_slot: int, source_slot: int) -> Account:
        market, floor = self._market, self._market.floor
        child = market.admit(language, program)
        child.id = self.last_id = self.last_id + 1
        child.newborn, child.born = True, floor.now
        self._endow(child, parent_slot)
        self.edits.born(child, market.languages[language].last_edits)
        market.languages[language].last_edits = 0
        if source_slot not in (NOBODY, child.parent_slot):
            child.source = market.tables.books.accounts[source_slot].id
        floor.work += WORK_PER_BIRTH
        return child

    def _endow(self, child: Account, parent_slot: int) -> None:
        floor, accounts = self._market.floor, self._market.tables.books.accounts
        stakes, stake = self._terms[child.language].stakes, floor.endowment
        if parent_slot != NOBODY and (stakes != "credit" or accounts[parent_slot].creates):
            self._market.adopt(parent_slot, child)
        if stakes == "minted":
            self._market.ledger.minted += stake
        elif child.parent != SEED:
            accounts[parent_slot].wealth -= stake
        elif stakes == "credit" or floor.seed_wealth >= stake:
            floor.seed_wealth -= stake
        else:
            return
        child.wealth = child.stake = stake

    def _sponsor(self) -> int:
        rich, books = self._market.floor.rich, self._market.tables.books
        if not rich:
            return NOBODY
        slot = books.rich[int(self._rng.random() * rich)]
        return slot if may_breed(books, books.accounts[slot]) and not books.accounts[slot].creates else NOBODY

    def _recent_winner(self, language: int) -> int:
        books, entries = self._market.tables.books, min(self._market.floor.recent, RECENT)
        for _ in range(DRAWS if entries else 0):
            entry = 2 * int(self._rng.random() * entries)
            slot = books.recent[entry]
            agent = books.accounts[slot]
            if agent.id == books.recent[entry + 1] and agent.language == language:
                return slot
        return self._anyone(language)

    def _anyone(self, language: int, creators: bool = False) -> int:
        books, population = self._market.tables.books, self._market.floor.population
        for _ in range(DRAWS if population else 0):
            slot = books.order[int(self._rng.random() * population)]
            agent = books.accounts[slot]
            if agent.language == language and not agent.merged and (creators or not agent.creates):
                return slot
        return NOBODY

    def _donor(self, language: int, fallback: Any) -> Any:
        slot = self._anyone(language)
        return fallback if slot == NOBODY else self._market.programs[slot]
