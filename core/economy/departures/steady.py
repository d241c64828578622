"""`steady` breeding: a few `births` an instance, each a mutant of a recent winner."""

from hayek.core.economy.create import DRAWS, Nursery
from hayek.core.market.books import RECENT
from hayek.core.population import MAX_AGENTS


def steady_births(nursery: Nursery, auctions: float) -> None:
    """Their debuts are spread over the `auctions` that the instance should last."""
    floor, random = nursery.market.floor, nursery.rng.random
    for language, terms in enumerate(nursery.terms):
        # In a mixed market, a language with no rich agent would otherwise have no births ever again.
        if terms.breeding == "steady" or len(nursery.terms) > 1:
            births = int(terms.births + terms.fertility * floor.established + random())
            for _ in range(min(births, MAX_AGENTS - 1 - floor.population)):
                debut = int(random() * auctions)
                nursery.breed(language, nursery.sponsor(), _recent_winner(nursery, language), debut)


def _recent_winner(nursery: Nursery, language: int) -> int:
    books, entries = nursery.market.books, min(nursery.market.floor.recent, RECENT)
    for _ in range(DRAWS if entries else 0):
        entry = 2 * int(nursery.rng.random() * entries)
        slot: int = books.recent[entry]
        if books.accounts[slot].id == books.recent[entry + 1] and books.accounts[slot].language == language:
            return slot
    return nursery.anyone(language)
