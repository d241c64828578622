"""Creation agents, as in the paper's section 6: what they make, and how they are drawn and mutated."""

from collections.abc import Callable, Iterable, Iterator
from random import Random

from hayek.languages.sexpr.folding import flatten
from hayek.languages.sexpr.growth import Build, Gardener
from hayek.languages.sexpr.lexicon import Lexicon
from hayek.languages.sexpr.matching import Bindings, Match, filled, matches, replaced
from hayek.languages.sexpr.options import SExpressionOptions
from hayek.languages.sexpr.tree import (
    BINDINGS,
    BLANK,
    BOOL,
    MAX_DEPTH,
    NUMBER,
    VOID,
    AnyProgram,
    Creator,
    Node,
    Program,
    plan,
)

MODIFY_SHARE = 0.8  # of random creators
NESTED_SHARE = 0.1  # of those, whose children are creators too
BLANK_SHARE = 0.4  # of a random creator's subtrees
MAX_NESTING = 8
KINDS = (VOID, VOID, NUMBER, BOOL)  # of random patterns


class Workshop:
    def __init__(
        self, lexicon: Lexicon, gardener: Gardener, options: SExpressionOptions, build: Build
    ) -> None:
        self._blanks, self._gardener, self._options, self._build = lexicon.blanks, gardener, options, build

    def create(self, creator: Creator, rng: Random, model: Callable[[], AnyProgram]) -> AnyProgram | None:
        """None if the pattern is not in the model, or if the child would be too large."""
        pattern, result = creator
        if pattern is None:
            assert not isinstance(result, Node)
            return self._finished(result, 0, rng)
        source = model()
        parts = list(trees(source))
        found = [(place, match) for place, part in enumerate(parts) for match in matches(pattern, part)]
        if not found:
            return None
        place, match = rng.choice(found)
        allowed = max(part.size for part in parts)
        if not isinstance(result, Node):
            return self._finished(
                rebuilt(result, (_bound(part, match.bindings) for part in trees(result))), 0, rng
            )
        build = self._build if isinstance(source, Program) else flatten
        parts[place] = replaced(parts[place], match, _bound(result, match.bindings), build)
        return self._finished(rebuilt(source, parts), allowed, rng)

    def random(self, rng: Random, nesting: int = 1) -> Creator:
        while True:
            pattern = self._sketch(rng.choice(KINDS), rng, None) if rng.random() < MODIFY_SHARE else None
            bound = [node for node in pattern.walk() if node.op.adds & BLANK] if pattern else []
            if nesting < MAX_NESTING and rng.random() < NESTED_SHARE:
                creator = Creator(pattern, self.random(rng, nesting + 1))
            elif pattern:
                creator = Creator(pattern, self._sketch(pattern.op.gives, rng, bound))
            else:
                creator = Creator(
                    None, Program(plan(self._sketch(VOID, rng, [])), self._sketch(NUMBER, rng, []))
                )
            if self._fits(creator, 0):
                return creator

    def mutate(self, creator: Creator, rng: Random) -> AnyProgram:
        """Replaces a node with a random tree."""
        parts = list(trees(creator))
        place, allowed = rng.randrange(len(parts)), max(part.size for part in parts)
        path, node = [], parts[place]
        index = rng.randrange(node.size)
        while index:
            branch, index = node.locate(index)
            path.append(branch)
            node = node.args[branch]
        new = self._sketch(node.op.gives, rng, None)
        parts[place] = replaced(parts[place], Match(tuple(path), None, {}), new, flatten)
        mutant = rebuilt(creator, parts)
        return mutant if self._fits(mutant, allowed) else creator

    def _finished(self, child: AnyProgram, allowed: int, rng: Random) -> AnyProgram | None:
        """In a creator, blanks stay. In a solver, each becomes a random tree."""

        def grow(blank: Node) -> Node:
            return self._gardener.grow(blank.op.gives, self._options.mean_depth, rng)

        if isinstance(child, Program):
            child = rebuilt(child, (filled(part, grow, self._build) for part in child))
        return child if self._fits(child, allowed) else None

    def _fits(self, child: AnyProgram, allowed: int) -> bool:
        most = max(allowed, self._options.max_nodes)
        return all(part.size <= most and part.depth <= MAX_DEPTH - MAX_NESTING for part in trees(child))

    def _sketch(self, kind: str, rng: Random, bound: list[Node] | None) -> Node:
        """A random tree with blanks in it: any, or else wildcards and those that are `bound`."""

        def punched(node: Node) -> Node:
            if rng.random() >= BLANK_SHARE:
                return flatten(node.op, tuple(map(punched, node.args))) if node.args else node
            blank = self._blanks[node.op.gives]
            if bound is None:
                return Node(blank, (), float(rng.randint(0, BINDINGS)))
            return rng.choice([Node(blank), *(symbol for symbol in bound if symbol.op is blank)])

        return punched(self._gardener.grow(kind, self._options.mean_depth - 1, rng))


def trees(agent: AnyProgram) -> Iterator[Node]:
    for part in agent:
        if part is not None:
            yield from [part] if isinstance(part, Node) else trees(part)


def rebuilt(agent: AnyProgram, parts: Iterable[Node]) -> AnyProgram:
    """An agent of the same shape, with `parts` for its trees."""
    parts = iter(parts)
    if isinstance(agent, Program):
        return Program(plan(next(parts)), next(parts))
    pattern = agent.pattern and next(parts)
    return Creator(pattern, next(parts) if isinstance(agent.result, Node) else rebuilt(agent.result, parts))


def _bound(node: Node, bindings: Bindings) -> Node:
    return filled(node, lambda blank: bindings.get(blank, blank), flatten)
