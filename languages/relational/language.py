"""Rules whose conditions are facts and goals about a world's objects."""

import struct
from array import array
from collections.abc import Sequence
from functools import cached_property, lru_cache
from random import Random
from typing import Any

from hayek.core.derived.breeding import WORD, Step
from hayek.core.derived.language import CREATORS_BEGIN, REMEMBERED, DerivedLanguage
from hayek.core.derived.phrases import refuse
from hayek.core.derived.syntax import Node, Rule
from hayek.core.derived.tables import Lengths
from hayek.core.kernels.nodes import SPAN, children
from hayek.core.language import Run
from hayek.core.relations import ASPECTS, BANNED, EQUAL, GOAL, OBJECT, RelationalView, relation
from hayek.core.vocabulary import Vocabulary
from hayek.grammars import GRAMMARS
from hayek.languages.relational import spelling, tidying
from hayek.languages.relational.encoding import encode_rule
from hayek.languages.relational.hints import EVERY_SORT, sorts_of, way_of
from hayek.languages.relational.machine import MEASURES, machine
from hayek.languages.relational.options import SUITS, RelationalOptions
from hayek.languages.relational.regression import Regression
from hayek.languages.relational.spelling import (
    number_in,
    parts_of,
    rules_of,
    tests_of,
    with_rules,
    with_tests,
)

GIVEN_BID = {"merit": 0.5}
GOAL_ASPECTS = {GOAL: ("goal", "wanted", "wrong"), BANNED: ("banned", "unwanted")}


