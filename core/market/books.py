"""The market's tables. Kernels and Python read and write the same memory."""

import math
from collections.abc import Sequence
from typing import Protocol

from hayek.core.kernels.records import Record, record
from hayek.core.state import Cells

NOBODY = -1
RECENT = 256  # winners of rewarded instances that are remembered

# Prices that are not fixed bids.
COMPUTED, UNPRICED = math.inf, -1.0

# Offers that are not bids.
NOT_ASKED, NO_MOVE, ABSTAINED, REVISITED, OVERRAN, BARRED = -1.0, -2.0, -3.0, -4.0, -5.0, -6.0


@record
class Account(Record):
    # What every auction reads comes first, to share a cache line.
    wealth: float
    price: float
    offer: float  # in the latest auction
    steps: int  # run in this instance
    start: int  # of its code
    language: int
    id: int  # 0 while the slot is free
    debut: int  # the auction at which it joins its first instance
    newborn: bool
    pinned: bool
    merged: bool
    creates: bool
    won: bool  # in this instance
    closes: bool  # its latest plan ends the instance
    length: int  # that plan's counted actions
    record_after_raise: float
    record_after_stall: float
    words: int  # that it takes up in the code
    program_words: int  # the first of those, before `start`, if its program is kept there
    stake: float
    parent: int
    parent_slot: int
    source: int
    edits: int  # a bit for each that made it, while it is on trial
    sons: int  # living
    holders: int  # how many
    born: int
    last_win: int
    wins: int
    gain: float  # in this instance
    first_paid: float  # in this instance
    actions: int  # counted actions, in this instance


@record
class Tariff(Record):
    """One language's terms, and its part in the market so far."""

    tax: float
    action_tax: float
    fee: float
    rich: float
    cushion: float
    grace: int
    idle: int
    tenure: float
    rebid: float
    margin: float
    breeding: int
    stakes: int
    births: float
    fertility: float
    random_share: float
    wins: int


@record
class Ledger(Record):
    """Every purse that is no agent's, in the order of their numbers in `money`."""

    seed_wealth: float
    till: float  # holds a payment while it is divided, and is then empty
    # Sinks
    first_bids: float  # paid to the world, which sells each instance
    premiums: float  # what newborns bid above every established agent
    taxes: float
    penalties: float  # negative rewards
    rounding: float
    # Sources
    rewards: float
    by_hand: float  # net, so negative where a person took more than they gave
    minted: float  # under rules that do not conserve money


@record
class Floor(Record):
    # Rules
    frozen: bool
    thorough: bool  # ask even those who cannot win
    revisits: bool
    overruns: bool
    closers_yield: bool
    ties_by_record: bool
    ties_by_length: bool
    stalls_by_length: bool
    by_chance: bool
    shares_rewards: bool
    void_premiums: bool
    pays_second: bool
    gets_second: bool
    record_rate: float
    epsilon: float
    profit_share: float
    # The economy
    now: int  # instances finished
    settling: bool  # no births, and so no deaths from idleness
    population: int
    established: int  # no longer newborn
    ranked: int  # how many, at the head of the order, have prices that never rise from one to the next
    creators: bool  # has ever had one
    vacancies: int
    code_end: int
    code_left: int
    rich: int
    fertile: int
    recent: int  # entries ever made
    endowment: float
    work: int
    actions: int  # simulated
    # The instance
    breeding: bool  # before each auction
    worth: float
    auctions: int
    seen_mask: int
    owner: int
    first_bid: float
    last_bid: float
    owner_stalled: bool  # it did not raise the bid
    newborn_won: bool
    # The auction
    leader: int
    best: float
    second: float
    best_priced: float  # of those who are not newcomers with a fixed bid
    best_established: float  # of those who are not newborn
    pool: float  # all bids so far


class Books(Protocol):
    floor: Sequence[Floor]  # one row
    ledger: Sequence[Ledger]  # one row
    purses: list[float]  # the same row, by number
    tariffs: Sequence[Tariff]  # by language
    accounts: Sequence[Account]  # by slot
    blanks: Sequence[Account]  # by language, the next account to be opened
    order: Cells  # the living agents' slots, in the order in which they are asked
    vacant: Cells  # free slots
    rich: Cells  # slots of those who could breed when the instance began
    fertile: Cells  # and of those among them who still may
    rights: Cells  # by slot, HOLDERS pairs of (slot, id)
    recent: Cells  # a ring of (slot, id)
    code: Cells
    state: Cells
    trial: Cells  # where each bidder simulates its plan
    leading: Cells  # where the leading plan ended
    keys: Cells  # a random number for each cell, to hash states
    buyers: Cells  # by auction, the winner's slot
    seen: Cells  # a hash set of this instance's states
