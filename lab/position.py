"""A state that can show itself: as a line, in a terminal, and in a notebook."""

from attrs import field, frozen

from hayek.core.state import EXHAUSTED, FAILED, LIMIT, RUNNING, SOLVED, SPENT, STATUS, State
from hayek.core.world import World

ENDINGS = {
    SOLVED: "solved",
    FAILED: "an action ended it unsolved",
    EXHAUSTED: "it reached the limit on auctions",
    RUNNING: "no agent bid",
}
OVERRAN = "it passed the limit on actions"
USED_UP = "it ended unsolved at the limit on actions"


@frozen
class Position:
    world: World = field(eq=False)
    state: State

    @property
    def solved(self) -> bool:
        return self.state[STATUS] == SOLVED

    @property
    def ending(self) -> str:
        """Why play stopped here."""
        state = self.state
        if state[STATUS] == EXHAUSTED and state[SPENT] > state[LIMIT]:
            return OVERRAN
        return USED_UP if state[STATUS] == FAILED and state[SPENT] >= state[LIMIT] else ENDINGS[state[STATUS]]

    def __repr__(self) -> str:
        return self.world.write(self.state)

    def draw(self) -> str:
        return self.world.draw(self.state)

    def _repr_svg_(self) -> str:
        return self.world.svg(self.state)
