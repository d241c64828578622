"""Cubes as users write them: a scramble, such as R U' F2, or 54 facelets in the order URFDLB."""

import csv
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import combinations

from hayek.core.errors import HayekError, quoted
from hayek.worlds.rubik import geometry
from hayek.worlds.rubik.geometry import CUBIE_NAMES, CUBIES, FACES, GRIPS, Arrangement, quarter_turn, reverse

MAX_MOVES = 10_000
MARKS = str.maketrans({**dict.fromkeys("\u2019\u2018\u2032\u00b4`", "'"), "\u00b2": "2"})
MOVE = re.compile(r"([URFDLB]w?|[MESxyzXYZ])([123]'?|'2?|i)?")
QUARTERS = {None: 1, "1": 1, "3'": 1, "'": 3, "1'": 3, "i": 3, "3": 3}  # and otherwise 2
COMMENT = re.compile(r"(#|//|@|```).*")
TIME = r"(?:DNF|(?:[0-9]{1,2}:)?[0-9]{1,4}[.,][0-9]{1,3}(?![0-9.:])s?\+?)"
NUMBER = r"[0-9]{1,7}(?:[.):](?![0-9])|(?=[\s,;]))"
#: What timers and lists put first: a title, a number or a bullet, a time, a remark on the time.
BEFORE = re.compile(
    rf"(?:scramble\s*[0-9]*\s*:|\(?(?:DNF\()?{TIME}\)*(?:\[[^]]*\])?|{NUMBER}|[-*\u2022]\s|[\s,;])*+",
    re.IGNORECASE,
)
#: What solvers put last, such as (20f*) or (18 HTM), or a time.
AFTER = re.compile(rf"[\s,;](?:\([0-9]+ ?(?:[fqsh]\*?|[hqsf]tm|moves)?\)|\(?{TIME}\)?)$", re.IGNORECASE)


def bare_lines(text: str) -> str:
    """A file less headings and empty rows; of a table, the `scramble` column. Lines keep their numbers."""
    lines = text.split("\n")
    for at, line in enumerate(lines):
        heading = COMMENT.sub("", line).strip().lower()
        mark = max(",;\t", key=heading.count)
        names = [name.strip(' ":').removesuffix("s") for name in heading.split(mark)]
        if "scramble" in names or heading == "time list:":
            rest = lines[at + 1 :]
            if len(names) > 1 and any(name not in ("", "scramble") for name in names):
                rest = [_field(row, mark, names.index("scramble")) for row in rest]
            # Whatever is above a heading is a title, unless it is a cube.
            lines = [*(line if _is_cube(line) else "" for line in lines[:at]), "", *rest]
            break
    return "\n".join(line if COMMENT.sub("", line).strip(' \t\r,;"') else "" for line in lines)


def _field(row: str, mark: str, column: int) -> str:
    """A row with no such field stays whole, to be refused."""
    with suppress(csv.Error, IndexError):
        return row if row.startswith("#") else next(csv.reader([row], delimiter=mark))[column].strip() or row
    return row


def _is_cube(line: str) -> bool:
    with suppress(HayekError):
        return bool(read_cube(line, keep_grip=False))
    return False


def read_cube(line: str, keep_grip: bool) -> Arrangement:
    """Unless `keep_grip`, the centres name the faces, however the cube is held."""
    words = _words(line)
    letters = "".join(words)
    # A scramble has short words, unless it was typed with no spaces, and then it has marks.
    if re.fullmatch(r"[A-Za-z]{19,}|[0-9]{19,}", letters) and max(map(len, words)) > 2:
        return _read_facelets(letters.upper(), keep_grip)
    if len(letters) == len(words) == 54 and set(Counter(letters).values()) == {9}:
        raise HayekError(
            "54 lone letters could be turns or facelets; write facelets with no spaces between them"
        )
    return _read_facelets(_facelets(geometry.after(_read_moves(words))), keep_grip)


def _words(line: str) -> list[str]:
    line = COMMENT.sub("", line).translate(MARKS).strip(' \t,;"')
    if re.search("[A-Za-z]", line):  # or else its digits are facelets
        line = BEFORE.sub("", line, count=1)
    else:
        line = re.sub(r"^[0-9]+[.):]\s", "", line)
    # A lone dot parts a solver's two phases.
    words = [word for word in re.split(r'[\s,;"]+', AFTER.sub("", line)) if word.strip(".()")]
    if not words:
        raise HayekError("expected turns such as R U' F2, or 54 facelets")
    return words


