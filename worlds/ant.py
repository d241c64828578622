"""The artificial ant: follow a broken trail of food on a cyclic grid, seeing only the square ahead.

A trail is written as the way along it from the top left corner, facing east: `o` is a step onto food, `.` a
step onto nothing, and `L` and `R` are turns. An instance of size n has n pieces of food, and each pays 1.
Training deals the Santa Fe trail as far as its nth piece. Evaluation deals generated trails.
"""

import re
from collections.abc import Iterator
from functools import cache
from random import Random

from attrs import frozen

from hayek.core.course import Course, OneSize
from hayek.core.drawing import label, picture, tile
from hayek.core.errors import HayekError
from hayek.core.kernels.primitives import kernel
from hayek.core.options import setting
from hayek.core.plugin import hookimpl
from hayek.core.state import (
    FAILED,
    HEADER,
    LIMIT,
    POINTS,
    SIZE,
    SOLVED,
    SPENT,
    STATUS,
    Cells,
    State,
    new_state,
)
from hayek.core.vocabulary import BOOL, Action, Sense, TextView, Vocabulary
from hayek.core.world import World

SANTA_FE = (
    "oooRoooooLooo.oooooRoooo.oooo..ooooooo.Rooooo..oo..Loooo..Loooo..Loo.Rooooooo..Looo..oooo...Ro...Loo"
    "..oooo..Roo..Loo.Rooo..Roo.o..o..o..Rooo...Lo...Lo...Ro...Ro...Lo"
)
#: Each is a gap, perhaps a turn, and one piece of food. Generated trails draw on the same.
PIECES = re.findall(r"\.*[LR]?o", SANTA_FE)
SIDE = 32
#: Every bid copies the cells that change, so those are few: a bit for each piece that is left, 16 to a cell.
#: Then come the piece on each square, from 1, four to a cell; and the trail's text.
SQUARE, WAY, LEFT = HEADER, HEADER + 1, HEADER + 2  # ways go clockwise from east
GRID = LEFT + len(PIECES) // 16 + 1
TRAIL = GRID + SIDE**2 // 4


@kernel
def beside(square: int, way: int) -> int:
    step, across = 1 - (way & 2), way & 1
    return (square + across * step * SIDE) & SIDE * (SIDE - 1) | (square + (1 - across) * step) & SIDE - 1


@kernel
def piece_at(state: Cells, square: int) -> int:
    return state[GRID + (square >> 2)] >> 8 * (square & 3) & 255


@kernel
def food_at(state: Cells, square: int) -> int:
    piece = piece_at(state, square)
    return state[LEFT + (piece >> 4)] >> (piece & 15) & 1


@kernel
def food_ahead(state: Cells) -> int:
    return food_at(state, beside(state[SQUARE], state[WAY]))


@kernel
def turn(state: Cells, quarters: int) -> int:
    """The last action ends the instance. Passing the limit would forfeit what the plan had eaten."""
    state[WAY] = (state[WAY] + quarters) & 3
    if state[SPENT] + 1 >= state[LIMIT]:
        state[STATUS] = FAILED
    return 1


@kernel
def move(state: Cells) -> int:
    turn(state, 0)
    square = state[SQUARE] = beside(state[SQUARE], state[WAY])
    if food_at(state, square):
        piece = piece_at(state, square)
        state[LEFT + (piece >> 4)] ^= 1 << (piece & 15)
        state[POINTS] += 1
        state[STATUS] = SOLVED if state[POINTS] == state[SIZE] else state[STATUS]
    return 1


@frozen
class AntOptions:
    training: str = setting(
        "santa-fe",
        "What training deals: ever more of the `santa-fe` trail, always the `whole` of it, or `generated` "
        "trails.",
        choices=("santa-fe", "whole", "generated"),
    )


