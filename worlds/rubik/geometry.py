"""The cube in space, from which every table of moves follows.

Facelets count from 0 to 53: faces in the order URFDLB, each row by row. A sticker has the number of the
facelet where it belongs. An arrangement gives each sticker's facelet, so `bytes.translate` makes a move.
"""

from collections.abc import Collection, Iterable
from itertools import product

Vector = tuple[int, ...]
Arrangement = bytes

FACES = "URFDLB"
#: For each face: the way that it faces, then the ways of its rows and its columns.
_AXES: dict[str, tuple[Vector, Vector, Vector]] = {
    "U": ((0, 1, 0), (1, 0, 0), (0, 0, 1)),
    "R": ((1, 0, 0), (0, 0, -1), (0, -1, 0)),
    "F": ((0, 0, 1), (1, 0, 0), (0, -1, 0)),
    "D": ((0, -1, 0), (1, 0, 0), (0, 0, -1)),
    "L": ((-1, 0, 0), (0, 0, 1), (0, -1, 0)),
    "B": ((0, 0, -1), (-1, 0, 0), (0, -1, 0)),
}
#: For each facelet: where its cubie is, and the way that it faces.
_FACELETS = [
    (tuple(n + column * r + row * d for n, r, d in zip(normal, right, down, strict=True)), normal)
    for normal, right, down in _AXES.values()
    for row, column in product((-1, 0, 1), repeat=2)
]
SOLVED: Arrangement = bytes(range(54))
CENTRES = range(4, 54, 9)


def _dot(a: Vector, b: Vector) -> int:
    return sum(x * y for x, y in zip(a, b, strict=True))


def _cross(a: Vector, b: Vector) -> Vector:
    return tuple(a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3))


def quarter_turn(face: str, layers: Collection[int] = (1,)) -> bytes:
    """A table for `translate`. It turns clockwise, as seen from `face`, whose own layer is 1 of 1, 0, -1."""
    axis = _AXES[face][0]

    def turned(vector: Vector) -> Vector:
        return tuple(a * _dot(axis, vector) - c for a, c in zip(axis, _cross(axis, vector), strict=True))

    moved = [(turned(at), turned(way)) if _dot(at, axis) in layers else (at, way) for at, way in _FACELETS]
    return bytes.maketrans(SOLVED, bytes(map(_FACELETS.index, moved)))


def after(moves: Iterable[bytes], start: Arrangement = SOLVED) -> Arrangement:
    for move in moves:
        start = start.translate(move)
    return start


def reverse(arrangement: bytes) -> bytes:
    """The table that undoes a move. Of an arrangement, it gives each facelet's sticker."""
    return bytes.maketrans(arrangement[:54], SOLVED)


def _clockwise(place: Vector) -> tuple[int, ...]:
    """A cubie's facelets, from the one that faces up or down, or else front or back."""
    own = [facelet for facelet, (at, _) in enumerate(_FACELETS) if at == place]
    first, *rest = sorted(own, key=lambda facelet: "UDFBRL".index(FACES[facelet // 9]))
    rest.sort(key=lambda facelet: _dot(_cross(_FACELETS[first][1], _FACELETS[facelet][1]), place))
    return (first, *rest)


#: The 20 that move, in the order in which they count: layer by layer from the top, back to front.
CUBIES = [
    _clockwise((x, y, z))
    for y, z, x in product((1, 0, -1), (-1, 0, 1), (-1, 0, 1))
    if x * y or y * z or z * x
]
CUBIE_NAMES = ["".join(FACES[facelet // 9] for facelet in cubie) for cubie in CUBIES]
#: By facelet: its cubie, and how far round that cubie it lies.
HOMES = {facelet: (place, at) for place, cubie in enumerate(CUBIES) for at, facelet in enumerate(cubie)}

TURNS = {
    face + mark: reverse(quarter_turn(face)) if mark else quarter_turn(face)
    for face in FACES
    for mark in ("", "'")
}
ROTATIONS = {name: quarter_turn(face, (1, 0, -1)) for name, face in zip("xyz", "RUF", strict=True)}


def _grips() -> list[Arrangement]:
    found = [SOLVED]
    for grip in found:
        found += [new for rotation in ROTATIONS.values() if (new := grip.translate(rotation)) not in found]
    return found


#: The 24 ways to hold a solved cube.
GRIPS = _grips()
