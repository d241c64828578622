"""A grammar as one world fills it in, and programs as trees of its rules."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property, partial
from itertools import chain
from struct import Struct
from typing import Any, NamedTuple

from attrs import Factory, define, field

from hayek.core.kernels.nodes import WIDTH, tag
from hayek.core.vocabulary import Action, Sense, Type, Vocabulary

MAX_DEPTH = 64
MAX_NODES = 50_000
MAX_VARIABLES = 128  # in one scope

#: The names of the rules that come ready.
MOVE, READING, CONSTANT, BLANK, LIST = "MOVE", "READING", "CONSTANT", "BLANK", "LIST"
START, CREATOR = "start", "creator"
#: In a spelling, where the next child stands, and where the node's own value does.
CHILD, OWN = "\0child", "\0own"

NODE_BYTES = 4 * WIDTH
_HEAD = Struct("=iid")

type Put = Callable[[Node], Node]


@define(eq=False, repr=False)
class Kind:
    """A nonterminal. `term{colour}` and `term{number}` are two kinds, and to the parser one symbol."""

    name: str
    symbol: str
    #: What a message calls it.
    label: str
    number: int
    rules: list[Rule] = Factory(list)
    #: Where the author defined it: a token of the grammar, or None if it came ready.
    place: Any = None
    #: Whether it lost an alternative for want of the world's words.
    wanting: bool = False

    def __repr__(self) -> str:
        return self.name

    def rule(self, name: str) -> Rule | None:
        return next((rule for rule in self.rules if rule.name == name), None)


class Slot(NamedTuple):
    kind: Kind
    #: For a word's argument or result: its usual values.
    usual: range | None = None


class Repeat(NamedTuple):
    fewest: int
    most: int
    separator: tuple[str, ...] = ()


@define(eq=False, repr=False)
class Rule:
    """One alternative of a kind. Calling it makes a node."""

    name: str
    kind: Kind
    slots: tuple[Slot, ...]
    #: The first is how it is printed.
    spellings: list[tuple[str, ...]]
    place: Any = None
    #: Whether its name is an alias, given after `->`.
    aliased: bool = False
    #: Its part of the weight of an alternative that stands for several rules.
    share: float = 1.0
    word: Action | Sense | None = None
    #: For a constant or one of a terminal's strings: its type. None for a real number.
    values: Type | None = None
    #: For a constant: whether a number outside the usual ones is a mistake.
    strict: bool = False
    #: For a list, whose one slot repeats.
    repeat: Repeat | None = None
    #: False if a word of the world hides it.
    visible: bool = True
    number: int = -1
    syntax: Syntax = field(init=False)

    def __repr__(self) -> str:
        return f"{self.kind.name}.{self.name}"

    def __call__(self, *children: Node, value: float | None = None) -> Node:
        body = b"".join([child.code for child in children])
        own = self.syntax.tags[self.number] if value is None else value + 0.0  # the sum turns -0.0 into 0.0
        return Node(self, _HEAD.pack(self.number, WIDTH + len(body) // 4, own) + body, children)

    @property
    def holds_value(self) -> bool:
        return OWN in self.spellings[0]

    @property
    def family(self) -> tuple[str, str]:
        """For a variable: those of one family are the same if their names are."""
        return self.name, self.kind.label if self.kind.name.endswith("}") else ""

    @property
    def keyword(self) -> str:
        """The first word of its spelling."""
        return next((text for text in self.spellings[0] if text[0].isalpha() or text == CHILD), CHILD)


@define(eq=False, slots=False)
class Syntax:
    vocabulary: Vocabulary
    kinds: dict[str, Kind]
    #: By number. Those that hold a value come first.
    rules: list[Rule]
    #: By the name of a terminal that stands for variables, its regular expression.
    variables: dict[str, str]
    #: Strings that are printed, and passed over in reading.
    ignored: set[str]
    #: Whether the grammar spells creation agents itself.
    own_creators: bool

    @cached_property
    def tags(self) -> list[float]:
        return [tag(rule.name) for rule in self.rules]

    @cached_property
    def keywords(self) -> set[str]:
        """Every string of the grammar."""
        separators = (rule.repeat.separator for rule in self.rules if rule.repeat)
        spellings = chain(separators, *(rule.spellings for rule in self.rules))
        return {text.lower() for spelling in spellings for text in spelling}

    def tree(self, code: bytes) -> Node:
        return Node(self.rules[_HEAD.unpack_from(code)[0]], code)


class Node:
    """A subtree, for Python to read and build. It is a value, and `code` is its bytes."""

    __slots__ = ("_children", "_values", "code", "offset", "rule")
    __match_args__ = ("name", "children")

    def __init__(
        self, rule: Rule, code: bytes, children: tuple[Node, ...] | None = None, offset: int = 0
    ) -> None:
        self.rule, self.code, self._children = rule, code, children
        self.offset = offset  # in the text that it was read from
        self._values: dict[bytes, Node] | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.code == other.code

    def __hash__(self) -> int:
        return hash(self.code)

    def __repr__(self) -> str:
        return f"{self.name}({self.value if self.rule.holds_value else ', '.join(map(repr, self.children))})"

    @property
    def name(self) -> str:
        return self.rule.name

    @property
    def kind(self) -> Kind:
        return self.rule.kind

    @property
    def value(self) -> float:
        value: float = _HEAD.unpack_from(self.code)[2]
        return value

    @property
    def size(self) -> int:
        return len(self.code) // NODE_BYTES

    @property
    def depth(self) -> int:
        """Neither lists nor the root count."""
        return max((child.depth + (not child.rule.repeat) for child in self.children), default=0)

    @property
    def children(self) -> tuple[Node, ...]:
        if self._children is None:
            code, rules, at, found = self.code, self.rule.syntax.rules, NODE_BYTES, []
            while at < len(code):
                number, span, _ = _HEAD.unpack_from(code, at)
                found.append(Node(rules[number], code[at : at + 4 * span]))
                at += 4 * span
            self._children = tuple(found)
        return self._children

    def rules(self) -> list[Rule]:
        """Of every node in it."""
        rules = self.rule.syntax.rules
        return [rules[number] for number in memoryview(self.code).cast("i")[::WIDTH]]

    def walk(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def values(self) -> Collection[Node]:
        """The first of each different node in it that holds a value. Quicker than `walk` on shared parts."""
        return self._by_code().values()

    def _by_code(self) -> dict[bytes, Node]:
        if self._values is None:
            self._values = {self.code: self} if self.rule.holds_value else {}
            for child in self.children:
                for code, node in child._by_code().items():
                    self._values.setdefault(code, node)
        return self._values

    def places(self, put: Put = lambda new: new) -> Iterator[tuple[Node, Put]]:
        """Every node in it, each with a function that gives the whole tree with another node in its place."""
        yield self, put
        for at, child in enumerate(self.children):
            yield from child.places(partial(self._put, put, at))

    def _put(self, put: Put, at: int, new: Node) -> Node:
        return put(self.spliced(at, at + 1, new))

    def rebuilt(self, *children: Node) -> Node:
        return self if self.rule.holds_value or children == self.children else self.rule(*children)

    def spliced(self, start: int, stop: int, *new: Node) -> Node:
        return self.rule(*self.children[:start], *new, *self.children[stop:])
