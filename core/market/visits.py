"""`revisits`: the set of states that the current instance has been in."""

from hayek.core.journal import JOURNALED, running_hash
from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import Books
from hayek.core.state import IDENTITY, RUNNING, SCENERY, STATUS, Cells

KEY_BITS = 40


@kernel
def digest(books: Books, state: Cells) -> int:
    """A hash that is never 0. It is a plain sum so that the loop vectorises."""
    if state[IDENTITY] == JOURNALED:
        return running_hash(state) + 1
    total = 0
    for cell in range(state[IDENTITY], state[SCENERY]):
        total += state[cell] * books.keys[cell]
    return (total & (1 << 60) - 1) + 1


@kernel
def place_of(books: Books, key: int) -> int:
    mask = books.floor[0].seen_mask
    place = key & mask
    while books.seen[place] != 0 and books.seen[place] != key:
        place = (place + 1) & mask
    return place


@kernel
def visit(books: Books, key: int) -> None:
    books.seen[place_of(books, key)] = key


@kernel
def revisits(books: Books) -> bool:
    """Whether the plan just tried is barred for ending where this instance has already been."""
    if books.floor[0].revisits or books.trial[STATUS] != RUNNING:
        return False
    key = digest(books, books.trial)
    return books.seen[place_of(books, key)] == key


@kernel
def forget_visits(books: Books) -> None:
    for place in range(books.floor[0].seen_mask + 1):
        books.seen[place] = 0
