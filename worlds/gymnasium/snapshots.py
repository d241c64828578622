"""Puts an environment back as it was, so that many bidders can try their plans on one copy of it."""

import io
import pickle
from inspect import isroutine
from random import Random
from typing import Any

import numpy as np
lazy from gymnasium import spaces

from hayek.core.errors import HayekError
from hayek.worlds.gymnasium.terms import HARMLESS, layers

LARGEST = 2**20  # bytes
#: What no step changes, though it is no function and no space.
FIXED = {"env", "spec", "metadata", "P", "_saved_kwargs", "_cached_spec", "_np_random_seed"}
#: No snapshot holds a generator, or a bidder would foresee its throws. These stand in for them all.
DICE: dict[type, Any] = {
    np.random.Generator: np.random.default_rng(0),
    np.random.RandomState: np.random.RandomState(0),
    Random: Random(0),
}
_restoring: list[Any] = []  # the layers, for parts that point back at one


class Snapshots:
    def __init__(self, env: Any) -> None:
        self._layers = [layer for layer in layers(env) if type(layer).__name__ not in HARMLESS]
        self._fixed = [
            {name: own for name, own in vars(layer).items() if _is_fixed(name, own)} for layer in self._layers
        ]
        self._kinds = set[type]()  # of the generators that it has
        self._reducers: dict[type, Any] = dict.fromkeys(DICE, self._reduce_dice)
        self._reducers |= {type(layer): self._reduce_layer for layer in self._layers}

    def take(self) -> bytes:
        try:
            data = self._pickled(self._parts(), fast=False)
        except Exception as error:
            raise HayekError(f"bidders try their plans on copies, and it cannot be copied: {error}") from None
        if len(data) > LARGEST:
            raise HayekError(f"a copy of it takes {len(data)} bytes, and the limit is {LARGEST}")
        return data

    def name(self, observation: Any) -> bytes:
        """Of the environment as it stands. Which of its parts are shared does not show."""
        try:
            return self._pickled((self._parts(), observation), fast=True)
        except Exception:  # a part holds itself, or else `take` says what is wrong
            return self.take() + self._pickled(observation, fast=False)

    def restore(self, data: bytes) -> None:
        """The bytes are always this process's own."""
        _restoring[:] = self._layers
        for layer, fixed, own in zip(self._layers, self._fixed, pickle.loads(data), strict=True):
            vars(layer).clear()
            vars(layer).update(fixed | own)

    def seed(self, seed: int) -> None:
        for kind in self._kinds:
            if kind is np.random.Generator:
                DICE[kind].bit_generator.state = np.random.PCG64(seed).state
            else:
                DICE[kind].seed(seed)

    def dice(self) -> list[Any]:
        """Differs after a throw."""
        return [_position(DICE[kind]) for kind in DICE if kind in self._kinds]

    def _parts(self) -> list[dict[str, Any]]:
        return [
            {name: own for name, own in vars(layer).items() if name not in fixed}
            for layer, fixed in zip(self._layers, self._fixed, strict=True)
        ]

    def _pickled(self, value: Any, fast: bool) -> bytes:
        pickler = pickle.Pickler(file := io.BytesIO())
        pickler.dispatch_table, pickler.fast = self._reducers, fast
        pickler.dump(value)
        return file.getvalue()

    def _reduce_dice(self, dice: Any) -> Any:
        self._kinds.add(type(dice))
        return _dice, (type(dice),)

    def _reduce_layer(self, layer: Any) -> Any:
        return _layer, (self._layers.index(layer),)


def _is_fixed(name: str, value: Any) -> bool:
    return name in FIXED or isinstance(value, spaces.Space | type) or isroutine(value)


def _position(dice: Any) -> Any:
    if isinstance(dice, np.random.RandomState):
        return dice.get_state()[2:]
    return dice.getstate() if isinstance(dice, Random) else dice.bit_generator.state


def _dice(kind: type) -> Any:
    return DICE[kind]


def _layer(place: int) -> Any:
    return _restoring[place]
