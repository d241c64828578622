"""The operators that one world's vocabulary gives rise to."""

from collections import defaultdict
from collections.abc import Iterator

from attrs import evolve

from hayek.core.errors import HayekError
from hayek.core.vocabulary import Action, Choice, Type, Use, Vocabulary
from hayek.languages.sexpr import tree
from hayek.languages.sexpr.tree import ACTS, BLANK, BOOL, NUMBER, RANDOM, VOID, Node, Operator

COUNTER = 2**31  # the sums' variables are digits of one number, which must stay below this


class Lexicon:
    def __init__(self, vocabulary: Vocabulary) -> None:
        #: By type, the operator of its constants.
        self.constants = {NUMBER: tree.REAL, BOOL: tree.TRUTH}
        self._steps: dict[Use, Node] = {}
        self.words = [
            Operator(
                word.name,
                VOID if isinstance(word, Action) else self._type(word.gives),
                tuple(map(self._type, word.takes)),
                word,
                number,
                final=isinstance(word, Action) and word.final,
            )
            for number, word in enumerate(vocabulary.words)
        ]
        self.words += [
            evolve(op, gives=BOOL, adds=ACTS)
            for op in self.words
            if isinstance(op.word, Action) and op.word.tells
        ]
        kinds = [VOID, *self.constants]
        #: By type, the operator of its wildcard and binding symbols.
        self.blanks = {kind: Operator("blank", kind, adds=BLANK) for kind in kinds}
        self.operators = [
            *(tree.DO, tree.H, tree.ADD, tree.SUBTRACT, tree.MULTIPLY, tree.DIVIDE, tree.FOR),
            *(tree.LESS, tree.GREATER, tree.AND, tree.OR, tree.NOT),
            *(Operator("=", BOOL, (kind, kind)) for kind in self.constants if kind != BOOL),
            *(Operator("if", kind, (BOOL, kind, kind)) for kind in kinds),
            *(Operator("R", kind, (kind, kind), adds=RANDOM) for kind in kinds),
        ]
        reserved = {op.name.lower() for op in self.operators} | {
            "act",
            "bid",
            "constant",
            "blank",
            *tree.TRUTH.names,
        }
        if taken := [op.name for op in self.words if op.name.lower() in reserved]:
            raise HayekError(f"the world's word {taken[0]!r} is also a word of the sexpr language")
        self.operators += [*self.words, *self._sums(vocabulary)]

        #: By lower-case name. `=`, `if`, `R` and an action that tells have one operator for each type.
        self.named: defaultdict[str, list[Operator]] = defaultdict(list)
        for op in self.operators:
            self.named[op.name.lower()].append(op)

    def _sums(self, vocabulary: Vocabulary) -> Iterator[Operator]:
        """`sum-face` counts the values of `this-face` for which a test holds, if a sense takes a face."""
        taken = [kind for sense in vocabulary.senses for kind in sense.takes if isinstance(kind, Choice)]
        place = 1
        for kind in dict.fromkeys(taken):
            total, variable, base = f"sum-{kind.name}", f"this-{kind.name}", len(kind.names)
            if place * (base + 1) < COUNTER and not {total.lower(), variable.lower()} & set(vocabulary.named):
                yield Operator(total, NUMBER, (BOOL,), digit=(place, base))
                yield Operator(variable, kind.name, digit=(place, base))
                place *= base

    def _type(self, kind: Type) -> str:
        if not isinstance(kind, Choice):
            return NUMBER
        self.constants.setdefault(kind.name, Operator("constant", kind.name, names=kind.names))
        return kind.name

    def constant(self, kind: str, value: float) -> Node:
        return Node(self.constants[kind], (), float(value))

    def step(self, move: Use) -> Node:
        """Always the same node, so that its code and its hash are worked out once."""
        if move not in self._steps:
            op = self.words[move.number]
            self._steps[move] = Node(op, tuple(map(self.constant, op.takes, move.arguments, strict=True)))
        return self._steps[move]
