"""The proof that money is conserved: what came in, less what went out, is what is held."""

import math

from hayek.core.market.books import Ledger
from hayek.core.market.market import Market

SOURCES = ("rewards", "by_hand", "minted")
SINKS = ("first_bids", "premiums", "taxes", "penalties", "rounding")

#: The gap, as a share of all money that ever came in, that floating point may open between two closings.
TOLERANCE = 1e-9


class LedgerError(RuntimeError):
    """Money appeared or vanished. This is a fault in hayek, never in a user's input."""


def entries(ledger: Ledger) -> dict[str, float]:
    return {name: getattr(ledger, name) for name in SOURCES + SINKS}


def held(market: Market) -> float:
    return math.fsum([market.ledger.seed_wealth, *(account.wealth for account in market.accounts())])


def audit(market: Market) -> float:
    """Returns the money that is missing, having checked that rounding can explain it."""
    book = entries(market.ledger)
    missing = math.fsum([*(book[name] for name in SOURCES), *(-book[name] for name in SINKS), -held(market)])
    if not abs(missing) <= TOLERANCE * (1 + math.fsum(map(abs, book.values()))):
        raise LedgerError(f"the ledger is out by {missing}: {book}, with {held(market)} held")
    return missing


def close_books(market: Market) -> None:
    """Audits, then enters the rounding, so that the tolerance need not grow with the length of a run."""
    market.ledger.rounding += audit(market)  # no purse holds it, so this is no transfer
