"""Random conditions and their mutations. They know the world only by its vocabulary."""

from itertools import combinations
from random import Random

from attrs import frozen

from hayek.core.options import setting
from hayek.core.vocabulary import TextView, Vocabulary
from hayek.languages.post.patterns import ANY_STRING, ANY_SYMBOL, Condition, is_string, standard
from hayek.languages.rules.moves import pick
from hayek.languages.rules.options import RuleOptions
from hayek.languages.rules.rule import MAX_TERMS, Phrase, Rule, Term

LENGTHS = (0, 1, 1, 1, 1, 2, 2, 2, 3, 3)

Draft = list[list[Term]]


@frozen
class PostOptions(RuleOptions):
    max_terms: int = setting(3, "The most terms in an evolved pattern for one group.", low=1, high=16)
    free_group: float = setting(0.3, "The chance that a random pattern is a lone `*`.", high=1)
    literal: float = setting(0.03, "The chance that a random term is a particular symbol.", high=1)
    one_symbol: float = setting(0.36, "The chance that a random variable is for one symbol.", high=1)
    mirror: float = setting(0.15, "The chance that a mutation copies a rule with two groups swapped.", high=1)
    reuse: float = setting(0.3, "The chance that a random variable is one that the rule already has.", high=1)


class Patterner:
    def __init__(self, vocabulary: Vocabulary, text: TextView, options: PostOptions) -> None:
        arguments = {value for move in vocabulary.moves for value in move.arguments}
        self._pairs = list(combinations(sorted(arguments & set(range(text.groups))), 2))
        self._moves = {Phrase(move.number, move.arguments) for move in vocabulary.moves}
        self._text, self._options = text, options
        self._most = min(options.max_terms, MAX_TERMS // text.groups)
        self._edits = [
            self._replace,
            self._insert,
            self._delete,
            self._free,
            self._redraw,
            self._link,
            self._rename,
            self._split,
        ]

    def random(self, rng: Random) -> Condition:
        draft: Draft = [[] for _ in range(self._text.groups)]
        for pattern in draft:
            self._redraw(draft, pattern, rng)
        return tuple(map(tuple, draft))

    def vary(self, rule: Rule, rng: Random) -> Rule:
        if rng.random() < 1 / (1 + len(self._edits)):
            return self.mirrored(rule, rng)
        draft = list(map(list, rule.condition))
        pick(self._edits, rng)(draft, pick(draft, rng), rng)
        return Rule(tuple(map(tuple, draft)), rule.moves)

    def mirrored(self, rule: Rule, rng: Random) -> Rule:
        """Swaps two groups, and their numbers in the actions: a world may treat two of its parts alike."""
        if not self._pairs:
            return rule
        draft, (one, other) = list(rule.condition), pick(self._pairs, rng)
        draft[one], draft[other] = draft[other], draft[one]
        return Rule(tuple(draft), tuple([self._exchanged(move, one, other) for move in rule.moves]))

    def _exchanged(self, move: Phrase, one: int, other: int) -> Phrase:
        terms = tuple([other if term == one else one if term == other else term for term in move.terms])
        return new if (new := Phrase(move.number, terms)) in self._moves else move

    def _replace(self, draft: Draft, pattern: list[Term], rng: Random) -> None:
        self._put(self._term(draft, rng), pattern, rng, replace=True)

    def _insert(self, draft: Draft, pattern: list[Term], rng: Random) -> None:
        self._put(self._term(draft, rng), pattern, rng, replace=False)

    def _delete(self, draft: Draft, pattern: list[Term], rng: Random) -> None:
        if pattern:
            del pattern[int(rng.random() * len(pattern))]

    def _free(self, draft: Draft, pattern: list[Term], rng: Random) -> None:
        pattern[:] = [ANY_STRING]

    def _redraw(self, draft: Draft, pattern: list[Term], rng: Random) -> None:
        pattern.clear()
        if rng.random() < self._options.free_group:
            pattern.append(ANY_STRING)
            return
        for _ in range(min(pick(LENGTHS, rng), self._most)):
            pattern.append(self._term(draft, rng))

    def _link(self, draft: Draft, pattern: list[Term], rng: Random) -> None:
        """Puts one new variable in two places."""
        variable = _fresh(draft, string=rng.random() >= self._options.one_symbol)
        for target in pattern, pick(draft, rng):
            self._put(variable, target, rng, replace=rng.random() < 0.5)

    def _split(self, draft: Draft, pattern: list[Term], rng: Random) -> None:
        """Makes a `*` contain a term: `* term *`. Two insertions in a row would seldom get there."""
        if ANY_STRING in pattern and len(pattern) + 2 <= self._most:
            term = self._variable(draft, rng, string=rng.random() < 0.25)
            if ANY_STRING in pattern:
                place = pattern.index(ANY_STRING)
                pattern[place:place] = ANY_STRING, term

    def _rename(self, draft: Draft, pattern: list[Term], rng: Random) -> None:
        if pattern:
            new, place = self._term(draft, rng), int(rng.random() * len(pattern))
            old, pattern[place] = pattern[place], new
            if old not in (ANY_STRING, ANY_SYMBOL):
                for other in draft:
                    other[:] = [new if term == old else term for term in other]

    def _put(self, term: Term, pattern: list[Term], rng: Random, replace: bool) -> None:
        if pattern and (replace or len(pattern) >= self._most):
            pattern[int(rng.random() * len(pattern))] = term
        else:
            pattern.insert(int(rng.random() * (len(pattern) + 1)), term)

    def _term(self, draft: Draft, rng: Random) -> Term:
        options, random = self._options, rng.random
        if random() < options.literal:
            return int(random() * len(self._text.alphabet))
        string = random() >= options.one_symbol
        if random() < options.reuse:
            return self._variable(draft, rng, string)
        return ANY_STRING if string else ANY_SYMBOL

    def _variable(self, draft: Draft, rng: Random, string: bool) -> Term:
        """One that the rule already has, named if it was not."""
        initials = "x*" if string else "y?"
        places = [
            (pattern, place)
            for pattern in draft
            for place, term in enumerate(pattern)
            if isinstance(term, str) and term[0] in initials
        ]
        if not places:
            return initials[1]
        pattern, place = pick(places, rng)
        if pattern[place] == initials[1]:
            pattern[place] = _fresh(draft, string)
        return pattern[place]


def tidy(condition: Condition) -> Condition:
    """Also drops a string variable's repeats within one group: they are slow to match, and seldom do."""
    return standard(
        tuple([_without_repeats(pattern) if len(pattern) > 1 else pattern for pattern in condition])
    )


def _without_repeats(pattern: tuple[Term, ...]) -> tuple[Term, ...]:
    return tuple(
        [
            term
            for place, term in enumerate(pattern)
            if term == ANY_STRING or pattern.index(term) == place or not is_string(term)
        ]
    )


def _fresh(draft: Draft, string: bool) -> str:
    terms, number = sum(draft, []), 0  # noqa: RUF017 - for a few short lists, this is the fastest way
    while (name := f"{'x' if string else 'y'}{number}") in terms:
        number += 1
    return name
