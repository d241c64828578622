"""Rules whose conditions are tests on the world's senses."""

from collections.abc import Iterator, Mapping
from random import Random

from hayek.core.vocabulary import Vocabulary
from hayek.grammars import grammar
from hayek.languages.production import machine
from hayek.languages.production.conditions import ANYTHING, Signatures, Test
from hayek.languages.production.encoding import encode_condition
from hayek.languages.production.reading import Reader
from hayek.languages.production.variation import ProductionOptions, Tester
from hayek.languages.rules.language import Donor, RuleLanguage
from hayek.languages.rules.moves import Moves, spliced
from hayek.languages.rules.rule import Rule


class Productions(RuleLanguage):
    """Holland-style condition -> action rules, with variables, over a world's senses."""

    name = "production"
    Options = ProductionOptions
    options: ProductionOptions
    needs = ("senses",)
    grammar = grammar("production")
    kernel = staticmethod(machine.run)

    def __init__(self, vocabulary: Vocabulary, options: ProductionOptions | None = None) -> None:
        super().__init__(vocabulary, options)
        self._signatures = Signatures(vocabulary)
        self._tester = Tester(vocabulary, self._signatures, self.options)

    def transformer(self) -> Reader:
        return Reader(self.vocabulary, self._signatures)

    def random_rule(self, moves: Moves, rng: Random) -> Rule:
        return self._tester.random(moves, rng)

    def vary_condition(self, rule: Rule, rng: Random, donor: Donor) -> Rule:
        return self._tester.vary(rule, rng, donor)

    def tidy(self, rule: Rule) -> Rule:
        return self._tester.tidy(rule)

    def simplify_rule(self, rule: Rule) -> Rule | None:
        """Leaves tests with variables alone: their order decides which values are found first."""
        settled = [test for test in rule.condition if _is_ground(test)]
        if any(_contradict(one, other) for one in settled for other in settled):
            return None
        tests = [
            test
            for place, test in enumerate(rule.condition)
            if test.terms[-1] != ANYTHING and not (test in settled and test in rule.condition[:place])
        ]
        return Rule(tuple(tests), rule.moves)

    def shadows(self, earlier: Rule, later: Rule) -> bool:
        implied = all(_is_ground(test) and test in later.condition for test in earlier.condition)
        return implied or earlier.condition == later.condition

    def looser(self, rule: Rule) -> Iterator[Rule]:
        for place in range(len(rule.condition)):
            yield self.tidy(Rule(spliced(rule.condition, place, place + 1), rule.moves))

    def format_condition(self, rule: Rule) -> str:
        return f"if {', '.join(map(self._format_test, rule.condition)) or ANYTHING}"

    def encode_condition(self, rule: Rule) -> tuple[list[int], Mapping[str, int]]:
        return encode_condition(rule.condition, self._signatures)

    def _format_test(self, test: Test) -> str:
        *arguments, value = map(self.format_term, self._signatures[test.number], test.terms, strict=True)
        return " ".join(
            [self.vocabulary.words[test.number].name, *arguments, "=" if test.equal else "!=", value]
        )


def _is_ground(test: Test) -> bool:
    return all(isinstance(term, int) for term in test.terms)


def _contradict(one: Test, other: Test) -> bool:
    same_reading = (one.number, one.terms[:-1]) == (other.number, other.terms[:-1])
    return same_reading and one.equal and (one.terms[-1] == other.terms[-1]) != other.equal
