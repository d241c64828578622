"""Python's side of the memo: it runs a plain world's functions for the kernels, and keeps their states."""

import traceback
from collections.abc import Callable, Sequence
from pathlib import Path as FilePath
from random import Random
from typing import Any, NamedTuple, Protocol

from hayek.core.chance import LOTS, THROWER
from hayek.core.deadline import check_deadline
from hayek.core.errors import HayekError
from hayek.core.kernels.memo import KEYS, store
from hayek.core.plain import cells
from hayek.core.plain.cells import DONE, IMPOSSIBLE, KIND_BITS, ORIGIN, READ, THROW, Path
from hayek.core.plain.words import Kind, Word
from hayek.core.state import DICE, FAILED, RUNNING, SCENERY, SIZE, SOLVED, Cells
from hayek.core.vocabulary import TEXT_LENGTH, TEXT_SYMBOL, Use

POINTS_A_UNIT, LARGEST_REWARD = 10_000, 100_000
KEPT_BYTES = 2**27
BYTES_A_STATE, BYTES_A_BYTE = 200, 4  # an estimate of Python's own, from those that were digested
#: So many of the first answers are worked out twice, and then one in so many. The clock is read more often.
AUDITS, AUDIT_EVERY, CLOCK_EVERY = 500, 128, 16
REDEALS = 100

_CORE = FilePath(__file__).parents[1]
_MISSING = object()


class Outcome(NamedTuple):
    """What an action returns if it pays, charges or ends the instance."""

    state: Any
    reward: float = 0.0
    solved: bool = False
    failed: bool = False


class Rules(Protocol):
    alphabet: Sequence[str]

    def start(self, size: int, rng: Random) -> Any: ...
    def solved(self, state: Any, /) -> bool: ...
    def parse(self, line: str) -> Any: ...
    def text(self, state: Any, /) -> Sequence[Sequence[str]]: ...
    def digest(self, state: Any, /) -> tuple[int, int]: ...


class _States(dict[int, Any]):
    """All worlds' states, by name. Past a limit they are all dropped, and built again as they are needed."""

    weight = 0

    def add(self, name: int, state: Any, size: int) -> None:
        self.weight += BYTES_A_STATE + BYTES_A_BYTE * size
        if self.weight > KEPT_BYTES:
            self.drop()
        self[name] = state

    def drop(self) -> None:
        self.clear()
        self.weight = 0


STATES = _States()


