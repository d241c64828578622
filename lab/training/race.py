"""Which learner trains next, and under which recipe. Like a life, it counts work and never seconds.

The leader trains for as long as it makes progress. When it stalls it is set aside, and each recipe enters a
new learner, which also trains until it stalls. The best of them all goes on, and is given longer.
"""

from typing import Any

import attrs

from hayek.lab.training.life import NOTABLE_GAIN, Life
from hayek.lab.training.recipes import PLAIN, Recipes

STALL = 30_000_000  # steps without progress that end a newcomer's turn
GROWTH = 2  # of the leader's allowance, with each heat
CLEAR_LEVEL = 8  # a leader that has come this far is challenged no more


@attrs.frozen
class Waiting:
    """A learner that is set aside."""

    population: str
    memory: Any
    life: Life


@attrs.define
class Race:
    recipes: Recipes = attrs.Factory(Recipes)
    #: False if it is called off, and restarts keep to one recipe.
    on: bool = True
    #: The last learner's number.
    entered: int = 0
    #: How many heats the leader has had to wait for, and the recipes that are yet to enter this one.
    heats: int = 0
    queue: list[str] = attrs.Factory(list)
    leader: Waiting | None = None

    @property
    def names(self) -> list[str]:
        return list(self.recipes.values) or [PLAIN]

    def ends_turn(self, life: Life, work: int) -> bool:
        if not (self.on and self.recipes.values) or life.level >= CLEAR_LEVEL:
            return self.leader is not None
        allowance = STALL if self.leader else STALL * GROWTH**self.heats
        return work - life.progressed > max(allowance, life.progressed / 2)

    def is_ahead(self, life: Life) -> bool:
        return self.leader is None or life.best > self.leader.life.best + NOTABLE_GAIN

    def next_up(self, ahead: Waiting | None) -> Waiting | Life:
        """Ends a turn. `ahead` is the learner that had it, unless it is dropped."""
        if self.leader is None:
            self.heats, self.queue = self.heats + 1, [*self.names[1:], self.names[0]]
        leader = self.leader = ahead or self.leader
        assert leader
        if self.queue and leader.life.level < CLEAR_LEVEL:
            return self._enter(self.queue.pop(0), leader.life)
        self.leader, self.queue = None, []
        return leader

    def restart(self, life: Life) -> Life:
        """Gives up the leader, for whom nobody is waiting."""
        self.heats = 0
        return self._enter(self.names[0] if self.on else life.recipe, life)

    def _enter(self, recipe: str, last: Life) -> Life:
        self.entered = max(self.entered, last.number) + 1
        return Life(self.entered, recipe=recipe)
