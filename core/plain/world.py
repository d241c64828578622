"""The contract of a world in plain Python."""

import re
from abc import abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from inspect import unwrap
from math import prod
from random import Random
from typing import Any, ClassVar
from zlib import crc32

from attrs import evolve

from hayek.core.chance import throws
from hayek.core.errors import HayekError, quoted
from hayek.core.kernels import memo
from hayek.core.kernels.fingerprint import Fingerprint
from hayek.core.options import Value
from hayek.core.plain import cells, digests
from hayek.core.plain.cells import HALF, HIGH, LOW, ORIGIN, READ, STEPS, Path
from hayek.core.plain.oracle import POINTS_A_UNIT, STATES, Oracle, guarded, points
from hayek.core.plain.words import Word, marked_words
from hayek.core.state import DICE, POINTS, RUNNING, SCENERY, SIZE, SOLVED, STATUS, State, new_state
from hayek.core.vocabulary import Action, Sense, Vocabulary
from hayek.core.world import World

MOST_MOVES, LONGEST, LONGEST_LINE = 2**16, 10**6, 10**5
PROBES, DEARER = 20, 15
DEALT = re.compile(r"(?:.*@ *)?size=([0-9]{1,9}) +seed=([0-9]{1,18})", re.IGNORECASE)

_makers: dict[int, tuple[type, Any]] = {}  # by oracle, the class and the options that it answers for


