"""The relational view: a state as objects, facts about them, and goals. docs/planning.md has its use."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from attrs import field, frozen

from hayek.core.kernels.primitives import kernel
from hayek.core.state import LOG, MOVES, POINTS, SPENT, STATUS, Cells

MAX_OBJECTS = 20_480
MAX_ARITY = 60  # of a predicate or a schema

#: A predicate's facts that hold; that must hold in the end; that must but do not; that hold but need not;
#: that must not hold in the end; and that must not but do.
ASPECTS = ("now", "goal", "wanted", "wrong", "banned", "unwanted")
NOW, GOAL, WANTED, WRONG, BANNED, UNWANTED, PER_PREDICATE = range(len(ASPECTS) + 1)

#: Every view begins with these two predicates: the type of all objects, and equality.
OBJECT, EQUAL = range(2)
#: As a place: all of a relation's facts, whatever their objects.
ALL = -1


@frozen
class Predicate:
    """A type is a static predicate of one place."""

    name: str
    #: For each place, the number of its type.
    takes: tuple[int, ...]
    static: bool = False
    #: For a type: a bit for each sort of object that belongs to it.
    covers: int = 0


class Literal(NamedTuple):
    predicate: int
    #: A parameter's place; or, for the constant that is object n, ~n.
    terms: tuple[int, ...]
    negated: bool = False


@frozen
class Schema:
    """An action with parameters."""

    name: str
    #: Their names, such as ?from, and the numbers of their types.
    parameters: tuple[str, ...]
    takes: tuple[int, ...]
    precondition: tuple[Literal, ...] = ()
    #: As much of it as literals can say. Languages take hints from it; `take` decides.
    effect: tuple[Literal, ...] = ()


class Relations(NamedTuple):
    """A view's kernels. Objects count from 0. A fact is a number above 0, good until the state changes."""

    #: (state) -> how many objects there are
    objects: Callable[[Cells], int]
    #: (state, relation, place, object) -> no fewer than the facts with that object there; 0 only if none
    count: Callable[[Cells, int, int, int], int]  # type: ignore[assignment]
    #: (state, relation, place, object, fact) -> the next such fact, or 0. After fact 0 comes the first
    following: Callable[[Cells, int, int, int, int], int]
    #: (state, relation, fact, place) -> the object there
    argument: Callable[[Cells, int, int, int], int]
    #: (state) -> how many goals there are, and how many of them are met
    goals: Callable[[Cells], int]
    met: Callable[[Cells], int]
    #: (state, schema, objects) -> what the action would XOR into a 60-bit hash of the state; 0 for no change
    change: Callable[[Cells, int, Cells], int]
    #: (call, state, schema, objects) -> a receipt above 0; or 0 if it is impossible. It acts through `call`
    take: Callable[[Any, Cells, int, Cells], int]
    #: (state, schema, objects, receipt) takes the latest action back, but leaves the header to `rewind`
    undo: Callable[[Cells, int, Cells, int], None]


@frozen
class RelationalView:
    predicates: tuple[Predicate, ...]
    schemas: tuple[Schema, ...]
    #: The first objects of every instance: each one's name, and the number of its type.
    constants: tuple[tuple[str, int], ...]
    kernels: Relations
    #: Gives the `GOAL` and `BANNED` relations that have facts in training. It may be slow at first.
    usual_goals: Callable[[], Collection[int]] = field(eq=False)
    #: Whether the world's words are of use only through this view.
    exclusive: bool = False

    def facts(self, state: Cells, predicate: int, aspect: int = NOW) -> Iterator[tuple[int, ...]]:
        own, kernels, fact = relation(predicate, aspect), self.kernels, 0
        while fact := kernels.following(state, own, ALL, 0, fact):
            places = range(len(self.predicates[predicate].takes))
            yield tuple(kernels.argument(state, own, fact, place) for place in places)


@kernel
def relation(predicate: int, aspect: int) -> int:
    return predicate * PER_PREDICATE + aspect


@kernel
def bookmark(state: Cells) -> tuple[int, int, int, int, int]:
    """What actions change in the header."""
    return state[STATUS], state[POINTS], state[SPENT], state[MOVES], state[LOG]


@kernel
def rewind(state: Cells, mark: tuple[int, int, int, int, int]) -> None:
    state[STATUS], state[POINTS], state[SPENT], state[MOVES], state[LOG] = mark


@kernel
def stirred(key: int, number: int) -> int:
    """Folds a number from 0 up into a 60-bit key."""
    mixed = ((key + number + 1) * 0x2545F4914F6CDD1D) & (1 << 60) - 1
    return mixed ^ mixed >> 29
