"""Binds the market's kernels to one world and its languages, compiled or not."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from hayek.core.kernels.linking import link_languages, link_world
from hayek.core.kernels.primitives import kernel
from hayek.core.language import ABSTAIN, Language, Run
from hayek.core.learner import Setup
from hayek.core.market import auction, settlement
from hayek.core.market.books import Books
from hayek.core.market.tables import Tables
from hayek.core.simulation import OutOfSteps, Simulation
from hayek.core.state import Cells
from hayek.core.vocabulary import Call

Step = Callable[[int], int]


class Engine:
    """Each step is linked when first used. One language in plain Python keeps all auctions in Python."""

    def __init__(self, setup: Setup, tables: Tables, programs: Sequence[Any]) -> None:
        self._setup, self._tables, self._programs = setup, tables, programs

    @cached_property
    def trade(self) -> Step:
        languages = self._setup.languages
        runs = [language.kernel or _plain(language, self._programs) for language in languages]
        run = link_languages(runs, link_world(self._setup.world.vocabulary))
        body = kernel(lambda books, count: auction.trade(run, books, count))
        return self._bind(body, all(language.kernel for language in languages))

    @cached_property
    def settle(self) -> Step:
        return self._bind(settlement.settle)

    @cached_property
    def census(self) -> Step:
        return self._bind(settlement.census)

    def _bind(self, body: Callable[[Books, int], int], compilable: bool = True) -> Step:
        tables = self._tables
        if not (compilable and self._setup.compiled):
            return lambda number: body(tables.books, number)
        from hayek.core.kernels.compiler import compile_kernel  # numba is slow to import

        entry = compile_kernel(body, tables.arrays)
        return lambda number: entry(tables.arrays, number)


def _plain(language: Language[Any], programs: Sequence[Any]) -> Run:
    """Gives `Language.run` the shape of a kernel. Such a program's code is just its slot."""

    def run(call: Call, code: Cells, start: int, state: Cells) -> tuple[float, int]:
        world = Simulation(language.vocabulary, call, state)
        try:
            return float(language.run(programs[code[start]], world)), world.steps
        except OutOfSteps:
            return ABSTAIN, world.steps

    return run
