"""Unscramble a cube, or as much of it as possible, within 1,000 quarter turns.

An instance of size n is n random moves from solved. Under scheme 1, sizes grow, and an instance ends and
pays when the cube is solved. Under scheme 2, training deals size 100, and done pays for the progress made.
"""

from random import Random

from attrs import frozen

from hayek.core.course import Course, OneSize
from hayek.core.curriculum import EVEN_SIZES
from hayek.core.drawing import picture, tile
from hayek.core.options import setting
from hayek.core.state import EXHAUSTED, SOLVED, STATUS, State
from hayek.core.vocabulary import BOOL, Action, Choice, Number, Sense, TextView, Use, Vocabulary
from hayek.core.world import World
from hayek.worlds.rubik import cube
from hayek.worlds.rubik.changes import write_change
from hayek.worlds.rubik.geometry import CUBIE_NAMES, FACES, ROTATIONS, TURNS, after
from hayek.worlds.rubik.notation import MAX_MOVES, bare_lines, read_cube

SCRAMBLED = 100
SAMPLED = 10
PROGRESS = {"in_order": (cube.in_order, 20), "cubies": (cube.cubies, 20), "facelets": (cube.facelets, 54)}
COLOUR = Choice("colour", ("white", "red", "green", "yellow", "orange", "blue"))
MODEL_A = {"front": TURNS["F"], "x": ROTATIONS["x"], "y": ROTATIONS["y"]}
#: Each face's column and row in the unfolded cube, and its colour in a drawing.
NET = ((1, 0, 7), (2, 1, 5), (1, 1, 2), (1, 2, 3), (0, 1, 0), (3, 1, 1))


@frozen
class RubikOptions:
    model: str = setting(
        "B", "`A`: turn the front, or the whole cube about x or y. `B`: turn any face.", choices=("A", "B")
    )
    scheme: int = setting(
        2, "1: scrambles grow, and a solved cube pays. 2: scrambles of 100, and progress pays.", low=1, high=2
    )
    progress: str = setting(
        "in_order",
        "What pays, and what `num-correct` counts: correct cubies `in_order` up to the first wrong one, "
        "all correct `cubies`, or correct `facelets`.",
        choices=tuple(PROGRESS),
    )
    senses: str = setting(
        "cubies",
        "`cubies`: `num-correct`, and what is at each place. `squares`: only each square's colour.",
        choices=("cubies", "squares"),
    )


