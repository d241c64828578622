"""The sequences of moves that agents really make, and at which stages."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from attrs import frozen

from hayek.core.market.frozen import Sale
from hayek.core.state import State
from hayek.core.world import World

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
