"""Creation agents, as in the paper's section 6: programs whose children are other programs."""

from typing import Any

from hayek.core.economy.create import anyone
from hayek.core.economy.nursery import Nursery
from hayek.core.learner import WORK_PER_BIRTH
from hayek.core.market.books import NOBODY

CREATOR_SHARE = 0.5  # of Seed's children
MUTATE_EVERY = 10  # of the creators' children


def seed_creates(nursery: Nursery, language: int) -> None:
    own = nursery.market.languages[language]
    draw = own.random_creator if nursery.rng.random() < CREATOR_SHARE else own.random
    nursery.admit(language, draw(nursery.rng), NOBODY, NOBODY)


def creator_creates(nursery: Nursery, property_rights: bool, slot: int) -> None:
    market, source_slot = nursery.market, NOBODY
    books, language = market.books, market.books.accounts[slot].language

    def model() -> Any:
        nonlocal source_slot
        drawn = anyone(books, language, True)
        source_slot = slot if drawn == NOBODY else drawn
        return market.program(source_slot)

    books.accounts[slot].steps += 1
    program = market.languages[language].create(market.program(slot), nursery.rng, model)
    if program is None:
        market.floor.work += WORK_PER_BIRTH
        return
    if books.turn[0].last_id % MUTATE_EVERY == 0:
        program = nursery.mutant(language, program)
    child = nursery.admit(language, program, slot, source_slot)
    if source_slot != NOBODY and property_rights:
        source = books.accounts[source_slot]
        market.grant(child, [(source.parent_slot, source.parent), *market.holders(source_slot)])
