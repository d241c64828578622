"""Who is rich enough to breed."""

from hayek.core.economy.departures.fixed_bids import put_in_order
from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import UNPRICED, Account, Books


@kernel
def census(books: Books) -> None:
    """Between instances: puts the agents in order, and lists the rich."""
    floor, rich, established, ranked = books.floor[0], 0, 0, 0
    put_in_order(books)
    for place in range(floor.population):
        agent = books.accounts[books.order[place]]
        established += not agent.newborn
        ranked += not agent.newborn and agent.price != UNPRICED
        if not agent.newborn and may_breed(books, agent):
            books.rich[rich], rich = books.order[place], rich + 1
    floor.rich, floor.established, floor.ranked = rich, established, ranked
    list_fertile(books)


@kernel
def list_fertile(books: Books) -> int:
    """Those who were rich when the instance began, and still are."""
    fertile = 0
    for place in range(books.floor[0].rich):
        books.fertile[fertile] = books.rich[place]
        fertile += may_breed(books, books.accounts[books.rich[place]])
    books.floor[0].fertile = fertile
    return fertile


@kernel
def may_breed(books: Books, agent: Account) -> bool:
    if agent.creates:
        return agent.wealth >= books.floor[0].endowment
    return agent.wealth > books.tariffs[agent.language].rich * books.floor[0].endowment and not agent.merged
