"""Names a state by its contents, alike in every process. Python's own hash of a string is not."""

import dataclasses
import marshal
from enum import Enum
from functools import cache
from hashlib import blake2b
from operator import itemgetter
from typing import Any

import attrs
import numpy as np

from hayek.core.errors import HayekError
from hayek.core.kernels.memo import KEYS

PLAINEST = 2  # the last version of marshal that writes equal values alike
INSTEAD = {list: "tuple", dict: "frozendict", set: "frozenset", bytearray: "bytes", np.ndarray: "tuple"}
_BLANK = blake2b(digest_size=8)


def digest(state: Any) -> tuple[int, int]:
    """62 bits, and how many bytes went into them."""
    try:
        hash(state)
    except TypeError:
        _flat(state, "the state", strictly=True)
        raise HayekError(f"a state must be immutable, but this {type(state).__name__} has no hash") from None
    # Most states are one named tuple of built-in values, which marshal writes far faster than we could.
    named = type(state) is not tuple and isinstance(state, tuple)
    try:
        data = marshal.dumps((type(state).__name__, *state) if named else state, PLAINEST)
    except ValueError:
        data = marshal.dumps(flattened(state), PLAINEST)
    hasher = _BLANK.copy()
    hasher.update(data)
    return int.from_bytes(hasher.digest()) & KEYS, len(data)


def flattened(state: Any) -> Any:
    return _flat(state, "the state")


def _flat(value: Any, place: str, strictly: bool = False) -> Any:
    """The same contents in built-in values. If `strictly`, it looks for the mutable part, and names it."""
    kind = type(value)
    if kind in (int, str, bool, float, bytes, complex) or value is None:
        return value
    if isinstance(value, Enum):
        return kind.__name__, value.name
    if isinstance(value, np.generic):
        return value.item()
    if better := next((name for own, name in INSTEAD.items() if isinstance(value, own)), None):
        raise HayekError(f"a state must be immutable, but {place} is a {kind.__name__}; use a {better}")
    if isinstance(value, frozenset):
        return frozenset(_flat(item, place) for item in value)
    parts = _parts(value, place)
    if strictly:
        return [_flat(part, f"{place}[{key!r}]", strictly) for key, part in parts]
    if isinstance(value, frozendict):
        return "frozendict", frozenset((_flat(key, place), _flat(part, place)) for key, part in parts)
    return kind.__name__, *(_flat(part, place) for _, part in parts)


def _parts(value: Any, place: str) -> Any:
    kind: Any = type(value)
    if isinstance(value, tuple):
        return zip(getattr(kind, "_fields", range(len(value))), value, strict=True)
    if isinstance(value, frozendict):
        return value.items()
    if kind.__hash__ is None or kind.__hash__ is object.__hash__:
        raise HayekError(
            f"a state must be immutable and compare by value, but {place} is a {kind.__name__}, which does "
            "not; use a NamedTuple, or a dataclass with frozen=True"
        )
    if fields := _declared(kind):
        return [(name, getattr(value, name)) for name in fields]
    _, arguments, *rest = value.__reduce_ex__(2)
    kept = [own for part in rest[:1] for own in (part if isinstance(part, tuple) else [part])]
    contents = [
        tuple(sorted(own.items(), key=itemgetter(0))) if isinstance(own, dict) else own for own in kept
    ]
    return enumerate([*(own for own in arguments if own is not kind), *contents])


@cache
def _declared(kind: Any) -> list[str]:
    """The fields by which a dataclass or an attrs class compares."""
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind) if field.compare]
    return [field.name for field in attrs.fields(kind) if field.eq] if attrs.has(kind) else []
