"""The marks that make a plain world's methods into its actions and senses."""

import inspect
import operator
import re
from annotationlib import Format
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import Any, Protocol, overload

from attrs import frozen

from hayek.core.errors import HayekError
from hayek.core.vocabulary import BOOL, MAX_ARGUMENTS, Choice, Number, Type

#: `bool`, a `range`, an Enum, some values to choose among, or one of the vocabulary's own types.
Declared = type[bool] | Iterable[Any] | Type
Method = Callable[..., Any]


@frozen
class Mark:
    acts: bool
    takes: tuple[Declared, ...]
    gives: Declared | None = None
    #: For `Action` or `Sense`.
    flags: frozendict[str, Any] = frozendict()


class Marking(Protocol):
    def __call__[M: Method](self, method: M, /) -> M: ...


@overload
def action(*takes: Declared, final: bool = False, tells: bool = False) -> Marking: ...
@overload
def action[M: Method](method: M, /) -> M: ...
def action(*takes: Any, final: bool = False, tells: bool = False) -> Any:
    """Marks `method(self, state, *arguments)`, which returns the next state, or an `Outcome`.

    If the action is impossible, it returns None.
    Each of `takes` is what one argument may be: `bool`, a `range`, an Enum, or a tuple of values.
    """
    return _marking(takes, lambda types: Mark(True, types, flags=frozendict(final=final, tells=tells)))


@overload
def sense(*takes: Declared, gives: Declared | None = None, traceable: bool = False) -> Marking: ...
@overload
def sense[M: Method](method: M, /) -> M: ...
def sense(*takes: Any, gives: Any = None, traceable: bool = False) -> Any:
    """Marks `method(self, state, *arguments)`. By default it `gives` a number, or a `bool` if annotated."""
    return _marking(takes, lambda types: Mark(False, types, gives, frozendict(traceable=traceable)))


def _marking(takes: tuple[Any, ...], mark: Callable[[tuple[Any, ...]], Mark]) -> Any:
    def marked(method: Method, types: tuple[Any, ...] = takes) -> Method:
        vars(method)["hayek_word"] = mark(types)
        return method

    return marked(takes[0], ()) if len(takes) == 1 and inspect.isfunction(takes[0]) else marked


class Kind:
    """A declared type: the vocabulary's name for it, and the way between Python's values and its numbers."""

    def __init__(self, name: str, declared: Any) -> None:
        #: None for a `Number`, which stands for any whole number.
        self.values: Sequence[Any] | None = None
        self.type: Type
        if isinstance(declared, Number):
            self.type = declared
        elif isinstance(declared, range) and declared.step == 1 and declared:
            self.type, self.values = Number(declared[0], declared[-1]), declared
        elif declared is bool or declared == BOOL:
            self.type, self.values = BOOL, (False, True)
        elif isinstance(declared, Choice):
            self.type, self.values = declared, declared.names
        elif isinstance(declared, Sequence | type(Enum)) and len(declared):
            self.values = tuple(declared)
            self.type = Choice(name, map(_spelled, self.values))
        else:
            raise HayekError(f"{name} must be bool, a range, an Enum or a tuple of values, not {declared!r}")
        self._places = (
            {} if isinstance(self.type, Number) else {v: n for n, v in enumerate(self.values or ())}
        )
        if isinstance(self.type, Choice) and len(set(self.type.names)) < len(self.type.names):
            raise HayekError(f"the values of {name} need names that differ: {', '.join(self.type.names)}")

    def holds(self, number: int) -> bool:
        return self.values is None or number in self.type.values

    def value(self, number: int) -> Any:
        return self.values[number] if self.values and self._places else number

    def number(self, value: Any) -> int:
        try:
            if self.type is BOOL:
                return int(bool(value))
            number: int = self._places[value] if self._places else operator.index(value)
            if abs(number) < 2**31:
                return number
        except KeyError, TypeError:
            pass
        wanted = f"one of {self.values}" if self._places else "a whole number of up to 9 digits"
        raise HayekError(f"it returned {value!r:.100}, not {wanted}; a sense declares that with gives=")


@frozen
class Word:
    name: str
    #: Of the state and the arguments.
    function: Method
    takes: tuple[Kind, ...] = ()
    #: None for an action.
    gives: Kind | None = None
    flags: frozendict[str, Any] = frozendict()

    def values(self, arguments: Sequence[int]) -> tuple[Any, ...]:
        return tuple(map(Kind.value, self.takes, arguments, strict=True))


def marked_words(world: Any) -> list[Word]:
    """In the order in which they are written."""
    words, choices = [], dict[Any, Kind]()

    def kind(name: str, declared: Any) -> Kind:
        """The same values are one type, whatever each parameter is called; other values get another name."""
        name = _spelled(declared.__name__ if isinstance(declared, type(Enum)) else name)
        taken = [own.type.name for own in choices.values() if isinstance(own.type, Choice)]
        own = Kind(f"{name}-{len(taken) + 1}" if name in taken else name, declared)
        return choices.setdefault(own.values, own) if isinstance(own.type, Choice) else own

    for name in dict.fromkeys(name for base in type(world).__mro__[::-1] for name in vars(base)):
        if mark := getattr(getattr(type(world), name, None), "hayek_word", None):
            method = getattr(world, name)
            signature = inspect.signature(method, annotation_format=Format.STRING)
            parameters = list(signature.parameters)[1:]
            if (
                len(parameters) != len(mark.takes)
                or len(parameters) > MAX_ARGUMENTS
                or not signature.parameters
            ):
                raise HayekError(
                    f"{method.__qualname__} must take self, the state and up to {MAX_ARGUMENTS} arguments, "
                    f"and its mark must give a type for each: it has {len(mark.takes)}, for {len(parameters)}"
                )
            takes = tuple(map(kind, parameters, mark.takes, strict=True))
            gives = mark.gives or (bool if signature.return_annotation == "bool" else Number())
            flags = frozendict(mark.flags, doc=" ".join((method.__doc__ or "").split()))
            words.append(Word(_spelled(name), method, takes, None if mark.acts else kind(name, gives), flags))
    return words


def _spelled(value: Any) -> str:
    """As programs write it. What does not begin with a letter gets one."""
    text = value.name.lower() if isinstance(value, Enum) else str(value)
    word = re.sub(r"[^a-zA-Z0-9-]+", "-", text).rstrip("-") or "".join(f"u{ord(own):x}" for own in text)
    return word if word[:1].isalpha() else f"v{word}"
