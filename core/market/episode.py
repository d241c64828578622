"""One instance being played: what every learner needs, whether or not it holds auctions."""

from array import array
from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hayek.core.errors import HayekError
from hayek.core.kernels.linking import LOG_ENTRY, link_world, still
from hayek.core.kernels.primitives import copy, kernel
from hayek.core.learner import Setup
from hayek.core.market.books import Floor
from hayek.core.market.engine import finish, linked_once
from hayek.core.market.tables import Kernel, Step, Tables
from hayek.core.market.visits import KEY_BITS
from hayek.core.state import AUCTIONS, LIMIT, LOG, LOG_END, State
from hayek.core.vocabulary import Call, Primitive, Use, Vocabulary

UNCOUNTED_MOVES = 10_000  # room in the log for one plan, beyond the limit on counted actions

#: `play(call, tick, books, number)`, marked with `@kernel`. It returns 1 to pause, and 0 at the end.
Play = Callable[[Call, Primitive, Any, int], int]


class Episode:
    """Holds an instance and a learner's own NumPy arrays where a kernel can reach them, as `books.NAME`."""

    def __init__(self, setup: Setup, **arrays: NDArray[Any]) -> None:
        self.world, self.compiled, self.tick = setup.world, setup.compiled, setup.world.tick or still
        own = {"floor": np.zeros(1, Floor)}
        own |= {name: np.zeros(0, np.int32) for name in ("state", "trial", "leading")}
        own |= {name: np.zeros(0, np.int64) for name in ("keys", "seen")}
        if taken := own.keys() & arrays.keys():
            raise HayekError(f"an episode has its own table named {min(taken)}; give yours another name")
        self.tables = Tables(**own, **arrays)
        self.arrays, self.books = self.tables.arrays, self.tables.books
        self.floor: Floor = self.books.floor[0]
        self.length = 0  # of the open instance
        #: What lasts from one instance into the next, in a world that moves by itself.
        self.scene: tuple[int, ...] = ()

    def link(self, play: Play) -> Step:
        """Joins a kernel to the world and these tables, and compiles it unless the settings say not to."""
        return self.bind(linked_once(_playing, play, self.world.vocabulary, self.tick))

    def bind(self, body: Kernel) -> Step:
        return self.tables.bind(body, self.compiled)

    def play(self, step: Step, instance: State, number: int = 0, moves: list[Use] | None = None) -> State:
        """Calls `step(number)` until it returns 0. Gives the final state, and adds each action to `moves`."""
        self.open(instance, logged=moves is not None)
        finish(step, number)
        if moves is not None:
            moves += self.take_moves()
        return self.state()

    def open(self, instance: State, logged: bool = False) -> None:
        """Puts a copy of the instance in `books.state`."""
        instance = self.world.staged(instance, self.scene) if self.scene else instance
        self.length = length = len(instance)
        room = length + LOG_ENTRY * (instance[LIMIT] + UNCOUNTED_MOVES) if logged else length
        books, floor, seen = self.books, self.floor, 2 << instance[AUCTIONS].bit_length()
        if room > len(books.leading) or length > len(books.keys) or seen > len(books.seen):
            self.make_room(room, length, seen)
        copy(books.state, instance, 0, length)
        copy(books.trial, instance, 0, length)
        if self.world.tick:  # it may read the scenery
            copy(books.leading, instance, 0, length)
        if logged:
            books.state[LOG], books.state[LOG_END] = length, room
        floor.auctions, floor.seen_mask, floor.worth = 0, seen - 1, self.world.worth(instance)

    def make_room(self, cells: int, keys: int, seen: int) -> None:
        if cells > len(self.books.leading):
            self.tables.grow(2 * cells, "state", "trial", "leading")
        if keys > len(self.books.keys):
            rng = Random(0)  # always the same sequence, so that a hash does not depend on when the table grew
            self.tables.fill("keys", [rng.getrandbits(KEY_BITS) for _ in range(2 * keys)])
        self.tables.grow(seen, "seen")

    def carry(self) -> None:
        """Lets the next instance go on from this one, in a world that moves by itself."""
        if self.world.tick:
            self.scene = self.world.scene(self.state())

    def state(self) -> State:
        state = array("i", self.arrays.state[: self.length].tobytes())
        state[LOG] = state[LOG_END] = 0
        return state

    def take_moves(self) -> list[Use]:
        """The actions taken since the last call, in a logged instance."""
        state = self.books.state
        if state[LOG] >= state[LOG_END]:
            raise HayekError(f"a plan took over {UNCOUNTED_MOVES} uncounted actions, too many to list")
        entries = self.arrays.state[self.length : state[LOG]].reshape(-1, LOG_ENTRY).tolist()
        state[LOG] = self.length
        return [self.world.vocabulary.use(*entry) for entry in entries]


def _playing(play: Play, vocabulary: Vocabulary, tick: Primitive) -> Kernel:
    call = link_world(vocabulary)
    return kernel(lambda books, number: play(call, tick, books, number))
