"""Binds the market's kernels to one world and its languages, compiled or not."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any

from hayek.core.deadline import check_deadline
from hayek.core.kernels.linking import link_languages, link_world, still
from hayek.core.kernels.primitives import kernel
from hayek.core.language import ABSTAIN, Language, Run
from hayek.core.learner import Setup
from hayek.core.market import auction, settlement
from hayek.core.market.books import Books
from hayek.core.market.tables import Tables
from hayek.core.simulation import OutOfSteps, Simulation
from hayek.core.state import Cells
from hayek.core.vocabulary import Call, Primitive, Vocabulary
lazy from hayek.core.kernels.compiler import compile_kernel  # numba is slow to import

Step = Callable[[int], int]
Body = Callable[[Books, int], int]

LINKS_KEPT = 32  # pruning opens thousands of markets, all on one link


class Engine:
    """Each step is linked when first used. One language in plain Python keeps all auctions in Python."""

    def __init__(self, setup: Setup, tables: Tables, programs: Sequence[Any]) -> None:
        self._setup, self._tables, self._programs = setup, tables, programs
        self._tick = setup.world.tick or still

    @cached_property
    def trade(self) -> Step:
        return self.link(_trading)

    def link(self, linker: Callable[[tuple[Run, ...], Vocabulary, Primitive], Body]) -> Step:
        """Binds a kernel that runs programs."""
        world, languages = self._setup.world, self._setup.languages
        runs = tuple(language.kernel or plain_kernel(language, self._programs) for language in languages)
        compilable = all(language.kernel for language in languages)
        return self.bind(_linked(linker, runs, world.vocabulary, self._tick), compilable)

    def link_world(self, linker: Callable[[Vocabulary, Primitive], Body]) -> Step:
        """Binds a kernel that runs no programs."""
        return self.bind(_linked(linker, self._setup.world.vocabulary, self._tick))

    @cached_property
    def settle(self) -> Step:
        return self.bind(settlement.settle)

    @cached_property
    def census(self) -> Step:
        return self.bind(settlement.census)

    def bind(self, body: Body, compilable: bool = True) -> Step:
        tables = self._tables
        if not (compilable and self._setup.compiled):
            return lambda number: body(tables.books, number)
        entry = _compiled(body, *tables.shape)
        return lambda number: entry(tables.arrays, number)


def finish(step: Step, number: int) -> None:
    """Runs a kernel that pauses after `WORK_PER_CALL`, and returns 1 until it is done."""
    while step(number):
        check_deadline()


@lru_cache(LINKS_KEPT)
def _linked(linker: Callable[..., Body], *parts: Any) -> Body:
    return linker(*parts)


def _trading(runs: tuple[Run, ...], vocabulary: Vocabulary, tick: Primitive) -> Body:
    run = link_languages(runs, link_world(vocabulary))
    return kernel(lambda books, count: auction.trade(run, tick, books, count))


@lru_cache(LINKS_KEPT)
def _compiled(body: Body, kind: Any, more: tuple[tuple[str, Any], ...]) -> Body:
    return compile_kernel(body, Tables(1, kind, **dict(more)).arrays)


def plain_kernel(language: Language[Any], programs: Sequence[Any]) -> Run:
    """Gives `Language.run` the shape of a kernel. Such a program's code is just its slot."""

    def run(call: Call, code: Cells, start: int, state: Cells) -> tuple[float, int]:
        world = Simulation(language.vocabulary, call, state)
        try:
            return float(language.run(programs[code[start]], world)), world.steps
        except OutOfSteps:
            return ABSTAIN, world.steps

    return run
