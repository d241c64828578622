"""A language of rule lists. A subclass says what a condition is."""

from abc import abstractmethod
from typing import ClassVar

from hayek.core.derived.breeding import Encoding, Step
from hayek.core.derived.language import DerivedLanguage
from hayek.core.derived.phrases import refuse
from hayek.core.derived.syntax import CONSTANT, Node
from hayek.core.derived.tables import Lengths
from hayek.core.vocabulary import Action
from hayek.languages.rules.machine import MAX_TERMS
from hayek.languages.rules.options import SUITS, RuleOptions


class RuleLanguage(DerivedLanguage):
    """Matching is most of the time spent, so a rule is encoded once and run by a machine of its own."""

    fixed_bids = True
    suits = SUITS
    options: RuleOptions
    scope, conditions, width = "rule", ("condition",), 10**9
    encoder: ClassVar[Step]

    @abstractmethod
    def plain_condition(self, condition: Node) -> Node | None:
        """None if it can never match."""

    @abstractmethod
    def shadows(self, earlier: Node, later: Node) -> bool:
        """True only if the condition `earlier` matches whenever `later` does."""

    def lengths(self) -> dict[str, Lengths]:
        options = self.options
        return {
            "rule": Lengths([1], options.max_rules),
            "move": Lengths([1, 2, 2, 2, 2, 3], options.max_moves),
        }

    def vet(self, tree: Node) -> None:
        for rule in tree.children[0].children:
            if sum(own.kind.symbol == "term" for own in rule.children[0].rules()) > MAX_TERMS:
                raise refuse(rule, f"a condition may have {MAX_TERMS} terms at most")

    def format(self, program: bytes) -> str:
        if self.creates(program):
            return super().format(program)
        rules = [line.partition(" -> ") for line in super().format(program).split("\n")]
        width = max(len(condition) for condition, _, _ in rules)
        return "\n".join(f"{condition:{width}} -> {moves}" for condition, _, moves in rules)

    def encoding(self) -> Encoding:
        return Encoding(type(self).encoder, self.options.max_firings, in_place=False)

    def simplify(self, program: bytes) -> bytes:
        if self.creates(program):
            return program
        tree, kept = self.tree(program), list[Node]()
        (rules,) = tree.children
        for rule in rules.children:
            if condition := self.plain_condition(rule.children[0]):
                plain = rule.rebuilt(condition, _trimmed(rule.children[1]))
                kept += [] if any(self._hides(earlier, plain) for earlier in kept) else [plain]
        return tree.rebuilt(rules.rebuilt(*kept or rules.children[:1])).code

    def _hides(self, earlier: Node, later: Node) -> bool:
        """Where the earlier rule's first action is impossible, the later one gets its turn."""
        first, other = (items(rule.children[1])[0] for rule in (earlier, later))
        fixed = first == other and all(term.name == CONSTANT for term in first.children)
        return earlier == later or (fixed and self.shadows(earlier.children[0], later.children[0]))


def items(node: Node) -> tuple[Node, ...]:
    """Of a node that holds one list, or nothing."""
    return node.children[0].children if node.children else ()


def with_items(node: Node, *new: Node) -> Node:
    return node.rebuilt(node.children[0].rebuilt(*new))


def _trimmed(moves: Node) -> Node:
    """Nothing happens after an action that ends the instance."""
    for place, move in enumerate(items(moves)):
        if isinstance(move.rule.word, Action) and move.rule.word.final:
            return with_items(moves, *items(moves)[: place + 1])
    return moves
