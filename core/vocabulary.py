"""The words in which a world describes itself to any language."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any

from attrs import field, frozen
from attrs.validators import max_len

from hayek.core.errors import HayekError, unknown
from hayek.core.relations import RelationalView
from hayek.core.state import Cells

MAX_ARGUMENTS = 3

#: `f(state, *arguments) -> int`, marked with `@kernel`.
Primitive = Callable[..., int]
#: `call(number, state, a, b, c)`: the whole world as a language's kernel sees it.
Call = Callable[[int, Cells, int, int, int], int]

#: The numbers under which `call` answers for the text view.
TEXT_LENGTH, TEXT_SYMBOL = -2, -1


def _frozen(items: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(items)  # a function, since mypy cannot take `tuple` as a converter


@frozen
class Number:
    """A whole number. The range is the usual one; a kernel must put up with any other."""

    low: int = 0
    high: int = 3

    @property
    def values(self) -> range:
        return range(self.low, self.high + 1)

    def write(self, value: int) -> str:
        return str(value)


@frozen
class Choice:
    """One of a few named things, held as its index."""

    name: str
    names: tuple[str, ...] = field(converter=_frozen)

    @property
    def values(self) -> range:
        return range(len(self.names))

    def write(self, value: int) -> str:
        return self.names[value]

    def find(self, name: str) -> int | None:
        """Letter case matters only where it tells two names apart."""
        if name in self.names:
            return self.names.index(name)
        return next((value for value, known in enumerate(self.names) if known.lower() == name.lower()), None)


BOOL = Choice("bool", ("false", "true"))

Type = Number | Choice


@frozen
class Sense:
    """Reads the state and writes nothing."""

    name: str
    kernel: Primitive
    takes: tuple[Type, ...] = field(default=(), converter=_frozen, validator=max_len(MAX_ARGUMENTS))
    gives: Type = Number()
    traceable: bool = False  # its last value follows from its present one and the last action
    doc: str = field(default="", kw_only=True, eq=False)  # what an editor says of it


@frozen
class Action:
    """Changes the state and returns 1, or is impossible, changes nothing and returns 0."""

    name: str
    kernel: Primitive
    takes: tuple[Type, ...] = field(default=(), converter=_frozen, validator=max_len(MAX_ARGUMENTS))
    counted: bool = True  # towards the instance's limit
    final: bool = False  # it always ends the instance
    tells: bool = False  # programs may test what it returns
    doc: str = field(default="", kw_only=True, eq=False)  # what an editor says of it


@frozen
class TextView:
    """The state as groups of symbols, such as (ab)(b)(), for languages that rewrite strings."""

    groups: int
    alphabet: tuple[str, ...] = field(converter=_frozen)
    length: Primitive  # (state, group)
    symbol: Primitive  # (state, group, place) -> an index into the alphabet

    @property
    def symbols(self) -> Choice:
        return Choice("symbol", self.alphabet)


@frozen
class Use:
    """A sense or an action with its arguments filled in."""

    number: int
    word: Sense | Action
    arguments: tuple[int, ...]

    @property
    def encoded(self) -> tuple[int, ...]:
        """What `call` takes: the number and all three arguments."""
        return (self.number, *self.arguments, *[0] * (MAX_ARGUMENTS - len(self.arguments)))

    @property
    def gives(self) -> Type:
        """An action gives whether it was possible."""
        return self.word.gives if isinstance(self.word, Sense) else BOOL

    def __str__(self) -> str:
        values = (kind.write(value) for kind, value in zip(self.word.takes, self.arguments, strict=True))
        return " ".join([self.word.name, *values])


@frozen(slots=False)
class Vocabulary:
    actions: tuple[Action, ...] = field(converter=_frozen)
    senses: tuple[Sense, ...] = field(default=(), converter=_frozen)
    text: TextView | None = None
    #: The moves that undo a move, as `str(move)` writes them: {"go left": ["go right"]}.
    inverses: Mapping[str, Sequence[str]] = field(factory=dict, eq=False)
    relations: RelationalView | None = field(default=None, kw_only=True)

    @cached_property
    def words(self) -> tuple[Action | Sense, ...]:
        """A word's place here is its number in `call`."""
        return (*self.actions, *self.senses)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word.name: number for number, word in enumerate(self.words)}

    @cached_property
    def named(self) -> dict[str, Action | Sense]:
        """By lower-case name."""
        return {word.name.lower(): word for word in self.words}

    @cached_property
    def moves(self) -> tuple[Use, ...]:
        """Every action with every usual argument."""
        return tuple(use for action in self.actions for use in self._uses(action))

    @cached_property
    def undoing(self) -> dict[Use, tuple[Use, ...]]:
        """`inverses`, as moves."""
        moves = {str(move): move for move in self.moves}
        for name, inverse in self.inverses.items():
            if strange := [text for text in (name, *inverse) if text not in moves]:
                raise HayekError(f"among the world's inverses: {unknown('move', strange[0], moves)}")
        return {
            moves[name]: tuple(moves[text] for text in inverse) for name, inverse in self.inverses.items()
        }

    @cached_property
    def readings(self) -> tuple[Use, ...]:
        """Every sense with every usual argument: the world as a fixed observation."""
        return tuple(use for sense in self.senses for use in self._uses(sense))

    def misfit(self, needs: Sequence[str]) -> str:
        """Why a language with those `needs` cannot work here, as the rest of a sentence; or nothing."""
        if missing := [need for need in needs if not getattr(self, need)]:
            return f"needs a world with {' and '.join(missing)}"
        if self.relations and self.relations.exclusive and "relations" not in needs:
            return "cannot read relations, which are all that this world offers; try the relational language"
        return ""

    def use(self, number: int, *arguments: int) -> Use:
        word = self.words[number]
        return Use(number, word, arguments[: len(word.takes)])

    def _uses(self, word: Action | Sense) -> Iterator[Use]:
        for arguments in product(*(kind.values for kind in word.takes)):
            yield Use(self.numbers[word.name], word, arguments)
