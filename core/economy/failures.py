"""Instances that the established agents failed, to be dealt again.

Once failures are rare, they cost an agent less than luck does. Dealing them again makes them common.
"""

from array import array
from collections import deque
from random import Random
from typing import Any

from hayek.core.economy.rules import Rules
from hayek.core.state import SIZE, State
from hayek.core.world import World

KEPT = 100
SECURE_LEVEL = 6  # below it, an economy needs more rewards, not fewer


class Failures:
    def __init__(self, world: World, rules: Rules) -> None:
        self._share, self._all_sizes = rules.replay, rules.replay_sizes == "all"
        self._world = repr(world.options)
        self._instances: deque[State] = deque(maxlen=KEPT if rules.replay else 0)

    def add(self, instance: State, level: int) -> None:
        if level >= (SECURE_LEVEL if self._all_sizes else instance[SIZE]):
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
