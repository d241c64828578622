"""What a program really does: its text without the steps that never happen, and the moves that it makes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import Any

from attrs import frozen

from hayek.core.language import Language
from hayek.core.market.frozen import Sale
from hayek.core.market.what_if import Audition
from hayek.core.population import Agent
from hayek.core.state import State
from hayek.core.world import World
from hayek.lab.study.editing import rewritten

RUNS = 4000  # to trim one program
MOST_MOVES = 40


@frozen
class Macro:
    """One sequence of moves that an agent makes."""

    #: Whose it is.
    agent: int
    #: As the world writes them.
    moves: str
    #: Of the wins that it is counted among.
    share: float
    #: What it changed in one of them, if the world can say.
    change: str
    #: How many stages it goes forward, on average.
    gain: float


@frozen
class Stage:
    """What acts at one stage, in a world that has stages."""

    #: Its place among the world's stages, and what is to be done there.
    number: int
    name: str
    #: How many of the followed wins began there.
    wins: int
    #: The share of those that reached a later stage.
    advancing: float
    #: How many of the instances ended there unsolved.
    stuck: int
    #: The commonest first.
    macros: list[Macro]


def stages_of(world: World, sales: Iterable[Sale], unsolved: Iterable[State]) -> list[Stage]:
    if not world.stages:
        return []
    begun: defaultdict[int, list[Sale]] = defaultdict(list)
    for sale in sales:
        begun[world.stage(sale.before)].append(sale)
    stuck = Counter(map(world.stage, unsolved))
    return [
        Stage(
            number,
            world.stages[number],
            len(own := begun[number]),
            fmean([world.stage(sale.after) > number for sale in own] or [0]),
            stuck[number],
            macros_of(world, own),
        )
        for number in sorted(begun.keys() | stuck.keys())
    ]


def macros_of(world: World, sales: Sequence[Sale], most: int | None = None) -> list[Macro]:
    """The commonest first."""
    alike: defaultdict[tuple[int, tuple[tuple[int, ...], ...]], list[Sale]] = defaultdict(list)
    for sale in sales:
        alike[sale.winner or 0, tuple((move.number, *move.arguments) for move in sale.moves)].append(sale)
    return [
        Macro(
            number,
            spelled(world.write_moves(own[0].before, own[0].moves)),
            len(own) / len(sales),
            world.write_change(own[0].before, own[0].after),
            fmean(world.stage(sale.after) - world.stage(sale.before) for sale in own),
        )
        for (number, _), own in sorted(alike.items(), key=lambda item: -len(item[1]))[:most]
    ]


def spelled(moves: Sequence[str]) -> str:
    gap = ", " if any(" " in move for move in moves) else " "
    more = len(moves) - MOST_MOVES
    return gap.join(moves[:MOST_MOVES]) + f" and {more} more" * (more > 0) or "no move that shows"


def trimmed(audition: Audition, language: Language[Any], agent: Agent, states: Sequence[State]) -> Agent:
    """Simplified, and with no part that makes no difference in these states."""
    cases = [(state, audition.plan(agent, agent.program, state)[:2]) for state in states]
    limit = audition.runs + RUNS

    def same(lesser: Agent) -> bool:
        for place, (state, conduct) in enumerate(cases):
            if audition.plan(agent, lesser.program, state)[:2] != conduct:
                cases.insert(0, cases.pop(place))  # it is likely to refute the next one too
                return False
        return True

    plain = rewritten(agent, language.simplify(agent.program))
    return [plain, *shrink(language, plain, same, lambda: audition.runs > limit)][-1]


def shrink(
    language: Language[Any], agent: Agent, good: Callable[[Agent], bool], stop: Callable[[], bool]
) -> Iterator[Agent]:
    """Ever shorter programs that are `good`."""
    tried, words = 0, len(language.format(agent.program).split())
    parts = language.parts(agent.program)
    while not stop() and (part := next(parts, None)) is not None:
        lesser = rewritten(agent, language.simplify(part))
        if (fewer := len(language.format(lesser.program).split())) < words and good(lesser):
            agent, words, parts = lesser, fewer, islice(language.parts(lesser.program), tried, None)
            yield agent
        else:
            tried += 1
