"""The cells of a cube and the kernels on them.

Each of the 20 places holds the sticker that lies on its first facelet. Turning the whole cube changes
only the grip, which says how it is held.
"""

from functools import cache

import numpy as np
from attrs import evolve

from hayek.core.kernels.primitives import kernel
from hayek.core.state import FAILED, HEADER, POINTS, SOLVED, STATUS, Cells, State, new_state
from hayek.core.vocabulary import Action, Primitive
from hayek.worlds.rubik import geometry
from hayek.worlds.rubik.geometry import CENTRES, CUBIES, GRIPS, HOMES, ROTATIONS, TURNS, Arrangement, reverse

LIMIT = 1000
COUNT = len(CUBIES)
PLACES = HEADER
GRIP = PLACES + COUNT
FIRST_FACELETS = GRIP + 1  # scenery: how many were correct at the start


def _round_cubie(sticker: int, steps: int) -> int:
    if sticker in CENTRES:
        return sticker
    place, at = HOMES[sticker]
    return CUBIES[place][(at + steps) % len(CUBIES[place])]


def _rings(move: bytes) -> list[tuple[int, int]]:
    """Four corners, then four edges. Each is filled from the next, read that many facelets round."""
    sources = [HOMES[reverse(move)[cubie[0]]] for cubie in CUBIES]
    rings = []
    for sides in 3, 2:
        place = next(at for at, cubie in enumerate(CUBIES) if len(cubie) == sides and sources[at][0] != at)
        for _ in range(4):
            rings.append((PLACES + place, sources[place][1]))
            place = sources[place][0]
    return rings


def _matches(cubie: tuple[int, ...], sticker: int) -> int:
    return sum(_round_cubie(sticker, at) // 9 == facelet // 9 for at, facelet in enumerate(cubie))


# Unsigned, so that compiled code need not test for an index from the end.
ROUND = np.array([[_round_cubie(sticker, steps) for sticker in range(54)] for steps in range(3)], np.uint8)
RINGS = np.array([_rings(move) for move in TURNS.values()], np.uint8)
FIRST = np.array([cubie[0] for cubie in CUBIES], np.uint8)
HOME = np.array([HOMES.get(facelet, (COUNT, 0)) for facelet in range(54)], np.uint8)
MATCHES = np.array([[_matches(cubie, sticker) for sticker in range(54)] for cubie in CUBIES], np.uint8)
HELD = np.array([list(reverse(grip)[:54]) for grip in GRIPS], np.uint8)
REGRIP = np.array(
    [[GRIPS.index(grip.translate(way)) for grip in GRIPS] for way in ROTATIONS.values()], np.uint8
)
FRONT = CENTRES[geometry.FACES.index("F")]

_GRIP_BY_CENTRES = {grip[4::9]: number for number, grip in enumerate(GRIPS)}


def lay_out(arrangement: Arrangement) -> State:
    """Its size is always 20: the length of the scramble is not for agents to know."""
    grip = _GRIP_BY_CENTRES[arrangement[4::9]]
    stickers = reverse(arrangement.translate(reverse(GRIPS[grip])))
    correct = sum(stickers[facelet] // 9 == facelet // 9 for facelet in range(54))
    cells = [*(stickers[cubie[0]] for cubie in CUBIES), grip]
    return new_state(cells, size=COUNT, limit=LIMIT, scenery=[correct])


@kernel
def turn(state: Cells, twist: int) -> int:
    for ring in range(0, 8, 4):
        first = state[RINGS[twist, ring, 0]]
        for at in range(ring, ring + 3):
            state[RINGS[twist, at, 0]] = ROUND[RINGS[twist, at, 1], state[RINGS[twist, at + 1, 0]] & 63]
        state[RINGS[twist, ring + 3, 0]] = ROUND[RINGS[twist, ring + 3, 1], first & 63]
    return 1


@kernel
def turn_front(state: Cells) -> int:
    return turn(state, 2 * (int(HELD[state[GRIP], FRONT]) // 9))


@kernel
def rotate_x(state: Cells) -> int:
    state[GRIP] = REGRIP[0, state[GRIP]]
    return 1


@kernel
def rotate_y(state: Cells) -> int:
    state[GRIP] = REGRIP[1, state[GRIP]]
    return 1


@cache
def closer(progress: Primitive) -> Primitive:
    """`done`, which pays what `progress` counts."""

    @kernel
    def done(state: Cells) -> int:
        state[STATUS] = SOLVED if in_order(state) == COUNT else FAILED
        state[POINTS] += progress(state)
        return 1

    return done


@cache
def judged(action: Action, done: Primitive) -> Action:
    """An action after which the world says done, if the cube is solved."""
    act = action.kernel

    @kernel
    def judge(state: Cells, acted: int) -> int:
        return done(state) if in_order(state) == COUNT else acted

    with_twist = kernel(lambda state, twist: judge(state, act(state, twist)))
    return evolve(
        action, kernel=with_twist if action.takes else kernel(lambda state: judge(state, act(state)))
    )


@kernel
def in_order(state: Cells) -> int:
    count = 0
    while count < COUNT and is_home(state, count):
        count += 1
    return count


@kernel
def cubies(state: Cells) -> int:
    count = 0
    for place in range(COUNT):
        count += is_home(state, place)
    return count


@kernel
def facelets(state: Cells) -> int:
    count = len(geometry.FACES)
    for place in range(COUNT):
        count += int(MATCHES[place, state[PLACES + place] & 63])
    return count


@kernel
def is_home(state: Cells, place: int) -> int:
    return int(state[PLACES + place] == FIRST[place])


@kernel
def cubie_at(state: Cells, place: int) -> int:
    return int(HOME[state[PLACES + place], 0])


@kernel
def twist_at(state: Cells, place: int) -> int:
    return int(HOME[state[PLACES + place], 1])


@kernel
def colour(state: Cells, face: int, at: int) -> int:
    """Of a facelet, as the cube is held."""
    facelet = HELD[state[GRIP], 9 * face + at]
    place = int(HOME[facelet, 0])
    return int(facelet if place == COUNT else ROUND[HOME[facelet, 1], state[PLACES + place]]) // 9


@kernel
def square(state: Cells, face: int, column: int, row: int) -> int:
    return colour(state, face, 3 * row + column)


@kernel
def face_length(state: Cells, face: int) -> int:
    return 9
