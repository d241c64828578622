"""Joins the economy's kernels to one world, its languages and any extra rules."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from hayek.core.deadline import check_deadline
from hayek.core.economy.auction import solve
from hayek.core.economy.enacting import enacting
from hayek.core.economy.fertility import census
from hayek.core.economy.payment import payment
from hayek.core.economy.seams import about_one, about_two
from hayek.core.economy.tax import tax
from hayek.core.kernels.linking import link_languages, link_world
from hayek.core.kernels.primitives import kernel
from hayek.core.language import ABSTAIN, Language, Run
from hayek.core.market.books import Books
from hayek.core.market.tables import Kernel, Step
from hayek.core.simulation import OutOfSteps, Simulation
from hayek.core.state import Cells
from hayek.core.vocabulary import Call, Primitive, Vocabulary

LINKS_KEPT = 32  # pruning opens thousands of markets, all on one link
#: What `settling`'s kernel is asked to do.
SETTLEMENT, CENSUS = range(2)


def finish(step: Step, number: int) -> None:
    """Runs a kernel that pauses after `WORK_PER_CALL`, and returns 1 until it is done."""
    while step(number):
        check_deadline()


@lru_cache(LINKS_KEPT)
def linked_once(linker: Callable[..., Kernel], *parts: Any) -> Kernel:
    return linker(*parts)


def trading(runs: tuple[Run, ...], vocabulary: Vocabulary, tick: Primitive, *seams: Sequence[Any]) -> Kernel:
    run, (admits, prefers, price) = link_languages(runs, link_world(vocabulary)), map(about_two, seams)
    enact = enacting(run, vocabulary)
    return kernel(lambda books, count: solve(run, enact, tick, admits, prefers, price, books, count))


def settling(*seams: Sequence[Any]) -> Kernel:
    levy, dies = map(about_one, seams)

    @kernel
    def settle(books: Books, task: int) -> int:
        if task == SETTLEMENT:
            payment(books)
            tax(levy, dies, books)
        census(books)
        return 0

    return settle


def plain_kernel(language: Language[Any], programs: Sequence[Any]) -> Run:
    """Gives `Language.run` the shape of a kernel. Such a program's code is just its slot."""

    def run(call: Call, code: Cells, start: int, state: Cells) -> tuple[float, int]:
        world = Simulation(language.vocabulary, call, state)
        try:
            return float(language.run(programs[code[start]], world)), world.steps
        except OutOfSteps:
            return ABSTAIN, world.steps

    return run
