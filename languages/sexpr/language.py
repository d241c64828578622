"""An agent is two trees: its actions, then its bid on the state that they reach."""

import re
from collections.abc import Callable
from functools import cached_property
from random import Random
from typing import Any, ClassVar

from hayek.core.derived.breeding import Step
from hayek.core.derived.draft import PROGRAM, Draft, end_of, rule_at
from hayek.core.derived.expansion import spelled
from hayek.core.derived.language import DerivedLanguage
from hayek.core.derived.syntax import CONSTANT, MOVE, READING, Node, Rule
from hayek.core.derived.tables import Lengths
from hayek.core.kernels.nodes import WIDTH
from hayek.core.kernels.primitives import kernel
from hayek.core.vocabulary import BOOL, Choice, Number
from hayek.grammars import GRAMMARS
from hayek.languages.sexpr import meanings
from hayek.languages.sexpr.collecting import collect, collect_whole
from hayek.languages.sexpr.folding import constant, fold, fold_tree, make
from hayek.languages.sexpr.options import PAPER, SExpressionOptions

NUMBER, TRUTH = "a{number}", "a{bool}"
SIZE_RULE = 'a{number}: "n" -> size    // the instance\'s size; short for (for true)\n'
TRACES = (1 / 1024, 1 / 256, 1 / 64, 1 / 16, -1 / 1024, -1 / 64)


class SExpressions(DerivedLanguage):
    """Typed S-expressions that act, then compute their own bid."""

    name = "sexpr"
    Options = SExpressionOptions
    options: SExpressionOptions
    presets = {"paper": PAPER}
    grammar = GRAMMARS / "sexpr.lark"
    meanings: ClassVar[Any] = meanings
    quoted = True
    constants = (0, 1, 2, 3)
    steps = (10**6, 10**4)  # the limit on turns is the one that binds

    @property
    def memory(self) -> int:  # type: ignore[override]
        return meanings.SUMS + len(self._summed())

    def more_grammar(self) -> str:
        """`sum-face` counts the values of `this-face` for which a test holds, if a sense takes a face.

        A world's own word `n` hides ours.
        """
        return SIZE_RULE * ("n" not in self.vocabulary.named) + "\n".join(
            f'a{{number}}: "(" "sum-{kind.name}" a{{bool}} ")" -> sum_{number}\n'
            f'a{{{spelled(kind.name)}}}: "this-{kind.name}" -> this_{number}\n'
            f'    | "(" "this-{kind.name}" ")" -> this_{number}'
            for number, kind in enumerate(self._summed())
        )

    @cached_property
    def shorthands(self) -> dict[Node, Node]:
        number, always = self.syntax.kinds[NUMBER], constant(self.syntax.kinds[TRUTH], True)
        return {make(number, "count", always): size()} if (size := number.rule("size")) else {}

    def meaning(self, name: str) -> Callable[..., Any] | None:
        if found := re.fullmatch(r"(sum|this)_(\d+)", name):
            number = int(found[2])
            return meanings.summing(number, len(self._summed()[number].names))[found[1]]
        return super().meaning(name)

    def _summed(self) -> list[Choice]:
        taken = [kind for sense in self.vocabulary.senses for kind in sense.takes if isinstance(kind, Choice)]
        return [kind for kind in dict.fromkeys(taken) if re.fullmatch(r"[a-zA-Z][\w-]*", kind.name)]

    def weight(self, rule: Rule) -> float:
        """Those with none add nothing that the rest cannot say. People may write them."""
        kind = rule.kind.name
        if rule.name == CONSTANT:
            return 4 if kind == NUMBER else 0.3
        if rule.name == "either":
            return self.options.random_node
        if rule.name == "equal":
            return 2 * (rule.slots[0].kind.name != TRUTH)
        if rule.name in ("when", "branch"):
            return 1 if kind == NUMBER else 0.2 * (kind == "a{action}")
        return rule.name not in ("greater", "size")

    def lengths(self) -> dict[str, Lengths]:
        return {"a": Lengths(range(1, 2 + self.options.sequence_weight))}

    def tidier(self) -> Step | None:
        """A bid acts only where there is no other way to learn about the world."""
        return _bid_is_still if self.vocabulary.senses and self.syntax.kinds[TRUTH].rule(MOVE) else None

    def edit_weight(self, name: str) -> float:
        return super().edit_weight(name) * (name != "decide" or self.options.random_node)

    def matured(self, program: bytes) -> bytes:
        folding = self.options.simplify_births and not self.creates(program)
        return fold_tree(self.tree(program)).code if folding else program

    def simplify(self, program: bytes) -> bytes:
        if self.creates(program):
            return program
        act, bid = collect_whole(fold_tree(self.tree(program))).children
        return self.start.rules[0](act, collect(bid)).code

    # Its own edits

    def tilt(self, bid: Node, rng: Random, donor: Node) -> Node | None:
        """Adds a reading or a test, scaled down so far that it mostly just tells equal bids apart."""
        if bid.kind.name != NUMBER:
            return None
        kind, weight = bid.kind, rng.choice(TRACES)
        senses = [
            sense
            for sense in self.vocabulary.senses
            if isinstance(sense.gives, Number) or sense.gives == BOOL
        ]
        trace = constant(kind, weight)
        if senses:
            sense = rng.choice(senses)
            rule = next(rule for rule in self.syntax.rules if rule.word == sense)
            reading = rule(*(constant(slot.kind, rng.choice(slot.usual or [0])) for slot in rule.slots))
            trace = (
                make(kind, "multiply", trace, reading)
                if reading.kind is kind
                else make(kind, "branch", reading, constant(kind, 64 * weight), constant(kind, 0))
            )
        return collect(fold(make(kind, "add", bid, trace)))

    def loop(self, bid: Node, rng: Random, donor: Node) -> Node | None:
        """Generalises a test of the bid's, or a new one: `h` takes one argument's place in one sense."""
        if bid.kind.name != NUMBER:
            return None
        tests = [node for node in bid.walk() if node.kind.name == TRUTH]
        test = rng.choice(tests) if tests else self.grow(self.syntax.kinds[TRUTH], rng, 0)
        senses = [rule for rule in test.rules() if rule.name == READING] if test else []
        places = [
            (rule, at) for rule in senses for at, slot in enumerate(rule.slots) if slot.kind is bid.kind
        ]
        if not test or not places:
            return None
        chosen, h = rng.choice(places), make(bid.kind, "turn")

        def general(node: Node) -> Node:
            return node.rebuilt(
                *(h if (node.rule, at) == chosen else general(each) for at, each in enumerate(node.children))
            )

        count = make(bid.kind, "count", general(test))
        return fold(make(bid.kind, "divide", count, constant(bid.kind, rng.randint(1, 4))))

    def decide(self, part: Node, rng: Random, donor: Node) -> Node | None:
        places = [(node, put) for node, put in part.places() if node.name == "either"]
        if not places:
            return None
        node, put = rng.choice(places)
        return put(node.rebuilt(*[rng.choice(node.children)] * 2))


@kernel
def _bid_is_still(draft: Draft, _: int) -> int:
    acts = False
    for at in range(end_of(draft, PROGRAM + WIDTH), end_of(draft, PROGRAM), WIDTH):
        acts |= rule_at(draft, at).is_move
    return int(not acts)
