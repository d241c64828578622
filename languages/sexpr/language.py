"""An agent is two trees: its actions, then its bid on the state that they reach."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import cast

from hayek.core.inverses import Inverter
from hayek.core.language import Language
from hayek.core.vocabulary import Vocabulary
from hayek.grammars import grammar
from hayek.languages.sexpr import folding, machine
from hayek.languages.sexpr.collecting import collect, collect_whole
from hayek.languages.sexpr.creation import Workshop
from hayek.languages.sexpr.encoding import encode
from hayek.languages.sexpr.growth import Gardener
from hayek.languages.sexpr.lexicon import Lexicon
from hayek.languages.sexpr.options import PAPER, SExpressionOptions
from hayek.languages.sexpr.printing import format_program
from hayek.languages.sexpr.reading import Reader
from hayek.languages.sexpr.tree import DO, FREE_H, NOTHING, AnyProgram, Creator, Node, Program, plan
from hayek.languages.sexpr.variation import Breeder, Donor

MAX_JOINED = 12_000  # nodes: written out, more could pass a population file's limit on one program


class SExpressions(Language[AnyProgram]):
    """Typed S-expressions that act, then compute their own bid."""

    name = "sexpr"
    Options = SExpressionOptions
    options: SExpressionOptions
    presets = {"paper": PAPER}
    # What goes wrong only in large instances must be met in training, and those are dear.
    suits = {"reach": 4, "skew": 3, "idle": 3000}
    grammar = grammar("sexpr")
    kernel = staticmethod(machine.run)

    def __init__(self, vocabulary: Vocabulary, options: SExpressionOptions | None = None) -> None:
        super().__init__(vocabulary, options)
        self.lexicon = Lexicon(vocabulary)
        build = folding.fold if self.options.simplify_births else folding.flatten
        gardener = Gardener(self.lexicon, self.options, build)
        self._breeder = Breeder(gardener, Inverter(vocabulary, self.lexicon.step), self.options, build)
        self._workshop = Workshop(self.lexicon, gardener, self.options, build)

    def transformer(self) -> Reader:
        return Reader(self.lexicon)

    def format(self, program: AnyProgram) -> str:
        return format_program(program)

    def encode(self, program: AnyProgram) -> bytes:
        return encode(_solver(program))

    def random(self, rng: Random) -> AnyProgram:
        return self._at_birth(self._breeder.random(rng))

    def mutate(self, program: AnyProgram, rng: Random, donor: Callable[[], AnyProgram]) -> AnyProgram:
        if isinstance(program, Creator):
            return self._workshop.mutate(program, rng)
        return self._at_birth(self._breeder.mutate(program, rng, cast("Donor", donor)))

    def crossover(self, program: AnyProgram, other: AnyProgram, rng: Random) -> AnyProgram:
        return self._at_birth(self._breeder.crossover(_solver(program), _solver(other), rng))

    def join(self, programs: Sequence[AnyProgram]) -> AnyProgram | None:
        act = Node(DO, tuple([step for program in programs for step in _solver(program).act.args]))
        return Program(act, _solver(programs[-1]).bid) if act.size <= MAX_JOINED else None

    def creates(self, program: AnyProgram) -> bool:
        return type(program) is Creator

    def random_creator(self, rng: Random) -> AnyProgram:
        return self._workshop.random(rng)

    def create(self, creator: AnyProgram, rng: Random, model: Callable[[], AnyProgram]) -> AnyProgram | None:
        child = self._workshop.create(cast("Creator", creator), rng, model)
        return self._at_birth(child) if isinstance(child, Program) else child

    def simplify(self, program: AnyProgram) -> AnyProgram:
        if isinstance(program, Creator):
            return program
        act, bid = map(collect_whole, _bound(*map(folding.fold_tree, program)))
        return Program(plan(act), collect(bid))

    def parts(self, program: AnyProgram) -> Iterator[AnyProgram]:
        if isinstance(program, Program):
            yield from (Program(plan(act), program.bid) for act in _lesser(program.act))
            yield from (Program(program.act, bid) for bid in _lesser(program.bid))

    def _at_birth(self, child: Program) -> Program:
        loose = (child.act.holds | child.bid.holds) & FREE_H
        return _bound(*child) if loose and self.options.simplify_births else child


def _bound(act: Node, bid: Node) -> Program:
    return Program(plan(folding.without_free_h(act)), folding.without_free_h(bid))


def _solver(program: AnyProgram) -> Program:
    assert isinstance(program, Program)
    return program


def _lesser(node: Node) -> Iterator[Node]:
    """Each tree that results from dropping one step, or putting one argument in its parent's place."""
    for place, arg in enumerate(node.args):
        if node.op is not DO and arg.op.gives == node.op.gives:
            yield arg
        for new in [*([NOTHING] if node.op is DO else []), *_lesser(arg)]:
            yield folding.fold(node.op, (*node.args[:place], new, *node.args[place + 1 :]))
