"""A generation of programs, kept in a market. Kernels breed them and play them, many to a call."""

import math
from array import array
from collections.abc import Iterable
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hayek.core.deadline import OutOfTime, check_deadline
from hayek.core.derived.draft import Desk
from hayek.core.derived.language import DerivedLanguage
from hayek.core.derived.mutation import CROSS, MUTATE
from hayek.core.economy.auction import WORK_PER_CALL
from hayek.core.economy.departures.shifting import Shifts
from hayek.core.economy.drafter import Drafter, drafted
from hayek.core.economy.drafting import draft_child
from hayek.core.economy.turn import CHECK_TIME, Turn
from hayek.core.kernels.primitives import kernel
from hayek.core.learner import WORK_PER_BIRTH, Setup
from hayek.core.market.market import Bidding, Market, open_account
from hayek.core.market.tables import Step
from hayek.core.state import SCENERY, State
from hayek.learners.rivals.alone import Batch, playing

MOST_CELLS = 2**18  # of one call's final states
CODE_ROOM = 2**21  # words, so that the code of the dead is seldom cleared out
WORK_PER_DRAFT = 1500
CALL_WORK = 10 * WORK_PER_CALL

Places = NDArray[np.int64]


class Generation(Market):
    """A program is known by its place in the market's order."""

    def __init__(self, setup: Setup, bidding: Bidding, rng: Random) -> None:
        tables = {name: np.zeros(0, np.int32) for name in ("dealt", "ends", "draft")}
        tables |= {name: np.zeros(64, np.int64) for name in ("queue", "children")}
        rows = {"batch": np.zeros(1, Batch), "turn": np.zeros(1, Turn), "desk": np.zeros(1, Desk)}
        super().__init__(setup, bidding, (), errands=np.zeros(0, np.int64), **tables, **rows)
        self.language, self._rng = setup.languages[0], rng
        usual = type(self.language).crossover is DerivedLanguage.crossover
        self._drafted = drafted(setup.languages) if usual else None
        self.keeps_programs = bool(self._drafted)
        self.tables.grow(CODE_ROOM, "code")

    def __getitem__(self, place: int) -> Any:
        return self.program(self.books.order[place])

    def add(self, programs: Iterable[Any]) -> Places:
        first = self.floor.population
        for program in programs:
            self.admit(0, program)
        return np.arange(first, self.floor.population)

    def breed(self, models: Places, donors: Places, crossed: NDArray[np.bool_]) -> Places:
        """Adds a child of each model: by crossover with its donor, or else by mutation."""
        self.floor.work += len(models) * (WORK_PER_DRAFT if self._drafted else WORK_PER_BIRTH)
        if not self._drafted:
            return self.add(map(self._child, models, donors, crossed, strict=True))
        first, order = self.floor.population, self.arrays.order
        self.tables.fill(
            "queue", np.ravel([order[models], order[donors], np.where(crossed, CROSS, MUTATE)], "F")
        )
        self.books.turn[0].dice = self._rng.getrandbits(63)
        self._breed(len(models))
        return np.arange(first, self.floor.population)

    def keep(self, places: Places) -> None:
        """Only these stay, in this order."""
        floor, order = self.floor, self.arrays.order
        gone = np.delete(order[: floor.population], places)
        self.arrays.vacant[floor.vacancies : floor.vacancies + len(gone)] = gone
        order[: len(places)] = order[places]
        floor.population, floor.vacancies = len(places), floor.vacancies + len(gone)

    def ends(self, instance: State, first: int, count: int, work: float, actions: float) -> list[State]:
        """Where up to `count` programs end, from `first` on. It stops at that much `work` or `actions`."""
        self.open(instance)
        floor, batch, length, order = self.floor, self.books.batch[0], instance[SCENERY], self.arrays.order
        count = min(count, 1 + MOST_CELLS // length)
        self.tables.fill("queue", order[first : first + count])
        self.tables.fill("dealt", self.arrays.state[:length])
        self.tables.grow(count * length, "ends")
        batch.most_work = math.ceil(min(work, floor.work + CALL_WORK))
        batch.most_actions = math.ceil(min(actions, 2**62))
        batch.length, batch.played, batch.work, batch.actions = length, 0, floor.work, floor.actions
        try:
            self._play(count)
        except OutOfTime:
            floor.work, floor.actions = batch.work, batch.actions
            if not batch.played:  # otherwise those are counted first
                raise
        cells = array("i", self.arrays.ends[: batch.played * length].tobytes())
        scenery = self.state()[length:]
        return [cells[at : at + length] + scenery for at in range(0, len(cells), length)]

    def _child(self, model: int, donor: int, crossed: bool) -> Any:
        if crossed:
            return self.language.crossover(self[model], self[donor], self._rng)
        return self.language.mutate(self[model], self._rng, lambda: self[donor])

    @cached_property
    def _play(self) -> Step:
        self.tables.post("errands", {CHECK_TIME: lambda _: check_deadline()})
        return self.link_programs(playing)

    @cached_property
    def _breed(self) -> Step:
        assert self._drafted
        Drafter(self._drafted, self, self._rng, Shifts(1))
        return self.bind(breed)


@kernel
def breed(books: Any, count: int) -> int:
    """The queue has each child's model, donor and task."""
    turn = books.turn[0]
    for at in range(0, 3 * count, 3):
        turn.model, turn.donor = books.queue[at], books.queue[at + 1]
        draft_child(books, books.queue[at + 2])
        open_account(books, 0)
    return 0
