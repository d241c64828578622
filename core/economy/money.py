"""The one way in which money moves."""

from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import Books

#: A purse is an agent's slot, or one of these: the fields of `Ledger`, counted down from -1.
SEEDS, TILL, FIRST_BIDS, PREMIUMS, TAXES, PENALTIES, ROUNDING, REWARDS, BY_HAND, MINT = range(-1, -11, -1)


@kernel
def transfer(books: Books, payer: int, payee: int, amount: float) -> None:
    """The ledger counts what a source has paid out, and what any other purse holds."""
    if payer >= 0:
        books.accounts[payer].wealth -= amount
    else:
        books.purses[~payer] += amount if payer <= REWARDS else -amount
    if payee >= 0:
        books.accounts[payee].wealth += amount
    else:
        books.purses[~payee] += -amount if payee <= REWARDS else amount