class Relational(DerivedLanguage):
    """Rules over objects, facts and goals: a policy for a whole planning domain."""

    name = "relational"
    Options = RelationalOptions
    options: RelationalOptions
    suits = SUITS
    needs = ("relations",)
    grammar = GRAMMARS / "relational.lark"
    variables, reuse, unnamed = {"VARIABLE": "?v{}"}, 0, {"VARIABLE": "anything"}
    scope, conditions = "rule", ("condition",)
    constants = (0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, -0.01, -0.1)
    weights = {"denied": 0.45, "now": 0.25, "goal": 0.12, "wanted": 0.45, "wrong": 0.18}
    focus = {
        **dict.fromkeys(["policy", "head", "action", "parameter", "condition", "claim", "fact"], 0),
        "rule": 0.4,
        "test": 1,
        "term": 0.3,
        "rule*": 4,
        "test*": 2,
        "condition*": 1,
        "bid*": 0,
    }

    def __init__(self, vocabulary: Vocabulary, options: Any = None) -> None:
        super().__init__(vocabulary, options)
        self._ways = [way_of(self.view, schema) for schema in self.view.schemas]
        self._encoded = lru_cache(REMEMBERED)(self._encode_rule)
        self._bid = lru_cache(REMEMBERED)(self._encode_bid)

    @property
    def view(self) -> RelationalView:
        assert self.vocabulary.relations
        return self.vocabulary.relations

    @property
    def kernel(self) -> Run:  # type: ignore[override]
        return machine(self.view.kernels)

    # Text

    def more_grammar(self) -> str:
        return spelling.world_grammar(self.view)

    def parse(self, text: str) -> bytes:
        """A domain may have an action of its own named `create`."""
        first = text.strip().removeprefix("(").replace(")", " ").lower().split(maxsplit=1)[:1]
        if CREATORS_BEGIN.match(text) and any([schema.name] == first for schema in self.view.schemas):
            return self._in_order(self._reader(text, self._vet).code)
        program = super().parse(text)
        return program if self.creates(program) else self._in_order(program)

    def _in_order(self, program: bytes) -> bytes:
        """Variables are numbered in order, and one that stands alone becomes `*`."""
        tree = self.tree(program)
        return with_rules(tree, *map(self._named, rules_of(tree))).code

    def _named(self, rule: Node) -> Node:
        values = [node.value for node in rule.walk() if node.name == "VARIABLE"]
        parameters = len(rule.children[0].children[0].children)
        kept = list(
            dict.fromkeys(
                value for at, value in enumerate(values) if at < parameters or values.count(value) > 1
            )
        )

        def renamed(node: Node) -> Node:
            if node.name == "VARIABLE" and node.value in kept:
                return node.rule(value=kept.index(node.value))
            loose = node.name in ("VARIABLE", "unchosen")
            return self.rule("anything")() if loose else node.rebuilt(*map(renamed, node.children))

        return renamed(rule)

    def vet(self, tree: Node) -> None:
        for head in (rule.children[0] for rule in rules_of(tree)):
            (action,), schema = head.children, number_in(head.children[0].name)
            if len(set(action.children)) < len(action.children):
                raise refuse(
                    action, "give each parameter a name of its own; `if (= ?a ?b)` makes two the same"
                )
            if head.name == "toward" and not self._ways[schema]:
                name = self.view.schemas[schema].name
                raise refuse(head, f"{name} moves nothing along a static relation, so it cannot go `toward`")

    def format(self, program: bytes) -> str:
        if self.creates(program):
            return super().format(program)
        tree = self.tree(program)
        lines = [spelling.write_rule(self.view, parts_of(rule)) for rule in rules_of(tree)]
        return "\n".join([*lines, *map(self._printer, tree.children[0].children[1].children)])

    # Running

    def encode(self, program: bytes) -> bytes:
        """Every birth comes here, so it slices the program itself and builds no nodes."""
        cells, options = memoryview(program).cast("i"), self.options
        rules = (program[WORD * at : WORD * (at + cells[at + SPAN])] for at in children(cells, tidying.RULES))
        lengths, code = zip(*map(self._encoded, dict.fromkeys(rules)), strict=True)
        bid = self._bid(program[WORD * (tidying.RULES + cells[tidying.RULES + SPAN]) :])
        header = struct.pack("=3i", options.revisits, options.cut_back, sum(lengths))
        return b"".join([header, bid, self._changing, *code, bytes(WORD)])

    def _encode_rule(self, code: bytes) -> tuple[int, bytes]:
        parts = parts_of(self.tree(code))
        return 1 + len(parts.tests), encode_rule(self.view, parts, self._ways[parts.schema])

    def _encode_bid(self, code: bytes) -> bytes:
        bids = self.tree(code).children
        weights = dict.fromkeys(MEASURES, 0.0) | ({} if bids else GIVEN_BID)
        for amount in (amount for bid in bids for amount in bid.children[0].children):
            weights[MEASURES[int(amount.children[1].value)]] += amount.children[0].value
        return array("d", weights.values()).tobytes()

    @cached_property
    def _changing(self) -> bytes:
        found = [
            (number, len(own.takes))
            for number, own in enumerate(self.view.predicates)
            if own.takes and not own.static
        ]
        return array("i", [len(found), *(word for entry in found for word in entry)]).tobytes()

    def simplify(self, program: bytes) -> bytes:
        """Drops each rule that repeats an earlier one."""
        if self.creates(program):
            return program
        tree = self.tree(program)
        return with_rules(tree, *dict.fromkeys(rules_of(tree))).code

    def matured(self, program: bytes) -> bytes:
        return self.simplify(program)

    # Growing and varying

    def prepare(self) -> None:
        self._reader  # noqa: B018
        self.breeder.prepare()

    @cached_property
    def _aspects(self) -> list[set[str]]:
        """By predicate, those that can have facts in training."""
        usual = self.view.usual_goals()
        return [
            {
                "now",
                *(
                    name
                    for aspect, names in GOAL_ASPECTS.items()
                    if relation(own, aspect) in usual
                    for name in names
                ),
            }
            for own in range(len(self.view.predicates))
        ]

    def weight(self, rule: Rule) -> float:
        name, options = rule.name, self.options
        if rule.kind.name == "term":
            return name == "unchosen"
        if rule.kind.name == "head":
            return options.toward if name == "toward" else 1 - options.toward
        if name.startswith("fact_"):
            number = number_in(name)
            rare = number == EQUAL or self.view.predicates[number].covers
            return 0 if number == OBJECT else 0.1 if rare else 3 if len(self._aspects[number]) > 1 else 1
        if name in spelling.SETTLING:
            return options.settled * (0.1 if name == "settled" else 0.02)
        if name in GOAL_ASPECTS[BANNED]:
            return 0.2 * any(name in own for own in self._aspects)
        return super().weight(rule)

    def lengths(self) -> dict[str, Lengths]:
        options, bids = self.options, int(self.options.bids == "evolved")
        return {
            "rule": Lengths([1, 2, 2, 3, 3, 4, 5, 7], options.max_rules),
            "test": Lengths([1, 1, 1, 2, 2, 3], options.max_tests),
            "bid": Lengths([bids], bids),
            "amount": Lengths([1, 1, 2], 3),
        }

    def tidier(self) -> Step:
        return tidying.tidy

    def table(self) -> Sequence[int]:
        sorts, term = sorts_of(self.view), self.syntax.kinds["term"]
        heads = [term.rule(name) for name in ("VARIABLE", "anything", "NAMED")] + [
            self.rule("now"),
            self.rule("direct"),
        ]
        table = [*(rule.number if rule else -1 for rule in heads), 0, *[0] * len(self.syntax.rules)]
        table[tidying.CONSTANTS] = len(table)
        table += [len(sorts.constants), *sorts.constants]
        for rule in self.syntax.rules:
            table[tidying.ENTRIES + rule.number], name = len(table), rule.name
            if name.startswith("fact_"):
                own = number_in(name)
                table += [
                    sum(1 << ASPECTS.index(each) for each in self._aspects[own]),
                    *sorts.predicates[own],
                ]
            elif name.startswith("action_"):
                table += [3 if self._ways[number_in(name)] else 1, *sorts.schemas[number_in(name)]]
            else:
                table += [
                    ASPECTS.index(name) if name in ASPECTS else {"direct": 0, "toward": 1}.get(name, -1),
                    EVERY_SORT,
                ]
        return table

    @cached_property
    def _regression(self) -> Regression:
        return Regression(self.view, self._ways)

    def refine(self, policy: Node, rng: Random, donor: Node) -> Node | None:
        rule = rng.choice(policy.children[0].children)
        tests = [
            *tests_of(rule),
            *(self.grow(self.syntax.kinds["test"], rng) for _ in range(rng.choice([1, 1, 2]))),
        ]
        fits = len(tests) <= self.options.max_tests
        return self._with(policy, with_tests(rule, *filter(None, tests)), rng) if fits else None

    def enable(self, policy: Node, rng: Random, donor: Node) -> Node | None:
        rules = policy.children[0].children
        at = rng.randrange(len(rules))
        parts = self._regression.enabler(parts_of(rules[at]), rng)
        if not parts or len(parts.tests) > self.options.max_tests:
            return None
        return self._with(policy, spelling.rule_from(self.syntax, parts), rng, at + 1)

    def reorder(self, policy: Node, rng: Random, donor: Node) -> Node | None:
        rules = policy.children[0]
        if len(rules.children) < 2:
            return None
        at = rng.randrange(len(rules.children))
        return self._with(policy.spliced(0, 1, rules.spliced(at, at + 1)), rules.children[at], rng)

    def borrow(self, policy: Node, rng: Random, donor: Node) -> Node | None:
        if self.creates(donor.code):
            return None
        others = [rule for rule in rules_of(donor) if rule not in policy.children[0].children]
        return self._with(policy, rng.choice(others), rng) if others else None

    def _with(self, policy: Node, rule: Node, rng: Random, first: int = 0) -> Node | None:
        rules = policy.children[0]
        at = rng.randint(first, len(rules.children))
        fits = len(rules.children) < self.options.max_rules
        return policy.spliced(0, 1, rules.spliced(at, at, rule)) if fits else None