class Ant(World):
    """Follow a broken trail of food."""

    name = "ant"
    Options = AntOptions
    options: AntOptions
    sizes: tuple[int, ...] = (5, 20, len(PIECES))
    max_size = len(PIECES)
    key = "The arrow is the ant, and the way that it faces. Each o is food. The edges wrap round."
    vocabulary = Vocabulary(
        [
            Action("move", move, doc="Steps ahead, and eats what is there."),
            Action("left", kernel(lambda state: turn(state, 3)), doc="Turns left."),
            Action("right", kernel(lambda state: turn(state, 1)), doc="Turns right."),
        ],
        [Sense("food-ahead", food_ahead, (), BOOL, doc="Whether the square ahead has food.")],
        TextView(1, "o", kernel(lambda state, _: food_ahead(state)), kernel(lambda state, _, place: 0)),
    )

    def __init__(self, options: AntOptions | None = None) -> None:
        super().__init__(options)
        if self.options.training == "whole":
            self.sizes = (self.max_size,)

    def course(self, level: int) -> Course | None:
        return OneSize(self.deal, self.max_size) if self.options.training == "whole" else None

    def deal(self, size: int, rng: Random) -> State:
        return _santa_fe(size)[:] if self.has_stock else _lay_out(_generate(size, rng))

    def deal_held_out(self, size: int, rng: Random) -> Iterator[State]:
        while True:
            if (trail := _generate(size, rng)) != "".join(PIECES[:size]):
                yield _lay_out(trail)

    @property
    def has_stock(self) -> bool:
        return self.options.training != "generated"

    def is_unseen_after(self, earlier: Ant) -> bool:
        return True

    def measure(self, state: State) -> dict[str, float]:
        return {"eaten": self.score(state), **super().measure(state)}

    def score(self, state: State) -> float:
        return state[POINTS] / state[SIZE]

    def read(self, line: str) -> State:
        trail = "".join(line.partition("#")[0].split()).upper().replace("O", "o")
        trail = SANTA_FE if trail == "SANTA-FE" else trail
        if not re.fullmatch(r"[o.LR]{0,2000}o", trail):
            raise HayekError("expected `santa-fe`, or a trail of o . L and R that ends in o, such as oo.Ro")
        food = _food(trail)
        if len(food) > self.max_size or len({0, *food}) <= len(food):
            raise HayekError(
                f"a trail has up to {self.max_size} pieces, each on its own square past the start"
            )
        return _lay_out(trail)

    def write(self, state: State) -> str:
        trail, (y, x) = "".join(map(chr, state[TRAIL:])), divmod(state[SQUARE], SIDE)
        return trail + f" # at {x} {y} {'>v<^'[state[WAY]]}, has eaten {state[POINTS]}" * bool(state[SPENT])

    def draw(self, state: State) -> str:
        marks = [".o"[food_at(state, square)] for square in range(SIDE**2)]
        marks[state[SQUARE]] = ">v<^"[state[WAY]]
        return "\n".join(" ".join(marks[row : row + SIDE]) for row in range(0, SIDE**2, SIDE))

    def svg(self, state: State) -> str:
        rows = enumerate(map(str.split, self.draw(state).split("\n")))
        marks = [(x, y, mark) for y, row in rows for x, mark in enumerate(row)]
        shapes = (label(x + 0.5, y, m) if m == "." else tile(x, y, m, 2 * (m == "o")) for x, y, m in marks)
        return picture(SIDE, SIDE, shapes)


def _walk(trail: str, square: int = 0, way: int = 0) -> Iterator[tuple[str, int, int]]:
    """Each step's mark, square and way."""
    for mark in trail:
        way = (way + (mark == "R") - (mark == "L")) & 3
        if mark not in "LR":
            yield mark, (square := beside(square, way)), way


def _food(trail: str) -> list[int]:
    return [square for mark, square, _ in _walk(trail) if mark == "o"]


def _generate(size: int, rng: Random) -> str:
    """A trail that never touches itself, so that the way on is never in doubt."""
    while True:
        pieces, behind, end, way = list[str](), set[int](), 0, 0
        for piece in rng.choices(PIECES, k=3 * size):
            steps = list(_walk(piece, end, way))
            if behind.isdisjoint(beside(square, side) for _, square, _ in steps for side in range(4)):
                behind.update([end], (square for _, square, _ in steps[:-1]))
                pieces, (_, end, way) = [*pieces, piece], steps[-1]
                if len(pieces) == size:
                    return "".join(pieces)


@cache
def _santa_fe(size: int) -> State:
    return _lay_out("".join(PIECES[:size]))


def _lay_out(trail: str) -> State:
    """The limit is the usual 600 for the whole Santa Fe trail. A gap costs a look to each side."""
    left, grid, food = [0] * (GRID - LEFT), [0] * (TRAIL - GRID), _food(trail)
    for piece, square in enumerate(food, 1):
        left[piece >> 4] |= 1 << (piece & 15)
        grid[square >> 2] |= piece << 8 * (square & 3)
    limit = 3 + 3 * len(food) + 6 * trail.count(".")
    return new_state([0, 0, *left], size=len(food), limit=limit, scenery=[*grid, *trail.encode()])


@hookimpl
def hayek_worlds() -> list[type[World]]:
    return [Ant]
