"""Random trees, grown from the top as in the paper's footnote 5."""

from collections import defaultdict
from collections.abc import Callable
from random import Random

from hayek.core.vocabulary import Action
from hayek.languages.sexpr import tree
from hayek.languages.sexpr.lexicon import Lexicon
from hayek.languages.sexpr.options import SExpressionOptions
from hayek.languages.sexpr.tree import BOOL, MAX_DEPTH, NUMBER, VOID, Node, Operator

Build = Callable[[Operator, tuple[Node, ...]], Node]

SMALL_NUMBERS = range(4)
CONSTANT_WEIGHT = 4
TRACES = (1 / 1024, 1 / 256, 1 / 64, 1 / 16, -1 / 1024, -1 / 64)


class Gardener:
    """Draws from lists in which each entry stands as often as its weight, which is the fastest way."""

    def __init__(self, lexicon: Lexicon, options: SExpressionOptions, build: Build) -> None:
        self._build, self._plain_arguments = build, options.plain_arguments
        self._if = next(op for op in lexicon.named["if"] if op.gives == NUMBER)
        decay = (0.5 / options.expansion) ** (1 / options.mean_depth)
        self._expansion = [options.expansion * decay**depth for depth in range(MAX_DEPTH // 2)] + [0.0]

        self.constants = {
            kind: [lexicon.constant(kind, value) for value in range(len(op.names)) or SMALL_NUMBERS]
            for kind, op in lexicon.constants.items()
        }
        #: For each word of the world, the usual constants for each argument.
        self.usual = {
            op: [
                [lexicon.constant(kind, value) for value in declared.values]
                for kind, declared in zip(op.takes, op.word.takes, strict=True)
            ]
            for op in lexicon.words
            if op.word
        }
        self.senses = [op for op in self.usual if not _is_action(op)]
        self._leaves: defaultdict[str, list[Operator | None]] = defaultdict(list)  # None: a constant
        self._branches: defaultdict[str, list[Operator]] = defaultdict(list)
        self._wrappers: defaultdict[str, list[Operator]] = defaultdict(list)
        self.constants[VOID] = [tree.NOTHING]
        for kind in self.constants:
            self._leaves[kind] += [None] * (CONSTANT_WEIGHT if kind == NUMBER else 1)
        for op in lexicon.operators:
            copies = [op] * _weight(op, options)
            if not op.takes or _is_action(op):
                self._leaves[op.gives] += copies
            if op.takes:
                self._branches[op.gives] += copies
            if op.gives in op.takes:
                self._wrappers[op.gives] += copies

    def grow(self, kind: str, depth: int, rng: Random) -> Node:
        random, branches = rng.random, self._branches[kind]
        if branches and random() < self._expansion[depth]:
            op = branches[int(random() * len(branches))]
            if _is_action(op) and random() < self._plain_arguments:
                return self._plain(op, rng)
            return self._build(op, tuple([self.grow(wanted, depth + 1, rng) for wanted in op.takes]))
        leaves = self._leaves[kind]
        leaf = leaves[int(random() * len(leaves))]
        if leaf is None:
            constants = self.constants[kind]
            return constants[int(random() * len(constants))]
        return self._plain(leaf, rng) if leaf.takes else Node(leaf)

    def wrap(self, node: Node, depth: int, rng: Random) -> Node:
        """Gives `node` a random parent of its own type."""
        kind, wrappers = node.op.gives, self._wrappers[node.op.gives]
        if not wrappers:
            return node
        op = rng.choice(wrappers)
        kept = rng.choice([place for place, wanted in enumerate(op.takes) if wanted == kind])
        args = [
            node if place == kept else self.grow(wanted, depth, rng) for place, wanted in enumerate(op.takes)
        ]
        return self._build(op, tuple(args))

    def trace_of_sense(self, rng: Random) -> Node:
        """A reading or a test, scaled down so far that it mostly just tells equal bids apart."""
        senses = [op for op in self.senses if op.gives in (NUMBER, BOOL)]
        weight = tree.real(rng.choice(TRACES))
        if not senses:
            return weight
        reading = self._plain(rng.choice(senses), rng)
        if reading.op.gives == BOOL:
            return Node(self._if, (reading, tree.real(weight.value * 64), tree.real(0)))
        return Node(tree.MULTIPLY, (weight, reading))

    def _plain(self, op: Operator, rng: Random) -> Node:
        return Node(op, tuple([usual[int(rng.random() * len(usual))] for usual in self.usual[op]]))


def _is_action(op: Operator) -> bool:
    return isinstance(op.word, Action)


def _weight(op: Operator, options: SExpressionOptions) -> int:
    if op is tree.DO:
        return options.sequence_weight
    if op.name == "R":
        return int(options.random_node)
    # These add nothing that the rest cannot say. People may write them.
    return int(op is not tree.GREATER and (op.name != "if" or op.gives in (VOID, NUMBER)))
