"""Rules whose conditions are patterns over the world's text."""

from functools import cached_property

from attrs import frozen

from hayek.core.derived.breeding import Step
from hayek.core.derived.options import edit
from hayek.core.derived.phrases import refuse
from hayek.core.derived.syntax import CONSTANT, Node, Rule
from hayek.core.derived.tables import Lengths
from hayek.core.errors import HayekError
from hayek.core.options import setting
from hayek.grammars import GRAMMARS
from hayek.languages.post import edits, machine
from hayek.languages.post.encoding import encode_condition
from hayek.languages.post.patterns import covers
from hayek.languages.rules.encoding import encoder
from hayek.languages.rules.language import RuleLanguage, items, with_items
from hayek.languages.rules.machine import MAX_TERMS
from hayek.languages.rules.options import RuleOptions


@frozen
class PostOptions(RuleOptions):
    max_terms: int = setting(
        3, "The most terms in an evolved pattern for one group.", low=1, high=16, tune=(1, 5)
    )
    free_group: float = setting(
        0.3, "The chance that a random pattern is a lone `*`.", high=1, tune=(0.1, 0.7)
    )
    literal: float = setting(
        0.03, "The chance that a random term is a particular symbol.", high=1, tune=(0.01, 0.5)
    )
    one_symbol: float = setting(0.36, "The chance that a random variable is for one symbol.", high=1)
    reuse: float = setting(0.3, "The chance that a random variable is one that the rule already has.", high=1)
    mirror: float = edit(0.2, "copies a rule with two groups swapped")
    split: float = edit(0.12, "makes `*` into `* y0 *`")


class Post(RuleLanguage):
    """Post production systems: patterns with string variables, over a world's text."""

    name = "post"
    Options = PostOptions
    options: PostOptions
    # A Post economy finds a general solver early in its life, or hardly ever.
    needs = ("text",)
    grammar = GRAMMARS / "post.lark"
    variables, reuse = {"STRING": "x{}", "SINGLE": "y{}"}, 1
    unnamed = {"STRING": "any_string", "SINGLE": "any_single"}
    focus = {
        "condition": 0.1,
        "rule": 0.7,
        "moves": 2,
        "move": 0.4,
        "argument": 0.7,
        "rule*": 12,
        "move*": 0.5,
    }
    kernel, encoder = staticmethod(machine.run), encoder(encode_condition)

    @cached_property
    def _groups(self) -> int:
        assert self.vocabulary.text
        if self.vocabulary.text.groups > MAX_TERMS:
            raise HayekError(f"the post language takes a text of {MAX_TERMS} groups at most")
        return self.vocabulary.text.groups

    def vet(self, tree: Node) -> None:
        super().vet(tree)
        for rule in items(tree):
            if (found := len(items(rule.children[0]))) != self._groups:
                raise refuse(rule, f"this world's text has {self._groups} groups, not {found}")

    def lengths(self) -> dict[str, Lengths]:
        terms = Lengths(
            [0, 1, 1, 1, 1, 2, 2, 2, 3, 3], min(self.options.max_terms, MAX_TERMS // self._groups)
        )
        return {**super().lengths(), "pattern": Lengths([self._groups], self._groups), "term": terms}

    def weight(self, rule: Rule) -> float:
        options = self.options
        if rule.kind.name != "term":
            return rule.share
        if rule.name == CONSTANT:
            return options.literal
        single = options.one_symbol if rule.name in ("SINGLE", "any_single") else 1 - options.one_symbol
        return (1 - options.literal) * single * (options.reuse if rule.holds_value else 1 - options.reuse)

    def favourites(self) -> dict[Node, float]:
        pattern = self.rule("pattern")
        return {pattern(pattern.slots[0].kind.rules[0](self.rule("any_string")())): self.options.free_group}

    def tidier(self) -> Step:
        return edits.tidy

    def edit_weight(self, name: str) -> float:
        return super().edit_weight(name) * (name != "mirror" or len(self._mirrored) > 1)

    @property
    def _mirrored(self) -> range:
        """The groups whose numbers are also arguments."""
        numbers = {
            value for move in self.vocabulary.moves for value in move.arguments if 0 <= value < self._groups
        }
        return range(min(numbers, default=0), max(numbers, default=0) + 1)

    @property
    def mirror(self) -> Step:
        return edits.mirroring(self._mirrored)

    @property
    def split(self) -> Step:
        return edits.splitting(
            self.syntax.kinds["term"].number, self.rule("STRING").number, self.rule("SINGLE").number
        )

    def simplify(self, program: bytes) -> bytes:
        return program if self.creates(program) else super().simplify(self.breeder.named(program))

    def plain_condition(self, condition: Node) -> Node:
        def merged(pattern: Node) -> Node:
            pairs = zip([None, *items(pattern)], items(pattern), strict=False)
            return with_items(
                pattern, *(term for last, term in pairs if term != last or term.name != "any_string")
            )

        return with_items(condition, *map(merged, items(condition)))

    def shadows(self, earlier: Node, later: Node) -> bool:
        return covers(earlier, later)
