"""Find drifting patches of food on a cyclic grid, sensing only your place and whether you just ate.

This is the world of Berger and Rosenschein's "When to Apply the Fifth Commandment". An instance of size n is
a life of n rounds from a random place. Each round takes one action, and pays 1 if food falls where it ends.
The patches stay where they drifted to from one instance to the next.
"""

import re
from math import prod
from random import Random

from attrs import frozen

from hayek.core.course import Course, OneSize
from hayek.core.drawing import label, picture, tile
from hayek.core.errors import HayekError, quoted
from hayek.core.options import setting
from hayek.core.state import POINTS, SIZE, State
from hayek.core.vocabulary import BOOL, Action, Choice, Number, Sense, TextView, Use, Vocabulary
from hayek.core.world import World
from hayek.worlds.forage import field
from hayek.worlds.forage.patches import PAPER, read_patches, read_place

LIFE = 30_000
SHADES = ".123456789"
GREEN, RED = 2, 5
INSTANCE = re.compile(r"(.*?)(?:\s+rounds\s*=\s*([0-9]{1,9}))?(?:\s+luck\s*=\s*([0-9]{1,9}))?", re.IGNORECASE)


@frozen
class ForageOptions:
    width: int = setting(20, "Squares from west to east.", low=2, high=200)
    height: int = setting(20, "Squares from north to south.", low=2, high=200)
    alpha: float = setting(
        0.0, "The chance in each round that every patch moves a square, each its own way.", high=1
    )
    patches: str = setting(PAPER, "The `paper`'s one, or your own, such as `0.2 0.4 / 0.4 0.8 @ 3 7; paper`.")
    stint: int = setting(
        100, "Rounds in a training instance, after which accounts are settled.", low=1, high=LIFE
    )


class Forage(World):
    """Find drifting patches of food."""

    name = "forage"
    Options = ForageOptions
    options: ForageOptions
    sizes = (100, LIFE)
    max_size = 10**6
    revisits = True
    points = "meals"
    key = "The red @ is the forager. A green square gives the chance of food there. The edges wrap round."
    suits = {"race": "", "replay": 0, "cushion": 0.02}

    def __init__(self, options: ForageOptions | None = None) -> None:
        super().__init__(options)
        self._grid = width, height = self.options.width, self.options.height
        patches = read_patches(self.options.patches, width, height)
        self._field = field.lay_out(width, height, self.options.alpha, patches)
        self._patches, self.tick = len(patches), field.ticker(len(patches))
        senses = [
            Sense("x", field.column, (), Number(0, width - 1), traceable=True, doc="Its column."),
            Sense("y", field.row, (), Number(0, height - 1), traceable=True, doc="Its row."),
            Sense("ate", field.has_eaten, (), BOOL, doc="Whether the last round fed it."),
        ]
        go = Action("go", field.go, [Choice("way", field.WAYS)], doc="Moves a square, once a round.")
        self.vocabulary = Vocabulary([go], senses, TextView(3, "i", field.group_length, field.mark))

    def deal(self, size: int, rng: Random) -> State:
        place = rng.randrange(self.options.width), rng.randrange(self.options.height)
        return field.begin(self._field, place, size, rng.randrange(10**9))

    def course(self, level: int) -> Course:
        return OneSize(self.deal, self.options.stint)

    def scene(self, end: State) -> tuple[int, ...]:
        return tuple(end[field.CORNERS : field.CORNERS + 2 * self._patches])

    def staged(self, instance: State, scene: tuple[int, ...]) -> State:
        """The grid or the patches may have been changed since."""
        staged = instance[:]
        for at, place in enumerate(scene[: 2 * self._patches]):
            staged[field.CORNERS + at] = place % self._grid[at % 2]
        return staged

    def measure(self, state: State) -> dict[str, float]:
        """A life that ends early, because nobody bids, eats nothing more."""
        return {"eating_rate": state[POINTS] / state[SIZE], "meals": state[POINTS]}

    def read(self, line: str) -> State:
        found = INSTANCE.fullmatch(" ".join(line.partition("#")[0].split()))
        assert found  # its first group takes anything
        if not 1 <= (rounds := int(found[2] or self.sizes[0])) <= self.max_size:
            raise HayekError(f"rounds must be from 1 to {self.max_size}, not {quoted(found[2])}")
        place = read_place(found[1], *self._grid)
        return field.begin(self._field, place, rounds, int(found[3] or 0))

    def write(self, state: State) -> str:
        meals = f", has eaten {state[POINTS]} in {state[field.ROUND]}" if state[field.ROUND] else ""
        return (
            f"{field.column(state)} {field.row(state)} rounds={state[SIZE]} luck={state[field.LUCK]}{meals}"
        )

    def write_move(self, move: Use) -> str:
        return field.WAYS[move.arguments[0]]

    def draw(self, state: State) -> str:
        rows = [[SHADES[min(9, round(10 * chance))] for chance in row] for row in self._chances(state)]
        rows[field.row(state)][field.column(state)] = "@"
        return "\n".join(map(" ".join, rows))

    def svg(self, state: State) -> str:
        shapes = [
            tile(x, y, f"{chance:.1f}".lstrip("0"), GREEN) if chance else label(x + 0.5, y, ".")
            for y, row in enumerate(self._chances(state))
            for x, chance in enumerate(row)
        ]
        return picture(*self._grid, [*shapes, tile(field.column(state), field.row(state), "@", RED)])

    def _chances(self, state: State) -> list[list[float]]:
        def chance(x: int, y: int) -> float:
            each = (field.chance_of_food(state, patch, x, y) for patch in range(self._patches))
            return 1 - prod(1 - own / field.CERTAIN for own in each)

        return [[chance(x, y) for x in range(self.options.width)] for y in range(self.options.height)]
