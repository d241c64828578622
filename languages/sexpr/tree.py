"""Immutable typed trees. A mutant shares all but one path with its parent, code included."""

from collections.abc import Iterator
from typing import NamedTuple

from attrs import frozen

from hayek.core.vocabulary import Action, Sense

MAX_DEPTH = 64
MAX_NODES = 20_000
BINDINGS = 4  # a blank's value: 0 for the wildcard *, and from 1 for $1, $2 ...

# Types, besides the world's own finite ones.
VOID, NUMBER, BOOL = "action", "number", "bool"

# What a subtree holds.
FREE_H, RANDOM, ACTS, BLANK = 1, 2, 4, 8
IMPURE = RANDOM | ACTS | BLANK  # running it twice, or not at all, might show
EVERYTHING = FREE_H | IMPURE


@frozen(eq=False)
class Operator:
    name: str
    gives: str
    takes: tuple[str, ...] = ()
    #: For a sense or an action: the world's word, and its number.
    word: Action | Sense | None = None
    number: int = -1
    final: bool = False
    #: For constants of a finite type: their names.
    names: tuple[str, ...] = ()
    adds: int = 0
    keeps: int = EVERYTHING
    #: For a sum and its variable: which digit of the machine's counter is theirs, as (place value, base).
    digit: tuple[int, int] | None = None


class Node:
    __slots__ = ("args", "code", "depth", "hash", "holds", "op", "size", "value")

    def __init__(self, op: Operator, args: tuple[Node, ...] = (), value: float = 0.0) -> None:
        size, depth, holds = 1, 0, op.adds
        for arg in args:
            size += arg.size
            holds |= arg.holds
            if arg.depth > depth:
                depth = arg.depth
        self.op, self.args, self.value = op, args, value
        self.size: int = size
        self.depth: int = depth + 1
        self.holds: int = holds & op.keeps
        self.code: bytes | None = None  # filled in when first encoded
        self.hash = 0  # and when first hashed

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Node) and self._key() == other._key())

    def __hash__(self) -> int:
        if not self.hash:
            self.hash = hash(self._key())
        return self.hash

    def __repr__(self) -> str:
        return f"Node{self._key()}"

    def _key(self) -> tuple[object, ...]:
        return self.op.name, self.op.gives, self.value, self.args

    def walk(self) -> Iterator[Node]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def at(self, index: int) -> Node:
        """The node at `index` in prefix order."""
        node = self
        while index:
            place, index = node.locate(index)
            node = node.args[place]
        return node

    def locate(self, index: int) -> tuple[int, int]:
        """Which argument holds the node at `index`, and its index there."""
        index -= 1
        place = 0
        for arg in self.args:
            if index < arg.size:
                break
            index -= arg.size
            place += 1
        return place, index


class Program(NamedTuple):
    act: Node  # always a `do`
    bid: Node


class Creator(NamedTuple):
    """`(create RESULT)` if there is no pattern, or else `(modify PATTERN RESULT)`."""

    pattern: Node | None
    #: What stands in for the match; or a whole agent, which is then the child.
    result: Node | Program | Creator


AnyProgram = Program | Creator

DO = Operator("do", VOID, (VOID, VOID))  # grown with two arguments, but takes any number
REAL = Operator("constant", NUMBER)
TRUTH = Operator("constant", BOOL, names=("false", "true"))
H = Operator("h", NUMBER, adds=FREE_H)
ADD, SUBTRACT, MULTIPLY, DIVIDE = (Operator(name, NUMBER, (NUMBER, NUMBER)) for name in "+-*/")
LESS, GREATER = (Operator(name, BOOL, (NUMBER, NUMBER)) for name in "<>")
AND, OR = (Operator(name, BOOL, (BOOL, BOOL)) for name in ("and", "or"))
NOT = Operator("not", BOOL, (BOOL,))
FOR = Operator("for", NUMBER, (BOOL,), keeps=EVERYTHING - FREE_H)

NOTHING = Node(DO)
FALSE, TRUE = Node(TRUTH, (), 0.0), Node(TRUTH, (), 1.0)


def real(value: float) -> Node:
    return Node(REAL, (), value + 0.0)  # the sum turns -0.0 into 0.0


def plan(act: Node) -> Node:
    return act if act.op is DO else Node(DO, (act,))


def is_constant(node: Node) -> bool:
    return node.op.name == "constant"