class Rubik(World):
    """Unscramble Rubik's cube."""

    name = "rubik"
    Options = RubikOptions
    options: RubikOptions
    max_size = MAX_MOVES
    key = (
        "The cube unfolded: U above L, F, R and B, and D below. Each sticker names the face where it belongs."
    )
    # Whoever finds a step that nobody else can take sells at cost at first, so any tax would kill it.
    suits = {
        "race": "",
        "patience": 8e9,
        "overruns": False,
        "closers_yield": True,
        "quiet_share": 0.1,
        "replay": 0,
        "tax": 0,
        "idle": 1000,
        "ties": "shortest",
        "breeding": "steady",
        "stakes": "credit",
        "births": 3,
        "fertility": 0.2,
        "edits.action_share": 0.99,
        "edits.swap_tree": 0,
        "edits.invert": 7,
        "edits.splice": 0,
        **EVEN_SIZES,
    }

    def __init__(self, options: RubikOptions | None = None) -> None:
        super().__init__(options)
        self._progress, self._most = PROGRESS[self.options.progress]
        self._partial = self.options.scheme == 2
        self.sizes = (SCRAMBLED,) if self._partial else (1, 2, 3, 5, 10, 20, 30)
        counts = [f"get past {count} {self.options.progress}" for count in range(self._most)]
        tasks = [f"place {name}" for name in CUBIE_NAMES] if self.options.progress == "in_order" else counts
        self.stages = (*tasks, "solved")
        if self.options.model == "A":
            self._moves = list(MODEL_A.values())
            turns = list(map(Action, MODEL_A, (cube.turn_front, cube.rotate_x, cube.rotate_y), strict=True))
            inverses = {name: [name] * 3 for name in MODEL_A}
        else:
            self._moves = list(TURNS.values())
            turns = [Action("turn", cube.turn, [Choice("twist", TURNS)], doc="A quarter turn of a face.")]
            inverses = {f"turn {name}": [f"turn {list(TURNS)[at ^ 1]}"] for at, name in enumerate(TURNS)}
        done = Action("done", cube.closer(self._progress), counted=False, final=True)
        actions = [*turns, done] if self._partial else [cube.judged(turn, done.kernel) for turn in turns]
        text = TextView(len(FACES), FACES, cube.face_length, cube.colour)
        self.vocabulary = Vocabulary(actions, self._senses(), text, inverses)

    def _senses(self) -> list[Sense]:
        if self.options.senses == "squares":
            face = Choice("face", ("up", "right", "front", "down", "left", "back"))
            coordinate = Choice("coordinate", "012")
            return [
                Sense("square", cube.square, (face, coordinate, coordinate), COLOUR, doc="A square's colour.")
            ]
        cubie = Choice("cubie", CUBIE_NAMES)
        return [
            Sense("num-correct", self._progress, (), Number(0, self._most), doc="The progress so far."),
            Sense("is-home", cube.is_home, [cubie], BOOL, doc="Whether this place is solved."),
            Sense("cubie-at", cube.cubie_at, [cubie], cubie, doc="Which cubie is in this place."),
            Sense(
                "twist-at", cube.twist_at, [cubie], Number(0, 2), doc="How the cubie in this place is turned."
            ),
        ]

    def deal(self, size: int, rng: Random) -> State:
        return cube.lay_out(after(rng.choices(self._moves, k=size)))

    def course(self, level: int) -> Course | None:
        return OneSize(self.deal, SCRAMBLED) if self._partial else None

    def sample(self, size: int, rng: Random) -> list[State]:
        return [self.deal(size, rng) for _ in range(SAMPLED)]

    def top_reward(self, size: int) -> float:
        return self._most

    def measure(self, state: State) -> dict[str, float]:
        """Past the limit on turns, nothing counts."""
        counts = {
            name: 0 if state[STATUS] == EXHAUSTED else count(state) for name, (count, _) in PROGRESS.items()
        }
        share = {"progress": counts[self.options.progress] / self._most} if self._partial else {}
        gained = counts["facelets"] - state[cube.FIRST_FACELETS]
        return {**share, "solved": float(state[STATUS] == SOLVED), **counts, "facelets_gained": gained}

    def read(self, line: str) -> State:
        return cube.lay_out(read_cube(line, keep_grip=self.options.model == "A"))

    def read_all(self, text: str, source: str) -> list[State]:
        return super().read_all(bare_lines(text), source)

    def needs_no_moves(self, instance: State) -> bool:
        return bool(cube.in_order(instance) == cube.COUNT)

    def write(self, state: State) -> str:
        return "".join(map("".join, self.groups(state)))

    def write_move(self, move: Use) -> str:
        return "F" if move.word.name == "front" else str(move).removeprefix("turn ")

    def stage(self, state: State) -> int:
        return int(self._progress(state))

    def write_change(self, before: State, after: State) -> str:
        return write_change(before, after)

    def draw(self, state: State) -> str:
        rows = [[" "] * 15 for _ in range(9)]
        for column, row, letter in self._unfolded(state):
            rows[row][column + column // 3] = letter
        return "\n".join("".join(row).rstrip() for row in rows)

    def svg(self, state: State) -> str:
        tiles = [
            tile(column + column // 3 / 5, row + row // 3 / 5, letter, NET[FACES.index(letter)][2])
            for column, row, letter in self._unfolded(state)
        ]
        return picture(12.6, 9.4, tiles)

    def _unfolded(self, state: State) -> list[tuple[int, int, str]]:
        return [
            (3 * column + at % 3, 3 * row + at // 3, letter)
            for (column, row, _), face in zip(NET, self.groups(state), strict=True)
            for at, letter in enumerate(face)
        ]
