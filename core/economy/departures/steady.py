"""`steady` breeding: a few `births` an instance, each a mutant of a recent winner."""

from hayek.core.economy.create import DRAWS, STEADY, anyone, breed, sponsor
from hayek.core.economy.turn import LoopBooks, draw
from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import RECENT
from hayek.core.population import MAX_AGENTS


@kernel
def steady_births(books: LoopBooks, language: int) -> None:
    """Their debuts are spread over the auctions that the instance should last."""
    floor, turn, tariff = books.floor[0], books.turn[0], books.tariffs[language]
    # In a mixed market, a language with no rich agent would otherwise have no births ever again.
    if tariff.breeding == STEADY or turn.languages > 1:
        births = int(tariff.births + tariff.fertility * floor.established + draw(books))
        for _ in range(min(births, MAX_AGENTS - 1 - floor.population)):
            child = breed(books, language, sponsor(books), recent_winner(books, language))
            books.accounts[child].debut = int(draw(books) * books.topics[turn.topic].auctions)


@kernel
def recent_winner(books: LoopBooks, language: int) -> int:
    entries = min(books.floor[0].recent, RECENT)
    for _ in range(DRAWS if entries else 0):
        entry = 2 * int(draw(books) * entries)
        slot = books.recent[entry]
        if books.accounts[slot].id == books.recent[entry + 1] and books.accounts[slot].language == language:
            return slot
    return anyone(books, language, False)
