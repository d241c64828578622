"""Rules whose conditions are patterns over the world's text."""

from collections.abc import Iterator, Mapping
from random import Random

from hayek.core.errors import HayekError
from hayek.core.vocabulary import Vocabulary
from hayek.grammars import grammar
from hayek.languages.post import machine
from hayek.languages.post.encoding import encode_condition
from hayek.languages.post.patterns import ANYTHING, covers, standard
from hayek.languages.post.reading import Reader
from hayek.languages.post.variation import Patterner, PostOptions, tidy
from hayek.languages.rules.language import Donor, RuleLanguage
from hayek.languages.rules.moves import Moves, spliced
from hayek.languages.rules.rule import MAX_TERMS, Rule


class Post(RuleLanguage):
    """Post production systems: patterns with string variables, over a world's text."""

    name = "post"
    Options = PostOptions
    options: PostOptions
    # A Post economy finds a general solver early in its life, or hardly ever.
    suits = {**RuleLanguage.suits, "lifespan": 2.5e9}
    needs = ("text",)
    grammar = grammar("post")
    kernel = staticmethod(machine.run)

    def __init__(self, vocabulary: Vocabulary, options: PostOptions | None = None) -> None:
        super().__init__(vocabulary, options)
        assert vocabulary.text
        self._text = vocabulary.text
        if self._text.groups > MAX_TERMS:
            raise HayekError(f"the post language takes a text of {MAX_TERMS} groups at most")
        self._patterner = Patterner(vocabulary, self._text, self.options)

    def transformer(self) -> Reader:
        return Reader(self.vocabulary, self._text)

    def random_rule(self, moves: Moves, rng: Random) -> Rule:
        return Rule(self._patterner.random(rng), moves)

    def vary_condition(self, rule: Rule, rng: Random, donor: Donor) -> Rule:
        varied = self._patterner.vary(rule, rng)
        return varied if sum(map(len, varied.condition)) <= MAX_TERMS else rule

    def twin(self, rule: Rule, rng: Random) -> Rule | None:
        return self._patterner.mirrored(rule, rng) if rng.random() < self.options.mirror else None

    def tidy(self, rule: Rule) -> Rule:
        return Rule(tidy(rule.condition), rule.moves)

    def simplify_rule(self, rule: Rule) -> Rule:
        return Rule(standard(rule.condition), rule.moves)

    def shadows(self, earlier: Rule, later: Rule) -> bool:
        return covers(earlier.condition, later.condition)

    def looser(self, rule: Rule) -> Iterator[Rule]:
        for group, pattern in enumerate(rule.condition):
            if pattern and pattern != ANYTHING:
                yield Rule(standard(spliced(rule.condition, group, group + 1, ANYTHING)), rule.moves)

    def format_condition(self, rule: Rule) -> str:
        patterns = ([self.format_term(self._text.symbols, term) for term in own] for own in rule.condition)
        return " ".join(f"({' '.join(pattern)})" for pattern in patterns)

    def encode_condition(self, rule: Rule) -> tuple[list[int], Mapping[str, int]]:
        return encode_condition(rule.condition), {}
