"""Mutation and recombination."""

from collections.abc import Callable
from random import Random

from hayek.core.inverses import Inverter
from hayek.languages.sexpr.collecting import collect
from hayek.languages.sexpr.growth import Build, Gardener
from hayek.languages.sexpr.options import SExpressionOptions
from hayek.languages.sexpr.tree import (
    ACTS,
    ADD,
    BOOL,
    DIVIDE,
    DO,
    FOR,
    MAX_DEPTH,
    NOTHING,
    NUMBER,
    RANDOM,
    VOID,
    H,
    Node,
    Program,
    is_constant,
    plan,
    real,
)

Donor = Callable[[], Program]

FRACTIONS = (-0.5, -0.25, 0.25, 0.5)
MAX_REPEATS = 8
DRAWS = 10  # tries at drawing a node of one type


class Breeder:
    def __init__(
        self, gardener: Gardener, inverter: Inverter[Node], options: SExpressionOptions, build: Build
    ) -> None:
        self._gardener, self._options, self._build = gardener, options, build
        self._inverter, self._invert = inverter, options.invert if inverter else 0.0
        # A bid acts only where there is no other way to learn about the world.
        self._barred = ACTS if gardener.senses else 0

    def random(self, rng: Random) -> Program:
        act, bid = self._fresh(VOID, 0, rng), self._fresh(NUMBER, rng.randrange(4), rng)
        return Program(act, real(0) if bid.holds & self._barred else bid)

    def mutate(self, program: Program, rng: Random, donor: Donor) -> Program:
        options, random = self._options, rng.random
        act, bid = program
        again = True
        if random() < options.swap_tree:
            act, bid = (donor().act, bid) if random() < 0.5 else (act, donor().bid)
            again = random() < options.mutate_again
        while again:
            if random() < options.action_share:
                if self._invert and random() < self._invert:
                    act = self._rearrange(act, rng, donor)
                elif options.splice and random() < options.splice:
                    act = self._splice(act, rng, donor)
                else:
                    act = self._vary(act, rng, donor)
            elif options.loop and random() < options.loop:
                bid = self._loop(bid, rng)
            elif is_constant(bid) and random() < options.nudge:
                # With whole numbers alone, no child can outbid 0 and still profit from a reward of 1.
                bid = real(bid.value + rng.choice(FRACTIONS))
            elif options.tilt and random() < options.tilt:
                bid = self._within_limits(
                    bid, collect(self._build(ADD, (bid, self._gardener.trace_of_sense(rng))))
                )
            else:
                bid = self._vary(bid, rng, donor)
            again = random() < options.mutate_again
        return Program(act, program.bid if bid.holds & self._barred else bid)

    def crossover(self, program: Program, other: Program, rng: Random) -> Program:
        """Puts a subtree of `other` in place of one of the same type, in the actions or else in the bid."""
        acts = rng.random() < self._options.action_share
        root = program.act if acts else program.bid
        edited = self._descend(
            root, int(rng.random() * root.size), rng, lambda node: self._graft(node, other, rng, 1)
        )
        root = self._within_limits(root, self._rooted(edited))
        return Program(root, program.bid) if acts else Program(program.act, root)

    def _fresh(self, kind: str, depth: int, rng: Random) -> Node:
        while True:
            root = self._rooted(self._gardener.grow(kind, depth, rng))
            if root.size <= self._options.max_nodes:
                return root

    def _vary(self, root: Node, rng: Random, donor: Donor) -> Node:
        edited = self._descend(
            root, int(rng.random() * root.size), rng, lambda node: self._change(node, rng, donor)
        )
        return self._within_limits(root, self._rooted(edited))

    def _rearrange(self, act: Node, rng: Random, donor: Donor) -> Node:
        return self._within_limits(
            act, Node(DO, self._inverter.vary(act.args, rng, lambda: donor().act.args))
        )

    def _splice(self, act: Node, rng: Random, donor: Donor) -> Node:
        """There is no loop over actions, so only repeats can make a long and regular plan."""
        steps, choice = act.args, rng.random()
        start = int(rng.random() * len(steps))
        stop = _end_of_run(start, len(steps), rng, 0.7)
        if choice < 0.35:
            steps = steps[:stop] + steps[start:stop] * _end_of_run(0, MAX_REPEATS, rng) + steps[stop:]
        elif choice < 0.45:
            steps = steps[:start] if rng.random() < 0.5 else steps[stop:]
        elif choice < 0.65:
            steps = steps[:start] + steps[stop:]
        elif choice < 0.8:
            steps += donor().act.args
        else:
            other = donor().act.args
            steps = steps[:start] + other[int(rng.random() * len(other)) :]
        return self._within_limits(act, plan(self._build(DO, steps)))

    def _loop(self, bid: Node, rng: Random) -> Node:
        """Generalises a test of the bid's, or a new one: `h` takes one argument's place in one sense."""
        test = _draw(bid, BOOL, rng) or self._gardener.grow(BOOL, 0, rng)
        senses = (node.op for node in test.walk() if node.op.word)
        places = [(op, place) for op in senses for place, kind in enumerate(op.takes) if kind == NUMBER]
        if not places:
            return bid
        chosen = rng.choice(places)

        def general(node: Node) -> Node:
            args = [Node(H) if (node.op, at) == chosen else general(arg) for at, arg in enumerate(node.args)]
            return self._build(node.op, tuple(args)) if args else node

        count = self._build(FOR, (general(test),))
        return self._within_limits(bid, self._build(DIVIDE, (count, real(rng.randint(1, 4)))))

    def _within_limits(self, root: Node, edited: Node) -> Node:
        fits = edited.size <= max(self._options.max_nodes, root.size) and edited.depth <= MAX_DEPTH
        return edited if fits else root

    def _descend(self, node: Node, index: int, rng: Random, change: Callable[[Node], Node]) -> Node:
        if index == 0:
            return change(node)
        start, index = node.locate(index)
        stop, args = start + 1, node.args
        if node.op is DO and index == 0:
            # A sequence is flat, so a run of its steps stands for a subtree.
            stop = _end_of_run(start, len(args), rng)
            new = change(args[start] if stop == start + 1 else Node(DO, args[start:stop]))
        elif node.op.word and is_constant(args[start]) and rng.random() < self._options.plain_arguments:
            new = rng.choice(self._gardener.usual[node.op][start])
        else:
            new = self._descend(args[start], index, rng, change)
        return self._build(node.op, (*args[:start], new, *args[stop:]))

    def _change(self, node: Node, rng: Random, donor: Donor) -> Node:
        if node.op.adds & RANDOM and rng.random() < 0.5:
            return self._build(node.op, (rng.choice(node.args),) * 2)
        if rng.random() < self._options.graft:
            return self._graft(node, donor(), rng)
        choice, gardener, depth = rng.random(), self._gardener, self._options.mean_depth
        if choice < 0.4:
            return gardener.grow(node.op.gives, depth, rng)
        if choice < 0.75:
            return gardener.wrap(node, depth, rng)
        if is_constant(node):
            return rng.choice(gardener.constants[node.op.gives])
        return self._hoist(node, rng)

    def _hoist(self, node: Node, rng: Random) -> Node:
        """Replaces a node with a descendant. A lone action has none, and goes."""
        if node.op.gives == VOID and node.op.word:
            return NOTHING
        return _draw(node, node.op.gives, rng, first=1) or node

    def _graft(self, node: Node, other: Program, rng: Random, from_actions: float = 0.25) -> Node:
        kind = node.op.gives
        source = other.act if kind == VOID or rng.random() < from_actions else other.bid
        if kind == VOID and source.args:
            start = int(rng.random() * len(source.args))
            return self._build(DO, source.args[start : _end_of_run(start, len(source.args), rng, 0.75)])
        return _draw(source, kind, rng) or node

    def _rooted(self, node: Node) -> Node:
        return plan(node) if node.op.gives == VOID else node


def _end_of_run(start: int, length: int, rng: Random, longer: float = 0.5) -> int:
    stop = start + 1
    while stop < length and rng.random() < longer:
        stop += 1
    return stop


def _draw(root: Node, kind: str, rng: Random, first: int = 0) -> Node | None:
    for _ in range(DRAWS if root.size > first else 0):
        node = root.at(first + int(rng.random() * (root.size - first)))
        if node.op.gives == kind:
            return node
    return None