class Oracle:
    """A world whose states seldom repeat spends its time here, so the usual path makes few calls."""

    def __init__(
        self, number: int, rules: Rules, words: list[Word], moves: Sequence[Use], path: Path
    ) -> None:
        self.number, self._rules, self._words, self._moves, self._path = number, rules, words, moves, path
        self._places = {move.encoded: place for place, move in enumerate(moves)}
        self._calls = [
            (words[move.number].function, words[move.number].values(move.arguments)) for move in moves
        ]
        self._symbols = {symbol: place for place, symbol in enumerate(rules.alphabet)}
        self._salt, self._digest, self._answers = cells.name_of(number, 0), rules.digest, 0
        self._thrower, self._throws = self._throw, list[tuple[int, int, int]]()

    def __call__(self, state: Cells, key: int, number: int, a: int, b: int, c: int) -> int:
        answers = self._answers = self._answers + 1
        if not answers % CLOCK_EVERY:
            check_deadline()
        plain, audited = self.plain(state), answers < AUDITS or not answers % AUDIT_EVERY
        if (place := self._places.get((number, a, b, c))) is not None:
            return self._act(state, plain, key, place, audited)
        if number < 0:
            return self._spell(state, plain, key)
        word = self._words[number]
        arguments = (a, b, c)[: len(word.takes)]
        if word.gives is None or (arguments and not all(map(Kind.holds, word.takes, arguments, strict=True))):
            return store(key, 0, 0, IMPOSSIBLE)
        value = self._sense(word, plain, arguments)
        if audited:
            self._require_same(value, self._sense(word, plain, arguments), state, plain, word.name)
        return store(key, value, 0, 0)

    def plain(self, state: Cells) -> Any:
        """The Python state that these cells stand for."""
        plain = STATES.get(cells.digest_in(state) + self._salt & KEYS, _MISSING)
        return self._rebuilt(state) if plain is _MISSING else plain

    def kept(self, digest: int) -> Any:
        """The state of that digest, or None if it is not in memory."""
        return STATES.get(digest + self._salt & KEYS)

    def keep(self, plain: Any) -> int:
        digest, size = self._digest(plain)
        if (name := digest + self._salt & KEYS) not in STATES:
            STATES.add(name, plain, size)
        return digest

    def start(self, size: int, seed: int) -> tuple[Any, int]:
        """An instance that is not solved as it stands, and its digest."""
        plain, digest = self._start(size, seed)
        self._answers += 1
        if (self._answers < AUDITS or not self._answers % AUDIT_EVERY) and digest != self._start(size, seed)[
            1
        ]:
            raise HayekError("`start` gave two states for one seed; let it draw only on its `rng`")
        return plain, digest

    def groups(self, plain: Any) -> list[list[int]]:
        def spell() -> list[list[int]]:
            groups = list(map(list, self._rules.text(plain)))
            if strange := [symbol for group in groups for symbol in group if symbol not in self._symbols]:
                raise HayekError(f"it has the symbol {strange[0]!r}, which is not in the world's `alphabet`")
            return [[self._symbols[symbol] for symbol in group] for group in groups]

        return guarded("`text`", plain, spell)

    def _start(self, size: int, seed: int) -> tuple[Any, int]:
        rng = Random(seed)
        try:
            for _ in range(REDEALS):
                if (plain := self._rules.start(size, rng)) is None:
                    raise HayekError("it returned None, and not a state")
                digest = self.keep(plain)
                if not self._rules.solved(plain):
                    return plain, digest
            raise HayekError(f"{REDEALS} states in a row were already solved")
        except Exception as error:
            raise _blamed(error, f"`start`, at size {size}") from error

    def _sense(self, word: Word, plain: Any, arguments: tuple[int, ...]) -> int:
        assert word.gives
        try:
            return word.gives.number(word.function(plain, *(arguments and word.values(arguments))))
        except Exception as error:
            spoken = (kind.type.write(number) for kind, number in zip(word.takes, arguments, strict=True))
            raise _blamed(error, _doing(f"`{' '.join([word.name, *spoken])}`", plain)) from error

    def _spell(self, state: Cells, plain: Any, key: int) -> int:
        """The whole text at once, since a pattern soon reads the rest."""
        answers = {}
        for number, group in enumerate(self.groups(plain)):
            answers[cells.key_of(state, TEXT_LENGTH, number, 0, 0)] = len(group)
            answers |= {cells.key_of(state, TEXT_SYMBOL, number, at, 0): own for at, own in enumerate(group)}
        for other, value in answers.items():
            store(other, value, 0, 0)
        return store(key, answers.get(key, 0), 0, 0)

    def _act(self, state: Cells, plain: Any, key: int, place: int, audited: bool) -> int:
        dice = state[DICE] if audited else 0
        answer, throws, _ = self._move(plain, place, state)
        if audited:
            again = self._move(plain, place, {DICE: dice})[:2]
            self._require_same((answer, throws), again, state, plain, str(self._moves[place]))
        for sides, bound, thrown in throws:
            store(key, sides, bound, THROW)
            key = cells.after_throw(key, thrown)
        return store(key, *answer)

    def _move(self, plain: Any, place: int, dice: Cells) -> tuple[tuple[int, int, int], list[Any], Any]:
        """The row for the memo, the throws that were made, and the next state."""
        function, values = self._calls[place]
        self._dice, self._throws = dice, []
        throws = self._throws
        outer = THROWER.set(self._thrower)
        try:
            try:
                after = function(plain, *values)
            finally:
                THROWER.reset(outer)
            if after is None:
                return (0, 0, IMPOSSIBLE), throws, plain
            paid, status = 0, RUNNING
            if type(after) is Outcome:
                after, reward, solved, failed = after
                paid, status = points(reward), SOLVED if solved else FAILED if failed else RUNNING
            digest = self.keep(after)
            if status == RUNNING and self._rules.solved(after):
                status = SOLVED
            return (digest, paid, place << KIND_BITS | DONE + status), throws, after
        except Exception as error:
            raise _blamed(error, _doing(f"`{self._moves[place]}`", plain)) from error

    def _throw(self, sides: int, share: float) -> int:
        if not self._path.has_chance:
            raise HayekError("it throws dice where none could be seen; give the world `has_chance = True`")
        if not (isinstance(sides, int) and 1 <= sides <= LOTS):
            raise HayekError(f"a die has a whole number of sides, from 1 to {LOTS}, not {sides!r}")
        bound = max(1, round(min(1.0, share) * LOTS)) if share else 0
        self._throws.append((sides, bound, thrown := cells.throw(self._dice, sides, bound)))
        return thrown

    def _rebuilt(self, state: Cells) -> Any:
        origin = state[SCENERY] + ORIGIN
        if state[origin] == READ:
            line = bytes(state[origin + 2 + at] for at in range(state[origin + 1])).decode()
            plain = self._rules.parse(line)
        else:
            plain = self._start(state[SIZE], state[origin] << 31 | state[origin + 1])[0]
        for place, dice in self._path.steps(state):
            plain = self._move(plain, place, {DICE: dice})[2]
        if self.keep(plain) != cells.digest_in(state):
            raise HayekError(f"the same start and moves led to another state than before. {_PURE}")
        return plain

    def _require_same(self, first: Any, second: Any, state: Cells, plain: Any, what: str) -> None:
        """An answer is remembered, so one that could have been another would be a wrong result."""
        if self._rules.digest(plain)[0] != cells.digest_in(state):
            raise HayekError(f"`{what}`, or a word before it, changed a state in place; return a new one")
        if first != second:
            raise HayekError(f"{_doing(f'`{what}`', plain)} gave two different results. {_PURE}")


_PURE = "Let each word depend on the state alone, and throw dice with hayek.roll or hayek.chance"


def points(reward: float) -> int:
    if not abs(reward) <= LARGEST_REWARD:
        raise HayekError(f"a reward must be from {-LARGEST_REWARD} to {LARGEST_REWARD}, not {reward}")
    return round(reward * POINTS_A_UNIT)


def guarded[T](what: str, plain: Any, work: Callable[[], T]) -> T:
    try:
        return work()
    except Exception as error:
        raise _blamed(error, _doing(what, plain)) from error


def _doing(what: str, plain: Any) -> str:
    return f"{what} on {plain!r:.300}"


def _blamed(error: Exception, doing: str) -> HayekError:
    """Names the innermost line that is the author's."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [own for own in frames if own.line and not FilePath(own.filename).is_relative_to(_CORE)]
    cause = str(error) if isinstance(error, HayekError) else f"{type(error).__name__}: {error}"
    line = f"\n  {theirs[-1].filename}:{theirs[-1].lineno}\n    {theirs[-1].line}" if theirs else ""
    return HayekError(f"in {doing}: {cause}{line}")
