"""Python's side of a birth: the language writes the child's program."""

from random import Random
from typing import Any

from hayek.core.economy.create import anyone, breed, enrol
from hayek.core.economy.edits import EditCounts
from hayek.core.economy.pedigree import BY_CREATOR, FRESH
from hayek.core.economy.seams import MarketRule
from hayek.core.economy.turn import CONCEIVE, EXTRA_BIRTHS, MATURE, REMEMBER
from hayek.core.market.books import NOBODY
from hayek.core.market.market import Market
from hayek.core.population import MAX_AGENTS


class Nursery:
    def __init__(self, market: Market, rng: Random, edits: EditCounts) -> None:
        self.market, self.rng, self.edits, self._turn = market, rng, edits, market.books.turn[0]
        self._rules = [rule for rule in market.extra_rules if type(rule).parents is not MarketRule.parents]
        self._turn.extra_births = bool(self._rules)

    def errands(self) -> dict[int, Any]:
        return {
            CONCEIVE: self._conceive,
            MATURE: self.edits.mature,
            REMEMBER: self.edits.pedigree.note,
            EXTRA_BIRTHS: self._breed_by_rules,
        }

    def admit(self, language: int, program: Any, parent: int, model: int) -> int:
        created = parent != NOBODY and self.market.books.accounts[parent].creates
        self._ready(language, program, BY_CREATOR * created)
        return enrol(self.market.books, language, parent, model)

    def mutant(self, language: int, model: Any, donor: int | None = None) -> Any:
        """`donor` is the first to be drawn, if the kernel has drawn it."""

        def draw() -> Any:
            nonlocal donor
            slot, donor = anyone(self.market.books, language, False) if donor is None else donor, None
            return model if slot == NOBODY else self.market.program(slot)

        return self.market.languages[language].mutate(model, self.rng, draw)

    def _conceive(self, language: int) -> None:
        if (model := self._turn.model) == NOBODY:
            self._ready(language, self.market.languages[language].random(self.rng), FRESH)
        else:
            self._ready(language, self.mutant(language, self.market.program(model), self._turn.donor))

    def _ready(self, language: int, program: Any, origin: int = 0) -> None:
        own = self.market.languages[language]
        self.edits.born(self.market.ready(language, program), own.last_edits | origin)
        own.last_edits = 0

    def _breed_by_rules(self, _: int) -> None:
        """Seed stands in for a parent that cannot afford the child."""
        market, floor = self.market, self.market.floor
        for rule in self._rules:
            slots = market.slots()
            parents = rule.parents(sorted(market.accounts(), key=lambda agent: agent.id), self.rng)
            for slot in [slots[agent.id] for agent in parents][: max(0, MAX_AGENTS - 1 - floor.population)]:
                parent = market.books.accounts[slot]
                breed(
                    market.books, parent.language, slot if parent.wealth >= floor.endowment else NOBODY, slot
                )
