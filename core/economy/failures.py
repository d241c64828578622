"""Instances that the established agents failed, to be dealt again.

Once failures are rare, they cost an agent less than luck does. Dealing them again makes them common.
"""

from array import array
from collections import deque
from random import Random
from typing import Any

from hayek.core.state import State
from hayek.core.world import World

KEPT = 100


class Failures:
    def __init__(self, world: World, share: float) -> None:
        self._share, self._world = share, repr(world.options)
        self._instances: deque[State] = deque(maxlen=KEPT if share else 0)

    def add(self, instance: State) -> None:
        self._instances.append(instance)

    def draw(self, rng: Random) -> State | None:
        """While there are few, they are seldom dealt, so that no agent can live off one."""
        if not self._instances or rng.random() >= self._share:
            return None
        place = int(rng.random() * KEPT)
        return self._instances[place] if place < len(self._instances) else None

    def memory(self) -> dict[str, Any]:
        return {"world": self._world, "instances": [instance.tolist() for instance in self._instances]}

    def restore(self, memory: dict[str, Any]) -> None:
        if memory["world"] == self._world:
            self._instances.extend(array("i", cells) for cells in memory["instances"])
