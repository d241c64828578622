"""Dice for worlds. An instance carries its luck in `state[DICE]`, and only real play draws on it."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from hayek.core.kernels import primitives
from hayek.core.kernels.fingerprint import reached
from hayek.core.vocabulary import Vocabulary

LOTS = 2**30
LUCK_BITS = 31

#: While a plain-Python action runs: `throw(sides, share)`, which draws on the instance behind its state.
THROWER: ContextVar[Callable[[int, float], int] | None] = ContextVar("thrower", default=None)


def roll(state: Any, sides: int) -> int:
    """A throw from 0 to `sides` - 1. A bidder's simulation and the real play each throw their own."""
    throw = THROWER.get()
    return throw(sides, 0.0) if throw else primitives.roll(state, sides)


def chance(state: Any, share: float) -> bool:
    """True for that share of throws."""
    throw = THROWER.get()
    return bool(share > 0 and throw(LOTS, share)) if throw else primitives.chance(state, share)


def throws(*functions: object) -> bool:
    """Whether any of these can come to throw a die."""
    return primitives.roll in reached(*functions)


def actions_throw(vocabulary: Vocabulary) -> bool:
    return throws(*(action.kernel for action in vocabulary.actions))
