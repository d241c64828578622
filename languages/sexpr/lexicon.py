"""The operators that one world's vocabulary gives rise to."""

from collections import defaultdict

from hayek.core.errors import HayekError
from hayek.core.vocabulary import Action, Choice, Type, Vocabulary
from hayek.languages.sexpr import tree
from hayek.languages.sexpr.tree import BOOL, NUMBER, RANDOM, VOID, Node, Operator


class Lexicon:
    def __init__(self, vocabulary: Vocabulary) -> None:
        #: By type, the operator of its constants.
        self.constants = {NUMBER: tree.REAL, BOOL: tree.TRUTH}
        self.words = [
            Operator(
                word.name,
                VOID if isinstance(word, Action) else self._type(word.gives),
                tuple(map(self._type, word.takes)),
                word,
                number,
            )
            for number, word in enumerate(vocabulary.words)
        ]
        kinds = [VOID, *self.constants]
        self.operators = [
            *(tree.DO, tree.H, tree.ADD, tree.SUBTRACT, tree.MULTIPLY, tree.DIVIDE, tree.FOR),
            *(tree.LESS, tree.GREATER, tree.AND, tree.OR, tree.NOT),
            *(Operator("=", BOOL, (kind, kind)) for kind in self.constants if kind != BOOL),
            *(Operator("if", kind, (BOOL, kind, kind)) for kind in kinds),
            *(Operator("R", kind, (kind, kind), adds=RANDOM) for kind in kinds),
        ]
        reserved = {op.name.lower() for op in self.operators} | {"act", "bid", "constant", *tree.TRUTH.names}
        if taken := [op.name for op in self.words if op.name.lower() in reserved]:
            raise HayekError(f"the world's word {taken[0]!r} is also a word of the sexpr language")
        self.operators += self.words

        #: By lower-case name. `=`, `if` and `R` have one operator for each type.
        self.named: defaultdict[str, list[Operator]] = defaultdict(list)
        for op in self.operators:
            self.named[op.name.lower()].append(op)

    def _type(self, kind: Type) -> str:
        if not isinstance(kind, Choice):
            return NUMBER
        self.constants.setdefault(kind.name, Operator("constant", kind.name, names=kind.names))
        return kind.name

    def constant(self, kind: str, value: float) -> Node:
        return Node(self.constants[kind], (), float(value))
