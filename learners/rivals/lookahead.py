"""Play by an evaluator: try every short sequence of moves, and take the one that leads to the best value."""

from collections import namedtuple
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from attrs import frozen

from hayek.core.curriculum import Pace
from hayek.core.errors import HayekError
from hayek.core.kernels.linking import LOG_ENTRY
from hayek.core.kernels.primitives import copy, kernel, roll
from hayek.core.kernels.records import Record, record
from hayek.core.learner import Setup
from hayek.core.market.auction import LOTS, WORK_PER_CALL, WORK_PER_PLAN, revisits
from hayek.core.market.books import NOBODY, Books
from hayek.core.market.market import Bidding, Market
from hayek.core.market.tables import Tables
from hayek.core.market.visits import digest, forget_visits, visit
from hayek.core.options import setting
from hayek.core.state import AUCTIONS, DICE, EXHAUSTED, LOG, MOVES, POINTS, RUNNING, SCENERY, STATUS
from hayek.core.vocabulary import Call, Primitive

MAX_PLANS = 100_000
STUCK = -1e300


@frozen
class LookaheadOptions(Pace):
    span: int = setting(
        2, "How many actions make one move, as a grab and a drop do.", low=1, high=4, decisive=True
    )
    revisits: bool = setting(
        False, "Allow a move that ends in a state that this instance has been in.", decisive=True
    )
    exploration: float = setting(0.05, "The share of moves in training that are random.", high=1)


@record
class Dials(Record):
    span: int
    plans: int
    exploration: float
    explored: bool  # the last move was random
    pause: int  # the work at which this call ends
    # The envelope's: whose value was the last that was worked out, and whose that of the chosen move
    last_judge: int
    judge: int
    claimant: int  # who valued the present state, and at what
    claim: float
    # TD's
    readings: int
    inputs: int
    hidden: int
    rate: float
    discount: float
    decay: float
    fading: float  # of the traces, at the next move


#: The market's books, so that states are copied, logged and hashed as they are there; and a few more tables.
Slate = namedtuple("Slate", (*Books._fields, "dials", "plans", "readings", "weights", "traces"))  # type: ignore[misc]
Evaluate = Callable[[Call, Any], float]  # of `slate.trial`


def open_slate(setup: Setup, span: int, revisits: bool, kind: type[Market] = Market) -> Market:
    moves = [move.encoded for move in setup.world.vocabulary.moves]
    if len(moves) ** span > MAX_PLANS:
        raise HayekError(
            f"span={span} makes {len(moves) ** span} moves in this world; the limit is {MAX_PLANS}"
        )
    tables = Tables(
        1, Slate, dials=Dials, plans=np.int64, readings=np.int64, weights=np.float64, traces=np.float64
    )
    tables.grow(1, "dials")
    tables.fill("plans", np.ravel(list(product(moves, repeat=span))))
    tables.arrays.dials["span"], tables.arrays.dials["plans"] = span, len(moves) ** span
    return kind(setup, Bidding(revisits or setup.world.revisits), tables)


@kernel
def begin(slate: Any, dice: int) -> None:
    """Begins a call, and before the first move the episode."""
    dials = slate.dials[0]
    dials.pause = slate.floor[0].work + WORK_PER_CALL
    if slate.floor[0].auctions == 0:
        forget_visits(slate)
        slate.state[DICE] = (dice + digest(slate, slate.state)) & 0x7FFFFFFF
        dials.claimant, dials.fading = NOBODY, 0.0


@kernel
def must_pause(slate: Any) -> bool:
    due: bool = slate.floor[0].work >= slate.dials[0].pause
    return due


@kernel
def choose(call: Call, evaluate: Evaluate, slate: Any) -> float:
    """Leaves the best move's end in `slate.leading`, and returns its reward plus its value, or else STUCK."""
    floor, dials, state, trial = slate.floor[0], slate.dials[0], slate.state, slate.trial
    if state[STATUS] != RUNNING or floor.auctions >= state[AUCTIONS]:
        return STUCK
    visit(slate, digest(slate, state))
    dials.explored = roll(state, LOTS) < dials.exploration * LOTS
    best, top = STUCK, STUCK
    for plan in range(dials.plans):
        copy(trial, state, 0, state[SCENERY])
        possible = attempt(call, slate, plan)
        floor.work, floor.actions = floor.work + WORK_PER_PLAN, floor.actions + trial[MOVES]
        if possible and not revisits(slate):
            value = floor.worth * (trial[POINTS] - state[POINTS])
            value += evaluate(call, slate) if trial[STATUS] == RUNNING else 0.0
            # A hair of chance breaks ties.
            rank = roll(state, LOTS) * 1e-18 + (0.0 if dials.explored else value)
            if rank > top:
                best, top = value, rank
                copy(slate.leading, trial, 0, max(trial[SCENERY], trial[LOG]))
                dials.judge = dials.last_judge
    return best


@kernel
def attempt(call: Call, slate: Any, plan: int) -> bool:
    span, plans, trial = slate.dials[0].span, slate.plans, slate.trial
    for at in range(plan * span * LOG_ENTRY, (plan + 1) * span * LOG_ENTRY, LOG_ENTRY):
        if trial[STATUS] == RUNNING and not call(
            plans[at], trial, plans[at + 1], plans[at + 2], plans[at + 3]
        ):
            return False
    exhausted: bool = trial[STATUS] == EXHAUSTED
    return not exhausted


@kernel
def respond(tick: Primitive, slate: Any) -> float:
    """The world makes its own move after the chosen one. Returns what that pays."""
    points = slate.leading[POINTS]
    tick(slate.leading)
    paid: float = slate.floor[0].worth * (slate.leading[POINTS] - points)
    return paid


@kernel
def advance(slate: Any) -> None:
    """Makes the chosen move."""
    dice, length = slate.state[DICE], max(slate.leading[SCENERY], slate.leading[LOG])
    copy(slate.state, slate.leading, 0, length)
    copy(slate.trial, slate.leading, slate.leading[SCENERY], length)  # or its log would hold a losing move
    slate.state[MOVES], slate.state[DICE] = 0, dice
    slate.floor[0].auctions += 1
