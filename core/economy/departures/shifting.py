"""`shift`: births move towards the edits whose children earn."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

EDITS = 60  # the bits of a child's `edits` that are its language's
EARNERS_A_SHIFT = 16
FADING = 0.9  # of all counts at each shift, since what pays changes as an economy grows up
DOUBT = 3  # earners added to both sides, so that a few lucky children shift little


class Shifts:
    """Weights change only when a child earns, so where a run is saved changes nothing."""

    def __init__(self, most: float) -> None:
        self._most = most
        #: Since the last shift: children by edit, and each earner's edits.
        self._children, self._earners = np.zeros(EDITS), list[int]()
        #: Before it: children and earners, by edit.
        self._faded = np.zeros((2, EDITS))
        self.on_shift: Callable[[], None] = lambda: None

    def born(self, children: NDArray[np.int64]) -> None:
        self._children += children[:EDITS]

    def earns(self, edits: int) -> bool:
        """Returns whether a shift is due."""
        self._earners.append(edits)
        return len(self._earners) >= EARNERS_A_SHIFT

    def shift(self) -> None:
        earners = (np.array(self._earners)[:, None] >> np.arange(EDITS) & 1).sum(0)
        self._faded = FADING * self._faded + (self._children, earners)
        self._children[:], self._earners = 0, []
        self.on_shift()

    def factors(self) -> NDArray[np.float64]:
        """For each edit's weight: its earners, over as many as an average edit would have had."""
        children, earners = self._faded
        usual = children * earners.sum() / max(1, children.sum())
        return np.asarray(np.clip((earners + DOUBT) / (usual + DOUBT), 1 / self._most, self._most))

    def memory(self) -> list[Any]:
        return [self._children.tolist(), [*self._earners], self._faded.tolist()]

    def restore(self, memory: list[Any]) -> None:
        self._children[:], self._earners[:], self._faded[:] = memory