def _facelets(arrangement: Arrangement) -> str:
    return "".join(FACES[sticker // 9] for sticker in reverse(arrangement)[:54])


def _read_moves(words: list[str]) -> list[bytes]:
    moves = []
    for word in words:
        if re.search(r"\)(['0-9]|[xX*^\u00d7][0-9])", word):
            raise HayekError(f"{quoted(word)} repeats or inverts a group; write its turns out")
        word = word.replace("(", "").replace(")", "")
        if stray := MOVE.sub("", word):
            wide = f"; write {stray[0].upper()} for the face, or {stray[0].upper()}w for two layers"
            hint = wide if stray[0] in FACES.lower() else "; expected turns such as R U' F2, or 54 facelets"
            raise HayekError(f"unknown move {quoted(word)}{hint}")
        for found in MOVE.finditer(word):
            moves += [_move(found[1])] * QUARTERS.get(found[2], 2)
            if len(moves) > 3 * MAX_MOVES:
                raise HayekError(f"a scramble may have {MAX_MOVES} moves at most")
    return moves


@cache
def _move(name: str) -> bytes:
    if name in "MES":
        return quarter_turn("LDF"["MES".index(name)], (0,))
    return geometry.ROTATIONS.get(name.lower()) or quarter_turn(name[0], (1, 0) if name[1:] else (1,))


def _read_facelets(letters: str, keep_grip: bool) -> Arrangement:
    if len(letters) != 54:
        raise HayekError(
            f"expected 54 facelets, found {len(letters)}; if these are turns, put spaces between them"
        )
    centres = letters[4::9]
    if len(set(centres)) != len(FACES):
        raise HayekError(f"impossible: the six centres must differ, but they are {' '.join(centres)}")
    if wrong := [f"{count} of {letter}" for letter, count in Counter(letters).items() if count != 9]:
        raise HayekError(f"impossible: each colour has 9 facelets, but here are {' and '.join(wrong)}")

    grips = {_facelets(grip)[4::9]: grip for grip in GRIPS}
    grip = grips.get(centres, geometry.SOLVED) if keep_grip else geometry.SOLVED
    pieces = _pieces(letters, centres)
    _refuse_unsolvable(pieces)
    stickers = bytearray(geometry.SOLVED)
    for place, (piece, twist) in zip(CUBIES, pieces, strict=True):
        for at, facelet in enumerate(place):
            stickers[facelet] = CUBIES[piece][(at + twist) % len(place)]
    return grip.translate(reverse(bytes(stickers)))


def _pieces(letters: str, centres: str) -> list[tuple[int, int]]:
    """For each place: which cubie is there, and how far it is twisted."""
    real = {
        "".join(centres[facelet // 9] for facelet in cubie[twist:] + cubie[:twist]): (piece, twist)
        for piece, cubie in enumerate(CUBIES)
        for twist in range(len(cubie))
    }
    pieces: list[tuple[int, int]] = []
    for name, place in zip(CUBIE_NAMES, CUBIES, strict=True):
        shown, kind = "".join(letters[facelet] for facelet in place), "corner" if len(place) == 3 else "edge"
        if shown not in real:
            raise HayekError(f"impossible: no {kind} has the colours {shown} in that order, as at {name}")
        if any(piece == real[shown][0] for piece, _ in pieces):
            raise HayekError(f"impossible: the {kind} {shown} is there twice, the second time at {name}")
        pieces.append(real[shown])
    return pieces


def _refuse_unsolvable(pieces: list[tuple[int, int]]) -> None:
    faults = [
        fault
        for sides, fault in ((3, "a corner is twisted"), (2, "an edge is flipped"))
        if sum(twist for piece, twist in pieces if len(CUBIES[piece]) == sides) % sides
    ]
    if sum(a > b for (a, _), (b, _) in combinations(pieces, 2)) % 2:
        faults.append("two cubies are swapped")
    if faults:
        raise HayekError(f"this cube cannot be solved: {' and '.join(faults)}")
