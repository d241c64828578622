"""Play by an evaluator: try every short sequence of moves, and take the one that leads to the best value."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from attrs import frozen

from hayek.core.chance import actions_throw
from hayek.core.curriculum import Pace
from hayek.core.economy.auction import WORK_PER_CALL, WORK_PER_PLAN
from hayek.core.errors import HayekError
from hayek.core.kernels.linking import LOG_ENTRY
from hayek.core.kernels.primitives import copy, kernel, roll
from hayek.core.kernels.records import Record, record
from hayek.core.learner import Setup
from hayek.core.market.books import NOBODY
from hayek.core.market.visits import digest, forget_visits, revisits, visit
from hayek.core.options import setting
from hayek.core.state import AUCTIONS, DICE, EXHAUSTED, LOG, MOVES, POINTS, RUNNING, SCENERY, STATUS
from hayek.core.vocabulary import Call, Primitive

MAX_PLANS = 100_000
STUCK = -1e300
LOTS = 2**30


@frozen
class LookaheadOptions(Pace):
    span: int = setting(
        2, "How many actions make one move, as a grab and a drop do.", low=1, high=4, decisive=True
    )
    revisits: bool = setting(
        False, "Allow a move that ends in a state that this instance has been in.", decisive=True
    )
    exploration: float = setting(
        0.05, "The share of moves in training that are random.", high=1, tune=(0.01, 0.3)
    )


@record
class Dials(Record):
    span: int
    plans: int
    exploration: float
    explored: bool  # the last move was random
    pause: int  # the work at which this call ends
    throws: bool  # the world's actions do
    luck: int  # the instance's own dice. The learner's take their place in the state
    # Maxexpr's: whose value was the last that was worked out, and whose that of the chosen move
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


Evaluate = Callable[[Call, Any], float]  # of `books.trial`


def lookahead_tables(setup: Setup, span: int) -> dict[str, Any]:
    moves = [move.encoded for move in setup.world.vocabulary.moves]
    if len(moves) ** span > MAX_PLANS:
        raise HayekError(
            f"span={span} makes {len(moves) ** span} moves in this world; the limit is {MAX_PLANS}"
        )
    dials = np.zeros(1, Dials)
    dials["span"], dials["plans"] = span, len(moves) ** span
    dials["throws"] = actions_throw(setup.world.vocabulary)
    return {"dials": dials, "plans": np.ravel(list(product(moves, repeat=span)))}


@kernel
def begin(books: Any, dice: int) -> None:
    """Begins a call, and before the first move the episode."""
    dials = books.dials[0]
    dials.pause = books.floor[0].work + WORK_PER_CALL
    if books.floor[0].auctions == 0:
        forget_visits(books)
        dials.luck, books.state[DICE] = books.state[DICE], (dice + digest(books, books.state)) & 0x7FFFFFFF
        dials.claimant, dials.fading = NOBODY, 0.0


@kernel
def must_pause(books: Any) -> bool:
    due: bool = books.floor[0].work >= books.dials[0].pause
    return due


@kernel
def choose(call: Call, evaluate: Evaluate, books: Any) -> float:
    """Leaves the best move's end in `books.leading`, and returns its reward plus its value, or else STUCK."""
    floor, dials, state, trial = books.floor[0], books.dials[0], books.state, books.trial
    if state[STATUS] != RUNNING or floor.auctions >= state[AUCTIONS]:
        return STUCK
    visit(books, digest(books, state))
    dials.explored = roll(state, LOTS) < dials.exploration * LOTS
    best, top, chosen = STUCK, STUCK, 0
    # Where actions throw dice, a last turn makes the chosen move again, with the real ones.
    for turn in range(dials.plans + dials.throws):
        real = turn == dials.plans
        if real and best == STUCK:
            break
        copy(trial, state, 0, state[SCENERY])
        trial[DICE] = dials.luck if real else state[DICE]
        possible = attempt(call, books, chosen if real else turn)
        floor.work, floor.actions = floor.work + WORK_PER_PLAN, floor.actions + trial[MOVES]
        dials.luck = trial[DICE] if real else dials.luck
        if real or (possible and not revisits(books)):
            value = floor.worth * (trial[POINTS] - state[POINTS])
            value += evaluate(call, books) if trial[STATUS] == RUNNING else 0.0
            # A hair of chance breaks ties.
            rank = roll(state, LOTS) * 1e-18 + (0.0 if dials.explored else value)
            if real or rank > top:
                best, top, chosen = value, rank, turn
                copy(books.leading, trial, 0, max(trial[SCENERY], trial[LOG]))
                dials.judge = dials.last_judge
    return best


@kernel
def attempt(call: Call, books: Any, plan: int) -> bool:
    span, plans, trial = books.dials[0].span, books.plans, books.trial
    for at in range(plan * span * LOG_ENTRY, (plan + 1) * span * LOG_ENTRY, LOG_ENTRY):
        if trial[STATUS] == RUNNING and not call(
            plans[at], trial, plans[at + 1], plans[at + 2], plans[at + 3]
        ):
            return False
    exhausted: bool = trial[STATUS] == EXHAUSTED
    return not exhausted


@kernel
def respond(tick: Primitive, books: Any) -> float:
    """The world makes its own move after the chosen one. Returns what that pays."""
    points, books.leading[DICE] = books.leading[POINTS], books.dials[0].luck
    tick(books.leading)
    books.dials[0].luck = books.leading[DICE]
    paid: float = books.floor[0].worth * (books.leading[POINTS] - points)
    return paid


@kernel
def advance(books: Any) -> None:
    """Makes the chosen move."""
    dice, length = books.state[DICE], max(books.leading[SCENERY], books.leading[LOG])
    copy(books.state, books.leading, 0, length)
    copy(books.trial, books.leading, books.leading[SCENERY], length)  # or its log would hold a losing move
    books.state[MOVES], books.state[DICE] = 0, dice
    books.floor[0].auctions += 1