class PlainWorld[S](World):
    """A state is any immutable value. Actions and senses are methods, marked `@action` and `@sense`.

    What they answer is remembered, so each must depend on nothing but its arguments and the options.
    """

    # Small instances repeat their states, and so are remembered. Large ones keep asking Python.
    suits: ClassVar[Mapping[str, Value]] = {"reach": 1.2}

    #: The symbols of `text`.
    alphabet: Sequence[str] = ()
    #: The moves that undo a move: {"go left": ["go right"]}.
    inverses: Mapping[str, Sequence[str]] = {}
    #: SOLVED or FAILED, if the last action within the limit ends the instance so.
    at_limit: int = RUNNING
    #: The share of the prize that is lost, evenly, by using every action.
    fading: float = 0.0

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if isinstance(sizes := vars(cls).get("sizes"), Sequence) and sizes and "suits" not in vars(cls):
            cls.suits = {**cls.suits, "max_size": sizes[-1]}
        for name, own in vars(cls).items():
            if hasattr(own, "hayek_word") and (hasattr(PlainWorld, name) or name in ("name", "options")):
                raise HayekError(
                    f"every world has its own `{name}`. Call this method `{name}_`; its word stays `{name}`"
                )

    @abstractmethod
    def start(self, size: int, rng: Random) -> S:
        """A random instance. Size 1 should fall to luck: learning starts there."""

    def solved(self, state: S, /) -> bool:
        """An action that leads to such a state ends the instance, and earns the prize."""
        return False

    def limit(self, size: int) -> int:
        """How many actions an instance allows."""
        return 20 + 10 * size

    def prize(self, size: int) -> float:
        return size

    def text(self, state: S, /) -> Sequence[Sequence[str]]:
        """A fixed number of groups of symbols, for languages that rewrite strings."""
        return ()

    def figures(self, state: S, reward: float, /) -> dict[str, float]:
        """Measures of a finished instance, besides `solved`. Validation ranks by the first, from 0 to 1."""
        return {}

    def show(self, state: S, /) -> str:
        """On one line."""
        return str(state)

    def depict(self, state: S, /) -> str:
        """For the terminal, on as many lines as it takes."""
        return self.show(state)

    def parse(self, line: str) -> S:
        """The state that `show` wrote. It raises ValueError for a line that is none."""
        raise HayekError(f"expected `size=N seed=N`: the {self.name} world has no `parse` for other lines")

    def size_of(self, state: S, /) -> int:
        """For an instance that was parsed."""
        return self.sizes[-1]

    def words(self) -> list[Word]:
        return marked_words(self)

    digest: Callable[[S], tuple[int, int]] = staticmethod(digests.digest)

    def plain(self, state: State) -> S:
        """The Python state behind one that a command or a `Position` gives."""
        own: S = self._oracle.plain(state)
        return own

    # What any world has, derived from the above

    @cached_property
    def has_chance(self) -> bool:
        return throws(*self._functions())

    @cached_property
    def validation_cost(self) -> int:  # type: ignore[override]
        """Validation plays the largest size. Unless its instances are few, little of that is remembered."""
        starts = {self._oracle.start(self.sizes[-1], seed)[1] for seed in range(PROBES)}
        return DEARER if len(starts) > PROBES / 2 else 1

    @cached_property
    def vocabulary(self) -> Vocabulary:  # type: ignore[override]
        if type(self).text is PlainWorld.text:
            return self._spoken
        groups = self._oracle.groups(self._oracle.start(self.sizes[0], 0)[0])
        text = cells.text_view(len(groups), tuple(self.alphabet)) if groups else None
        return evolve(self._spoken, text=text)

    def deal(self, size: int, rng: Random) -> State:
        return self._dealt(size, rng.getrandbits(48))

    def identify(self, instance: State) -> Hashable:
        return cells.digest_in(instance), instance[SIZE], instance[DICE]

    def worth(self, state: State) -> float:
        return 1 / POINTS_A_UNIT

    def top_reward(self, size: int) -> float:
        return float(self.prize(size))

    def measure(self, state: State) -> dict[str, float]:
        if type(self).figures is PlainWorld.figures:
            return super().measure(state)
        plain, prize = self.plain(state), points(self.prize(state[SIZE])) * (state[STATUS] == SOLVED)
        figures = guarded(
            "`figures`", plain, lambda: self.figures(plain, (state[POINTS] - prize) / POINTS_A_UNIT)
        )
        return {name: float(value) for name, value in figures.items()} | super().measure(state)

    def read(self, line: str) -> State:
        if found := DEALT.fullmatch(line[-LONGEST_LINE:]):
            return self._dealt(self._checked(int(found[1])), int(found[2]))
        if len(data := line.encode()) > LONGEST_LINE:
            raise HayekError(f"an instance may have {LONGEST_LINE} bytes, not {len(data)}")
        try:
            plain = self.parse(line)
        except HayekError:
            raise
        except Exception as error:
            raise HayekError(f"{quoted(line)} is no instance: {error}") from error
        size = self._checked(guarded("`size_of`", plain, lambda: self.size_of(plain)))
        return self._lay_out(size, self._oracle.keep(plain), [READ, len(data), *data])

    def needs_no_moves(self, instance: State) -> bool:
        return bool(self.solved(self.plain(instance)))

    def write(self, state: State) -> str:
        """Without a `parse`, an instance says how to deal it again."""
        plain, origin = self.plain(state), state[SCENERY] + ORIGIN
        line = " ".join(guarded("`show`", plain, lambda: self.show(plain).splitlines()))
        if state[STEPS] or type(self).parse is not PlainWorld.parse:
            return line
        return f"{line.lstrip('# ')} @ size={state[SIZE]} seed={state[origin] << 31 | state[origin + 1]}"

    def draw(self, state: State) -> str:
        plain = self.plain(state)
        return guarded("`depict`", plain, lambda: self.depict(plain))

    def _checked(self, size: int) -> int:
        if not 1 <= size <= self.max_size:
            raise HayekError(f"the size must be from 1 to {self.max_size}, not {size}")
        return size

    def _dealt(self, size: int, seed: int) -> State:
        return self._lay_out(size, self._oracle.start(size, seed)[1], [seed >> 31, seed & HALF])

    def _lay_out(self, size: int, digest: int, origin: list[int]) -> State:
        if size not in self._blanks:
            limit, prize = guarded(
                "`limit` or `prize`", size, lambda: (self.limit(size), points(self.prize(size)))
            )
            if not (isinstance(limit, int) and 1 <= limit <= LONGEST):
                raise HayekError(f"`limit({size})` must be a whole number from 1 to {LONGEST}, not {limit!r}")
            counters = 1 + self._path.cells(limit)
            scenery = [self._oracle.number, prize, round(self.fading * prize), self.at_limit]
            self._blanks[size] = new_state(
                [0] * (counters + 2), size=size, limit=limit, scenery=scenery, counters=counters
            )
        state = self._blanks[size][:]
        state[state[SCENERY] + HIGH], state[state[SCENERY] + LOW] = digest >> 31, digest & HALF
        state.extend(origin)
        return state

    @cached_property
    def _blanks(self) -> dict[int, State]:
        return {}

    @cached_property
    def _words(self) -> list[Word]:
        """The actions first, as in a vocabulary."""
        return sorted(self.words(), key=lambda word: word.gives is not None)

    @cached_property
    def _path(self) -> Path:
        actions = [word for word in self._words if word.gives is None]
        moves = sum(prod(len(kind.type.values) for kind in word.takes) for word in actions)
        if not 1 <= moves <= MOST_MOVES:
            raise HayekError(
                f"the {self.name} world has {moves} moves. Mark from 1 to {MOST_MOVES} with @hayek.action"
            )
        return Path(moves, self.has_chance)

    @cached_property
    def _spoken(self) -> Vocabulary:
        actions, senses, path = [], [], self._path
        for number, word in enumerate(self._words):
            takes = [kind.type for kind in word.takes]
            if word.gives is None:
                actions.append(Action(word.name, path.action(number, len(takes)), takes, **word.flags))
            else:
                senses.append(
                    Sense(word.name, cells.sensing(number, len(takes)), takes, word.gives.type, **word.flags)
                )
        return Vocabulary(actions, senses, inverses=self.inverses)

    @cached_property
    def _oracle(self) -> Oracle:
        """Its number is the same in each process, and changes with the code, so saved instances stay true."""
        number = crc32(f"{Fingerprint(*self._functions())} {self.name} {self.options!r}".encode()) & HALF
        while _makers.setdefault(number, (type(self), self.options)) != (type(self), self.options):
            number = (number + 1) & HALF
        if number in memo.ORACLES:  # a global or a file that the rules read may have changed since
            memo.forget()
            STATES.drop()
        oracle = memo.ORACLES[number] = Oracle(number, self, self._words, self._spoken.moves, self._path)
        return oracle

    def _functions(self) -> list[Any]:
        own = [kind for kind in type(self).__mro__ if kind not in PlainWorld.__mro__]
        members = [getattr(member, "__func__", member) for kind in own for member in vars(kind).values()]
        return [unwrap(member) for member in members if callable(member)]
