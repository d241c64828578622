"""What the loop keeps besides the market's books, and the errands on which it calls out."""

from collections.abc import Sequence
from typing import Protocol

from hayek.core.derived.draft import Desk
from hayek.core.kernels.primitives import routine
from hayek.core.kernels.records import Record, record
from hayek.core.market.books import Books
from hayek.core.market.tables import Step
from hayek.core.state import Cells

# The first three are compiled by themselves, since they depend on the world or on a plugin's rules.
TRADE, SETTLE, REDEAL, DEAL, STOCK, RETRY, RECORD, CARRY, CHECK_TIME = range(9)
CONCEIVE, MATURE, SEED_CREATES, CREATOR_CREATES, EXTRA_BIRTHS, PROPOSE_MERGER, LAUNCH_MERGER = range(9, 16)
REMEMBER = 16
# For `drafting`. The language's own edits follow them.
EDIT, TIDY, ENCODE, WIDEN, READY, ERRANDS = range(17, 23)


@record
class Turn(Record):
    # Rules
    languages: int
    quiet_share: float
    replay: float
    skew: float
    each_auction: bool  # has births before it
    merges: bool
    extra_births: bool
    carries: bool
    # For `drafting`
    drafts: bool
    tidies: bool
    encoder_number: int
    code_at: int
    # The economy
    dice: int
    last_id: int
    top: int  # the largest size that kernels deal now; 0 if Python deals
    # The call
    finished: int
    most_work: int
    most_actions: int
    # The instance
    topic: int  # its row
    restocked: bool  # a kernel dealt it
    room: int  # the population at which births stop
    # The birth
    model: int
    donor: int


@record
class Topic(Record):
    auctions: float  # how many are usual
    # Its instance in the stock, if it has one
    start: int
    length: int
    seen_mask: int
    worth: float


@record
class Tally(Record):
    """Sums over the instances since the last report."""

    instances: int
    solved: int
    auctions: int
    first_bids: float
    last_bids: float
    payoff: float
    births: int


class LoopBooks(Books, Protocol):
    turn: Sequence[Turn]  # one row
    tally: Sequence[Tally]  # one row
    topics: Sequence[Topic]
    stock: Cells  # an instance of each size, to be dealt afresh
    dealt: Cells  # the open instance as it began, if a kernel dealt it
    draft: Cells
    desk: Sequence[Desk]  # one row
    children: Cells  # by edit, those made on the draft
    errands: Sequence[Step]


@routine
def draw(books: LoopBooks) -> float:
    """At random, from 0 up to 1."""
    turn = books.turn[0]
    turn.dice = (turn.dice * 6364136223846793005 + 1442695040888963407) & 0x7FFFFFFFFFFFFFFF
    return (turn.dice >> 23) / 2**40
