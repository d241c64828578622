"""The paper's `copyright'payment`, with `property_rights` and a creator's `fee`."""

from hayek.core.economy.money import SEEDS, TILL, transfer
from hayek.core.kernels.primitives import kernel, routine
from hayek.core.market.books import NOBODY, Books
from hayek.core.population import HOLDERS, SEED


@kernel
def pay_creator(books: Books, slot: int) -> None:
    """A creator's child pays a fee, and a creator passes on a share of what its own children paid it."""
    agent = books.accounts[slot]
    parent = heir(books, agent.parent_slot, agent.parent)
    if agent.creates:
        income, agent.gain = agent.gain, 0.0
        pay_royalty(books, slot, books.floor[0].profit_share * income)
    elif parent != SEEDS and books.accounts[parent].creates:
        pay_royalty(books, slot, books.tariffs[agent.language].fee)


@routine
def pay_royalty(books: Books, slot: int, amount: float) -> None:
    """The parent takes half, the first holder of rights half of the rest, and so on; the last takes all."""
    agent = books.accounts[slot]
    amount, payee = min(amount, agent.wealth), heir(books, agent.parent_slot, agent.parent)
    transfer(books, slot, TILL, amount)
    for holder in range(agent.holders + 1):
        if holder:
            entry = 2 * (slot * HOLDERS + holder - 1)
            payee = heir(books, books.rights[entry], books.rights[entry + 1])
        amount /= 2 if holder < agent.holders else 1
        transfer(books, TILL, payee, amount)
        if payee != SEEDS and books.accounts[payee].creates:
            books.accounts[payee].gain += amount


@kernel
def heir(books: Books, slot: int, agent: int) -> int:
    """The purse of the agent with that id. Seed stands in for the dead."""
    return slot if slot != NOBODY and agent != SEED and books.accounts[slot].id == agent else SEEDS
