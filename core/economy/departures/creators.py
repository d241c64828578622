"""Creation agents, as in the paper's section 6: programs whose children are other programs."""

from typing import TYPE_CHECKING, Any

from hayek.core.learner import WORK_PER_BIRTH
from hayek.core.market.books import NOBODY

if TYPE_CHECKING:
    from hayek.core.economy.create import Nursery

CREATOR_SHARE = 0.5  # of Seed's children
MUTATE_EVERY = 10  # of the creators' children


def seed_creates(nursery: Nursery, language: int) -> None:
    own = nursery.market.languages[language]
    draw = own.random_creator if nursery.rng.random() < CREATOR_SHARE else own.random
    nursery.admit(language, draw(nursery.rng), NOBODY, NOBODY)


def creator_creates(nursery: Nursery, slot: int) -> None:
    market, source_slot = nursery.market, NOBODY
    books, language = market.books, market.books.accounts[slot].language

    def model() -> Any:
        nonlocal source_slot
        drawn = nursery.anyone(language, creators=True)
        source_slot = slot if drawn == NOBODY else drawn
        return market.programs[source_slot]

    books.accounts[slot].steps += 1
    program = market.languages[language].create(market.programs[slot], nursery.rng, model)
    if program is None:
        market.floor.work += WORK_PER_BIRTH
        return
    if nursery.last_id % MUTATE_EVERY == 0:
        program = nursery.mutant(language, program)
    nursery.admit(language, program, slot, source_slot)
    if source_slot != NOBODY and nursery.rules.property_rights:
        source, child_slot = books.accounts[source_slot], books.order[market.floor.population - 1]
        market.grant(child_slot, [(source.parent_slot, source.parent), *market.holders(source_slot)])
