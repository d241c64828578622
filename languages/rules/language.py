"""A language of rule lists. A subclass says what a condition is."""

import re
from abc import abstractmethod
from array import array
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from random import Random
from typing import Any

from hayek.core.language import Language
from hayek.core.vocabulary import Type, Vocabulary
from hayek.languages.rules.machine import encode_phrase
from hayek.languages.rules.moves import Mover, Moves, pick, spliced
from hayek.languages.rules.options import SUITS, RuleOptions
from hayek.languages.rules.rule import Phrase, Program, Rule, Term

Donor = Callable[[], Program]

REMEMBERED = 2**14  # rules: most mutants have been seen before
_PLAIN = re.compile(r"(?!([xy][0-9]+|if)$)-?\w+", re.IGNORECASE)
_END = array("i", [0]).tobytes()


class RuleLanguage(Language[Program]):
    fixed_bids = True
    suits = SUITS
    options: RuleOptions

    def __init__(self, vocabulary: Vocabulary, options: Any = None) -> None:
        super().__init__(vocabulary, options)
        self.mover = Mover(vocabulary, self.options.max_moves)
        self._most_firings = array("i", [self.options.max_firings]).tobytes()
        self._tidy = lru_cache(REMEMBERED)(self.tidy)
        self._code = lru_cache(REMEMBERED)(self._encode_rule)

    # What a subclass defines

    @abstractmethod
    def random_rule(self, moves: Moves, rng: Random) -> Rule: ...

    @abstractmethod
    def vary_condition(self, rule: Rule, rng: Random, donor: Donor) -> Rule: ...

    @abstractmethod
    def tidy(self, rule: Rule) -> Rule:
        """A varied rule, made valid and put in its standard form."""

    @abstractmethod
    def simplify_rule(self, rule: Rule) -> Rule | None:
        """None if it can never match."""

    @abstractmethod
    def shadows(self, earlier: Rule, later: Rule) -> bool:
        """True only if `earlier` matches whenever `later` does."""

    @abstractmethod
    def looser(self, rule: Rule) -> Iterator[Rule]:
        """The rule without one part of its condition, for each part."""

    @abstractmethod
    def format_condition(self, rule: Rule) -> str: ...

    @abstractmethod
    def encode_condition(self, rule: Rule) -> tuple[list[int], Mapping[str, int]]:
        """Its code, and where the matcher leaves each variable."""

    def twin(self, rule: Rule, rng: Random) -> Rule | None:
        """Now and then, a mirror image of the rule, for a mutation to add beside it."""
        return None

    # The Language contract

    def format(self, program: Program) -> str:
        conditions = [self.format_condition(rule) for rule in program]
        width = max(map(len, conditions))
        return "\n".join(
            f"{condition:{width}} -> {', '.join(map(self.format_move, rule.moves))}"
            for condition, rule in zip(conditions, program, strict=True)
        )

    def format_move(self, move: Phrase) -> str:
        action = self.vocabulary.words[move.number]
        return " ".join([action.name, *map(self.format_term, action.takes, move.terms, strict=True)])

    def format_term(self, kind: Type, term: Term) -> str:
        """A constant that could be taken for something else gets a quote mark."""
        if isinstance(term, str):
            return term
        name = kind.write(term)
        return name if _PLAIN.fullmatch(name) else f"'{name}"

    def encode(self, program: Program) -> bytes:
        return self._most_firings + b"".join(map(self._code, program)) + _END

    def random(self, rng: Random) -> Program:
        return (self._tidy(self.random_rule(self.mover.random(rng), rng)),)

    def mutate(self, program: Program, rng: Random, donor: Donor) -> Program:
        random, options = rng.random, self.options
        while True:
            choice, place = random(), int(random() * len(program))
            if twin := self.twin(program[place], rng):
                full, place = len(program) >= options.max_rules, int(random() * len(program))
                program = spliced(program, place, place + 1, twin) if full else _inserted(program, twin, rng)
            elif choice < 0.67:
                program = spliced(program, place, place + 1, self._vary(program[place], rng, donor))
            elif choice < 0.87:
                if len(program) >= options.max_rules:
                    continue
                program = _inserted(program, self._new_rule(program, rng, donor), rng)
            elif len(program) == 1:
                continue
            else:
                rest = spliced(program, place, place + 1)
                program = rest if choice < 0.935 else _inserted(rest, program[place], rng)
            if random() >= options.mutate_again:
                return tuple(map(self._tidy, program))

    def crossover(self, program: Program, other: Program, rng: Random) -> Program:
        """The first rules of one, then the last of the other."""
        child = program[: rng.randint(0, len(program))] + other[rng.randrange(len(other)) :]
        return child[: max(self.options.max_rules, len(program))]

    def simplify(self, program: Program) -> Program:
        kept: list[Rule] = []
        for rule in program:
            plain = self.simplify_rule(Rule(rule.condition, self.mover.trimmed(rule.moves)))
            if plain and not any(self._hides(earlier, plain) for earlier in kept):
                kept.append(plain)
        return tuple(kept) or program[:1]

    def parts(self, program: Program) -> Iterator[Program]:
        if len(program) > 1:
            yield from (spliced(program, place, place + 1) for place in range(len(program)))
        for place, rule in enumerate(program):
            places = range(len(rule.moves)) if len(rule.moves) > 1 else ()
            shorter = [Rule(rule.condition, spliced(rule.moves, move, move + 1)) for move in places]
            for lesser in *shorter, *self.looser(rule):
                yield spliced(program, place, place + 1, lesser)

    def _hides(self, earlier: Rule, later: Rule) -> bool:
        """Where the earlier rule's first action is impossible, the later one gets its turn."""
        first = earlier.moves[0]
        fixed = all(isinstance(term, int) for term in first.terms)
        return earlier == later or (fixed and first == later.moves[0] and self.shadows(earlier, later))

    def _vary(self, rule: Rule, rng: Random, donor: Donor) -> Rule:
        if self.mover.inverter and rng.random() < self.options.invert:
            return Rule(
                rule.condition, self.mover.rearranged(rule.moves, rng, lambda: pick(donor(), rng).moves)
            )
        choice = rng.random()
        if choice < 0.8:
            return self.vary_condition(rule, rng, donor)
        return Rule(
            rule.condition, self.mover.vary(rule.moves, rng) if choice < 0.9 else self._moves(rng, donor)
        )

    def _moves(self, rng: Random, donor: Donor) -> Moves:
        """Mostly another agent's, since the living have found out which actions go together."""
        if rng.random() >= self.options.borrow_moves:
            return self.mover.random(rng)
        moves = pick(donor(), rng).moves
        return moves if rng.random() < 0.5 else self.mover.with_new_arguments(moves, rng)

    def _new_rule(self, program: Program, rng: Random, donor: Donor) -> Rule:
        choice = rng.random()
        if choice < 1 / 3:
            return self.random_rule(self._moves(rng, donor), rng)
        if choice < 2 / 3:
            return pick(donor(), rng)
        rule = self._vary(pick(program, rng), rng, donor)
        while rng.random() < self.options.mutate_again:
            rule = self._vary(rule, rng, donor)
        return rule

    def _encode_rule(self, rule: Rule) -> bytes:
        condition, slots = self.encode_condition(rule)
        moves = [word for move in rule.moves for word in encode_phrase(move, slots)]
        return array("i", [2 + len(condition) + len(moves), len(condition), *condition, *moves]).tobytes()


def _inserted(program: Program, rule: Rule, rng: Random) -> Program:
    place = int(rng.random() * (len(program) + 1))
    return spliced(program, place, place, rule)
