"""What kernels are made of. Each function here has a compiled twin in `twins`."""

import struct
from collections.abc import Callable
from typing import Any

from hayek.core.state import DICE, Cells

FAR = 1_000_000

_WORDS, _REAL = struct.Struct("ii"), struct.Struct("d")
_UNSET: Any = None  # compiled, unset memory holds rubbish; uncompiled, using it fails loudly


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Marks a function that numba may compile. It stays a plain function, and runs as one too."""
    vars(function)["is_kernel"] = True
    return function


def routine[F: Callable[..., Any]](function: F) -> F:
    """A kernel that is called and not inlined, since it is long and used in many places."""
    vars(function)["jit_options"] = {"forceinline": False}
    return kernel(function)


def copy(target: Any, source: Any, start: int, stop: int) -> None:
    target[start:stop] = source[start:stop]


def onward(cells: Any, start: int) -> Any:
    """The same memory, counted from `start`."""
    return cells[start:]


def integers(count: int) -> list[int]:
    """Scratch memory, to be written before it is read. `count` must be a constant."""
    return [_UNSET] * count


def reals(count: int) -> list[float]:
    """Like `integers`, for floats."""
    return [_UNSET] * count


def real_at(code: Cells, place: int) -> float:
    """The 64-bit float that fills two words of code."""
    real: float = _REAL.unpack(_WORDS.pack(code[place], code[place + 1]))[0]
    return real


def set_real(code: Cells, place: int, real: float) -> None:
    code[place], code[place + 1] = _WORDS.unpack(_REAL.pack(real))


@kernel
def whole(number: float) -> int:
    """Cuts off the fraction. What is too large, or not a number, becomes -FAR."""
    return int(number) if -FAR < number < FAR else -FAR


@kernel
def roll(state: Cells, sides: int) -> int:
    """A throw from 0 to `sides` - 1. The same plan in the same auction throws the same."""
    state[DICE] = (state[DICE] + 0x3C6EF373) & 0x7FFFFFFF
    return (scrambled(state[DICE]) * sides) >> 31


@kernel
def chance(state: Cells, share: float) -> bool:
    return roll(state, 2**30) < share * 2**30


@kernel
def scrambled(number: int) -> int:
    """From 0 to 2**31, and unlike that of any number near it."""
    mixed = number & 0x7FFFFFFF
    mixed = ((mixed ^ (mixed >> 15)) * 0x2C1B3C6D) & 0x7FFFFFFF
    return ((mixed ^ (mixed >> 13)) * 0x297A2D39) & 0x7FFFFFFF
