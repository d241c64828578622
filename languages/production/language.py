"""Rules whose conditions are tests on the world's senses."""

from attrs import frozen

from hayek.core.derived.breeding import Step
from hayek.core.derived.lexing import require_whole
from hayek.core.derived.options import edit
from hayek.core.derived.phrases import refuse
from hayek.core.derived.syntax import CONSTANT, MAX_VARIABLES, Node, Rule
from hayek.core.derived.tables import Lengths
from hayek.core.errors import HayekError, unknown
from hayek.core.options import setting
from hayek.grammars import GRAMMARS
from hayek.languages.production import edits, machine
from hayek.languages.production.encoding import encode_condition
from hayek.languages.rules.encoding import encoder
from hayek.languages.rules.language import RuleLanguage, items, with_items
from hayek.languages.rules.machine import MAX_TERMS
from hayek.languages.rules.options import RuleOptions

NAMES = ("?x", "?y", "?z", "?u", "?v", "?w", *(f"?x{number}" for number in range(7, MAX_VARIABLES + 1)))


@frozen
class ProductionOptions(RuleOptions):
    max_tests: int = setting(5, "The most tests in an evolved rule.", low=1, high=MAX_TERMS // 4, tune=(1, 8))
    variable: float = setting(0.6, "The chance that a random term is a variable.", high=1, tune=(0.1, 0.8))
    dont_care: float = setting(0.1, "The chance that a random argument is `*`.", high=1)
    negation: float = setting(0.25, "The chance that a random test is `!=`.", high=1)
    source: float = edit(0.2, "makes a term a variable, and adds a test that gives it its value")


class Productions(RuleLanguage):
    """Holland-style condition -> action rules, with variables, over a world's senses."""

    name = "production"
    Options = ProductionOptions
    options: ProductionOptions
    needs = ("senses",)
    grammar = GRAMMARS / "production.lark"
    variables, unnamed = {"VARIABLE": NAMES}, {"VARIABLE": "anything"}
    focus = {
        "condition": 0.2,
        "rule": 0.7,
        "moves": 2,
        "move": 0.4,
        "relation": 0.5,
        "rule*": 3,
        "move*": 0.2,
    }
    kernel, encoder = staticmethod(machine.run), encoder(encode_condition)

    def vet(self, tree: Node) -> None:
        super().vet(tree)
        for condition, moves in (rule.children for rule in items(tree)):
            telling = [test for test in items(condition) if _says_something(test)]
            bound = {term for test in telling for term in test.values() if term.name == "VARIABLE"}
            for term in condition.values():
                if term.name == CONSTANT:
                    self._vet_term(term, None, bound)
            for move in items(moves):
                for slot, term in zip(move.rule.slots, move.children, strict=True):
                    self._vet_term(term, slot.usual, bound)

    def _vet_term(self, term: Node, usual: range | None, bound: set[Node]) -> None:
        """`usual` is given for an action's argument."""
        try:
            if term.name == CONSTANT:
                require_whole(term.value, usual)
            if term.name == "anything" and usual:
                raise HayekError("an action needs a constant or a variable here, not *")
            if term.name == "VARIABLE" and term not in bound:
                raise HayekError(
                    unknown("variable", self.lexicon.write(term), map(self.lexicon.write, bound))
                )
        except HayekError as error:
            raise refuse(term, str(error)) from None

    def lengths(self) -> dict[str, Lengths]:
        return {**super().lengths(), "test": Lengths([1, 2, 2, 3, 3, 4], self.options.max_tests)}

    def weight(self, rule: Rule) -> float:
        options, named = self.options, 1 - self.options.dont_care
        weights = {
            "equal": 1 - options.negation,
            "unequal": options.negation,
            "always": 0,
            "anything": 1 - named,
        }
        weights |= {"VARIABLE": named * options.variable, CONSTANT: named * (1 - options.variable)}
        return weights.get(rule.name, rule.share)

    def tidier(self) -> Step:
        return edits.tidying(self.rule("always").number)

    @property
    def source(self) -> Step:
        return edits.sourcing(self.syntax.kinds["test"].number)

    def plain_condition(self, condition: Node) -> Node | None:
        """Leaves tests with variables alone: their order decides which values are found first."""
        tests = [test for test in items(condition) if _says_something(test)]
        ground = list(filter(_is_ground, tests))
        if any(_contradict(one, other) for one in ground for other in ground):
            return None
        kept = [test for place, test in enumerate(tests) if not (test in ground and test in tests[:place])]
        return with_items(condition, *kept) if kept else self.rule("always")()

    def shadows(self, earlier: Node, later: Node) -> bool:
        return earlier == later or all(_is_ground(test) and test in items(later) for test in items(earlier))


def _says_something(test: Node) -> bool:
    return test.children[-1].name != "anything"


def _is_ground(test: Node) -> bool:
    return not any(rule.name in ("VARIABLE", "anything") for rule in test.rules())


def _contradict(one: Node, other: Node) -> bool:
    (reading, relation, value), (their_reading, their_relation, their_value) = one.children, other.children
    opposed = (value == their_value) != (their_relation.name == "equal")
    return reading == their_reading and relation.name == "equal" and opposed
