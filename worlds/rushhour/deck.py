"""The puzzles that the world deals from.

A user's deck is copied into the setting that names it, so that a run outlives the file and travels whole.
"""

from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from random import Random

from hayek.core.errors import HayekError
from hayek.core.files import read_text
from hayek.worlds.rushhour.notation import Card, Chooser, read_cards
from hayek.worlds.rushhour.red import find_red, red_by_name
from hayek.worlds.rushhour.walking import graded

OWN = "own"
SPELT_OUT = "cards: "


def spelt_out(puzzles: str) -> str:
    if puzzles == OWN or puzzles.startswith(SPELT_OUT):
        return puzzles
    if not (path := Path(puzzles).expanduser()).is_file():
        raise HayekError(f"puzzles: there is no file {puzzles!r}")
    return SPELT_OUT + "; ".join(map(str, _cards(read_text(path), puzzles)))


@lru_cache(8)
def deck(puzzles: str) -> tuple[Card, ...]:
    """Easiest first, so that a card's place is the paper's order number."""
    if puzzles == OWN:
        return _cards(files(__package__).joinpath("deck.txt").read_text(), "the world's own deck")
    return _cards(puzzles.removeprefix(SPELT_OUT).replace(";", "\n"), "puzzles", red_by_name)


def lot_of(card: Card) -> float:
    """Drawn from its cars' lanes, so it is the same in any deck, under other names, and a few moves on."""
    return Random(str(card.board.lanes())).random()


def split(cards: tuple[Card, ...], share: float) -> tuple[list[Card], list[Card]]:
    """The cards to train on, and those held out: those whose lots are below `share`, but some of each."""
    lots = list(map(lot_of, cards))
    if len(set(lots)) * share < 1:
        return list(cards), []
    last = max([min(lots), *(lot for lot in lots if lot < min(share, max(lots)))])
    pairs = list(zip(cards, lots, strict=True))
    return [card for card, lot in pairs if lot > last], [card for card, lot in pairs if lot <= last]


def _cards(text: str, source: str, choose: Chooser = find_red) -> tuple[Card, ...]:
    if not (cards := read_cards(text, source, choose)):
        raise HayekError(f"{source} holds no puzzles")
    return tuple(sorted(map(graded, cards), key=lambda card: card.random_moves))
