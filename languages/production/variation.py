"""Random rules, and mutations that specialise, generalise and cross them."""

from collections import Counter
from collections.abc import Callable
from random import Random

from attrs import frozen

from hayek.core.options import setting
from hayek.core.vocabulary import Sense, Type, Vocabulary
from hayek.languages.production.conditions import ANYTHING, NAMES, Signatures, Test, family, renamed, terms_of
from hayek.languages.rules.moves import Moves, pick, spliced
from hayek.languages.rules.options import RuleOptions
from hayek.languages.rules.rule import MAX_TERMS, Phrase, Program, Rule, Term

TESTS_AT_BIRTH = (1, 1, 2, 2, 3)


@frozen
class ProductionOptions(RuleOptions):
    max_tests: int = setting(5, "The most tests in an evolved rule.", low=1, high=MAX_TERMS // 4)
    variable: float = setting(0.6, "The chance that a random term is a variable.", high=1)
    dont_care: float = setting(0.1, "The chance that a random argument is `*`.", high=1)
    negation: float = setting(0.25, "The chance that a random test is `!=`.", high=1)
    crossover: float = setting(0.15, "The chance that a condition is crossed with another agent's.", high=1)


class Tester:
    def __init__(self, vocabulary: Vocabulary, signatures: Signatures, options: ProductionOptions) -> None:
        self._signatures, self._options = signatures, options
        self._senses = [number for number, word in enumerate(vocabulary.words) if isinstance(word, Sense)]
        #: By family, the senses that give it.
        self._sources: dict[str, list[int]] = {}
        for number in self._senses:
            self._sources.setdefault(family(signatures[number][-1]), []).append(number)
        self._edits = [self._add, self._add, self._drop, self._redraw, self._redraw, self._redraw]
        self._edits += [self._negate, self._abstract, self._fix]

    def random(self, moves: Moves, rng: Random) -> Rule:
        rule = Rule((), moves)
        for _ in range(pick(TESTS_AT_BIRTH, rng)):
            rule = self._add(rule, rng)
        return rule

    def vary(self, rule: Rule, rng: Random, donor: Callable[[], Program]) -> Rule:
        if rng.random() < self._options.crossover:
            varied = self._cross(rule, pick(donor(), rng), rng)
        else:
            varied = (pick(self._edits, rng) if rule.condition else self._add)(rule, rng)
        longest = max(self._options.max_tests, len(rule.condition))
        fits = len(varied.condition) <= longest and sum(len(t.terms) for t in varied.condition) <= MAX_TERMS
        return varied if fits else rule

    def tidy(self, rule: Rule) -> Rule:
        """Drops tests that say nothing, mends moves that lost a variable, and names the rest in order."""
        tests = dict.fromkeys(rule.condition)
        while True:
            uses = Counter(terms_of(Rule(tuple(tests), rule.moves)))
            idle = [t for t in tests if t.terms[-1] == ANYTHING or (uses[t.terms[-1]] == 1 and _is_open(t))]
            if not idle:
                break
            del tests[idle[0]]
        variables = self._signatures.variables(tuple(tests))
        fresh = iter(NAMES)
        names: dict[Term, Term] = {name: next(fresh) if uses[name] > 1 else ANYTHING for name in variables}
        moves = tuple([self._mended(move, variables) for move in rule.moves])
        return renamed(Rule(tuple(tests), moves), names)

    def _mended(self, move: Phrase, variables: dict[str, Type]) -> Phrase:
        terms = [
            term
            if term in kind.values or (term in variables and family(variables[str(term)]) == family(kind))
            else kind.values[0]
            for term, kind in zip(move.terms, self._signatures[move.number], strict=True)
        ]
        return Phrase(move.number, tuple(terms))

    # Specialising

    def _add(self, rule: Rule, rng: Random) -> Rule:
        number, tests = pick(self._senses, rng), list(rule.condition)
        *takes, gives = self._signatures[number]
        terms = [self._argument(kind, tests, rng) for kind in takes] + [self._term(gives, tests, rng)]
        tests.append(Test(number, tuple(terms), rng.random() >= self._options.negation))
        return Rule(tuple(tests), rule.moves) if len(tests) <= self._options.max_tests else rule

    def _fix(self, rule: Rule, rng: Random) -> Rule:
        """Turns a variable into a constant throughout."""
        variables = list(self._signatures.variables(rule.condition).items())
        return renamed(
            rule, {name: pick(kind.values, rng) for name, kind in rng.sample(variables, bool(variables))}
        )

    # Generalising

    def _drop(self, rule: Rule, rng: Random) -> Rule:
        place = int(rng.random() * len(rule.condition))
        return Rule(spliced(rule.condition, place, place + 1), rule.moves)

    def _abstract(self, rule: Rule, rng: Random) -> Rule:
        """Turns a constant into one variable, in the test where it is drawn and in half its other places."""
        chosen = pick(rule.condition, rng)
        old, kind = pick(list(zip(chosen.terms, self._signatures[chosen.number], strict=True)), rng)
        if isinstance(old, str):
            return rule
        new = _fresh(list(rule.condition))

        def opened(part: Test | Phrase) -> tuple[Term, ...]:
            return tuple(
                new
                if term == old and family(own) == family(kind) and (part is chosen or rng.random() < 0.5)
                else term
                for term, own in zip(part.terms, self._signatures[part.number], strict=True)
            )

        tests = tuple(test._replace(terms=opened(test)) for test in rule.condition)
        return Rule(tests, tuple(move._replace(terms=opened(move)) for move in rule.moves))

    # Neither

    def _redraw(self, rule: Rule, rng: Random) -> Rule:
        tests, place = list(rule.condition), int(rng.random() * len(rule.condition))
        number, terms, equal = tests[place]
        slot = int(rng.random() * len(terms))
        draw = self._term if slot == len(terms) - 1 else self._argument
        term = draw(self._signatures[number][slot], tests, rng)
        tests[place] = Test(number, spliced(terms, slot, slot + 1, term), equal)
        return Rule(tuple(tests), rule.moves)

    def _negate(self, rule: Rule, rng: Random) -> Rule:
        place = int(rng.random() * len(rule.condition))
        number, terms, equal = rule.condition[place]
        return Rule(spliced(rule.condition, place, place + 1, Test(number, terms, not equal)), rule.moves)

    def _cross(self, rule: Rule, other: Rule, rng: Random) -> Rule:
        """Each test of either parent is inherited by chance. Variables of one name and family merge."""
        own, theirs = (self._signatures.variables(parent.condition) for parent in (rule, other))
        clashes = [name for name in theirs if name in own and family(own[name]) != family(theirs[name])]
        spare = (name for name in NAMES if name not in own and name not in theirs)
        other = renamed(other, dict(zip(clashes, spare, strict=False)))
        tests = [test for test in rule.condition if rng.random() < 0.75]
        return Rule((*tests, *(test for test in other.condition if rng.random() < 0.75)), rule.moves)

    def _argument(self, kind: Type, tests: list[Test], rng: Random) -> Term:
        return ANYTHING if rng.random() < self._options.dont_care else self._term(kind, tests, rng)

    def _term(self, kind: Type, tests: list[Test], rng: Random) -> Term:
        """A constant, a variable that `tests` have, or a new one, for which a test that gives it is added."""
        wanted = family(kind)
        if rng.random() < self._options.variable:
            known = [
                name
                for name, own in self._signatures.variables(tuple(tests)).items()
                if family(own) == wanted
            ]
            if known and rng.random() < 0.7:
                return pick(known, rng)
            if wanted in self._sources and len(tests) < self._options.max_tests:
                name, number, place = _fresh(tests), pick(self._sources[wanted], rng), len(tests)
                takes = self._signatures[number][:-1]
                tests.append(Test(number, (*[ANYTHING] * len(takes), name)))  # holds the name meanwhile
                tests[place] = Test(number, (*[self._argument(own, tests, rng) for own in takes], name))
                return name
        return pick(kind.values, rng)


def _is_open(test: Test) -> bool:
    return isinstance(test.terms[-1], str)


def _fresh(tests: list[Test]) -> str:
    taken = {term for test in tests for term in test.terms}
    return next(name for name in NAMES if name not in taken)
