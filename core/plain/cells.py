"""A plain world's state as cells, and the kernels on them. They are the same whatever its rules are.

The cells hold a digest of the Python state, and the way to it: where the instance came from, and each move
since. So Python can always build the state again, in any process, and may forget whatever it likes.
"""

from functools import cache

from hayek.core.kernels.memo import KEYS, ask, find, table
from hayek.core.kernels.primitives import kernel, roll
from hayek.core.state import DICE, HEADER, LIMIT, POINTS, RUNNING, SCENERY, SOLVED, STATUS, Cells
from hayek.core.vocabulary import TEXT_LENGTH, TEXT_SYMBOL, Primitive, TextView

#: After the count of moves comes the path, and last the digest's two halves.
STEPS, PATH = HEADER, HEADER + 1
#: Counted from the start of the scenery. ORIGIN is a seed's two halves; or READ, and the bytes of a line.
HIGH, LOW, ORACLE, PRIZE, FADE, AT_LIMIT, ORIGIN = range(-2, 5)
READ = -1
HALF, MOST_POINTS = 2**31 - 1, 2**31 - 1

#: An action's row has the next digest, the points, and one of these kinds with the move's number above it.
#: A throw's has the sides, and if only the side of a bound matters, the bound.
IMPOSSIBLE, THROW, DONE, KIND_BITS = 0, 1, 2, 3  # DONE + the new status
_WORLD, _WORD, _FORK = 0x1B873593CC9E2D51, 0x2545F4914F6CDD1D, 0x1D8E4E27C47D124F
_A, _B, _C = 0x3C79AC492BA7B653, 0x1C69B3F74AC4AE35, 0x369DEA0F31A53F85


@kernel
def name_of(oracle: int, digest: int) -> int:
    """Tells a state from those of other worlds too."""
    return (digest + oracle * _WORLD) & KEYS


@kernel
def digest_in(state: Cells) -> int:
    scenery = state[SCENERY]
    return state[scenery + HIGH] * 2**31 + state[scenery + LOW]


@kernel
def key_of(state: Cells, number: int, a: int, b: int, c: int) -> int:
    name = name_of(state[state[SCENERY] + ORACLE], digest_in(state))
    return (name + (number + 3) * _WORD + a * _A + b * _B + c * _C) & KEYS


@kernel
def after_throw(key: int, thrown: int) -> int:
    return (key * _FORK + (thrown + 1) * _A) & KEYS


@kernel
def throw(state: Cells, sides: int, bound: int) -> int:
    thrown = roll(state, sides)
    return int(thrown < bound) if bound else thrown


@kernel
def recall(state: Cells, number: int, a: int, b: int, c: int) -> int:
    key = key_of(state, number, a, b, c)
    row = find(key)
    return row if row else ask(state[state[SCENERY] + ORACLE], state, key, number, a, b, c)


@kernel
def sense(state: Cells, number: int, a: int, b: int, c: int) -> int:
    return table()[recall(state, number, a, b, c) + 1]


@kernel
def recall_by_chance(state: Cells, number: int, a: int, b: int, c: int) -> int:
    """Throws as the action would, and follows the throws that it has met before."""
    words, first, dice = table(), key_of(state, number, a, b, c), state[DICE]
    key, row = first, find(first)
    while row and words[row + 3] == THROW:
        key = after_throw(key, throw(state, words[row + 1], words[row + 2]))
        row = find(key)
    if not row:
        state[DICE] = dice
        row = ask(state[state[SCENERY] + ORACLE], state, first, number, a, b, c)
    return row


@kernel
def advance(state: Cells, row: int) -> int:
    """Returns the move's number, or -1 if it was impossible."""
    words, scenery = table(), state[SCENERY]
    kind, points = words[row + 3] & (1 << KIND_BITS) - 1, state[POINTS] + words[row + 2]
    if kind == IMPOSSIBLE or state[STEPS] > state[LIMIT]:
        return -1
    state[scenery + HIGH], state[scenery + LOW] = words[row + 1] >> 31, words[row + 1] & HALF
    state[STEPS] += 1
    status = kind - DONE
    if status == RUNNING and state[STEPS] >= state[LIMIT]:
        status = state[scenery + AT_LIMIT]
    if status == SOLVED:
        points += state[scenery + PRIZE] - state[scenery + FADE] * state[STEPS] // state[LIMIT]
    state[STATUS], state[POINTS] = status, max(-MOST_POINTS, min(MOST_POINTS, points))
    return words[row + 3] >> KIND_BITS


class Path:
    """How moves are kept: several to a cell; or where there is chance, each beside the dice that it met."""

    def __init__(self, moves: int, has_chance: bool) -> None:
        self.bits, self.has_chance = 16 if moves > 256 else 8 if moves > 16 else 4, has_chance

    def cells(self, limit: int) -> int:
        return 2 * (limit + 1) if self.has_chance else limit // (31 // self.bits) + 1

    def steps(self, state: Cells) -> list[tuple[int, int]]:
        """Each move's number and dice."""
        steps, bits, packed = range(state[STEPS]), self.bits, 31 // self.bits
        if self.has_chance:
            return [(state[PATH + 2 * step], state[PATH + 2 * step + 1]) for step in steps]
        return [(state[PATH + step // packed] >> step % packed * bits & (1 << bits) - 1, 0) for step in steps]

    def action(self, number: int, arity: int) -> Primitive:
        return _taking(_act_by_chance if self.has_chance else _acting(self.bits), number, arity)


@cache
def _acting(bits: int) -> Primitive:
    packed = 31 // bits

    @kernel
    def act(state: Cells, number: int, a: int, b: int, c: int) -> int:
        step, move = state[STEPS], advance(state, recall(state, number, a, b, c))
        if move < 0:
            return 0
        state[PATH + step // packed] |= move << step % packed * bits
        return 1

    return act


@kernel
def _act_by_chance(state: Cells, number: int, a: int, b: int, c: int) -> int:
    at, dice = PATH + 2 * state[STEPS], state[DICE]
    move = advance(state, recall_by_chance(state, number, a, b, c))
    if move < 0:
        return 0
    state[at], state[at + 1] = move, dice
    return 1


def sensing(number: int, arity: int) -> Primitive:
    return _taking(sense, number, arity)


def text_view(groups: int, alphabet: tuple[str, ...]) -> TextView:
    return TextView(groups, alphabet, sensing(TEXT_LENGTH, 1), sensing(TEXT_SYMBOL, 2))


@cache
def _taking(use: Primitive, number: int, arity: int) -> Primitive:
    kernels: list[Primitive] = [
        lambda state: use(state, number, 0, 0, 0),
        lambda state, a: use(state, number, a, 0, 0),
        lambda state, a, b: use(state, number, a, b, 0),
        lambda state, a, b, c: use(state, number, a, b, c),
    ]
    return kernel(kernels[arity])
