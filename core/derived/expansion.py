"""Fills a grammar in with one world's words and types."""

import re
from collections.abc import Iterator, Sequence
from itertools import cycle, product
from math import prod
from typing import Any

from hayek.core.derived.source import Alternative, Item, Source
from hayek.core.derived.syntax import (
    BLANK,
    CHILD,
    CONSTANT,
    CREATOR,
    LIST,
    MOVE,
    OWN,
    READING,
    START,
    Kind,
    Repeat,
    Rule,
    Slot,
    Syntax,
)
from hayek.core.errors import unknown
from hayek.core.vocabulary import BOOL, Action, Choice, Number, Sense, Type, Vocabulary

NUMBER, TYPE, SYMBOL = "number", "type", "SYMBOL"
Word = Action | Sense


def type_name(kind: Type) -> str:
    return kind.name if isinstance(kind, Choice) else NUMBER


def spelled(name: str) -> str:
    """A type's name as a grammar can write it."""
    return re.sub(r"\W", "_", name.lower())


def expand(source: Source, vocabulary: Vocabulary) -> Syntax:
    return _Expansion(source, vocabulary).syntax


class _Expansion:
    def __init__(self, source: Source, vocabulary: Vocabulary) -> None:
        self._source, self._vocabulary = source, vocabulary
        self._types: dict[str, Type] = {NUMBER: Number(), BOOL.name: BOOL}
        for word in vocabulary.words:
            for kind in *word.takes, _gives(word):
                self._types.setdefault(type_name(kind), kind)
        self._kinds: dict[str, Kind] = {}
        self._variables: dict[str, str] = {}
        if START not in source.rules:
            raise source.mistake(None, "the grammar needs a rule named `start`")
        start = self._defined(START, "", None)
        self._add_creators(start)
        rules = [rule for kind in self._kinds.values() for rule in kind.rules]
        rules.sort(key=lambda rule: not rule.holds_value)
        self.syntax = Syntax(
            vocabulary, self._kinds, rules, self._variables, source.ignored, CREATOR in source.rules
        )
        for number, rule in enumerate(rules):
            rule.number, rule.syntax = number, self.syntax
        _hide_behind_words(rules)

    def _kind(self, name: str, symbol: str, label: str, place: Any = None) -> tuple[Kind, bool]:
        """Also whether it is new, and so has yet to get its rules."""
        new = name not in self._kinds
        return self._kinds.setdefault(name, Kind(name, symbol, label, len(self._kinds), place=place)), new

    def _defined(self, name: str, of_type: str, place: Any) -> Kind:
        if name not in self._source.rules:
            known = [*self._source.rules, *self._source.terminals, MOVE, READING, "TEST", CONSTANT, SYMBOL]
            raise self._source.mistake(place, unknown("rule or terminal", name, known))
        alternatives = self._source.rules[name]
        if any(alternative.parameter for alternative in alternatives) != bool(of_type):
            advice = f"{name} takes no type" if of_type else f"say which type this is, as in {name}{{number}}"
            raise self._source.mistake(place, advice)
        full = f"{name}{{{of_type}}}" if of_type else name
        kind, new = self._kind(full, name, of_type or name.strip("_"), alternatives[0].owner)
        for alternative in alternatives if new else ():
            if alternative.parameter == spelled(of_type) or (
                alternative.parameter == TYPE and of_type in self._types
            ):
                self._add_alternative(kind, alternative, of_type)
        return kind

    def _add_alternative(self, kind: Kind, alternative: Alternative, own_type: str) -> None:
        """One that says `type`, in a rule that does not, stands for one for each type, or for each sense."""
        inner = [each for item in alternative.items for each in item.inner()]
        cases: list[tuple[str, Sense | None]] = [(own_type, None)]
        if alternative.parameter != TYPE and any(_says_type(item) for item in inner):
            cases = [(name, None) for name in self._types]
            if any(item.name == READING for item in inner):
                cases = [(type_name(sense.gives), sense) for sense in self._vocabulary.senses]
        kind.wanting |= not cases
        for bound, sense in cases:
            for rule in self._rules(kind, alternative, _Scope(own_type, bound, sense)):
                rule.share /= len(cases)
                _add_rule(kind, rule)

    def _rules(self, kind: Kind, alternative: Alternative, scope: _Scope) -> Iterator[Rule]:
        items, alias = _separated(alternative.items), alternative.alias
        place = alias or next((item.place for item, _ in items), alternative.owner)
        pieces = [self._spellings(item, scope) if item.only_text else [(CHILD,)] for item, _ in items]
        spellings = [sum(parts, ()) for parts in product(*pieces)]
        held = [(item, separator) for item, separator in items if not item.only_text]
        if len(held) == 1 and not alias and held[0][0] == held[0][0].once:
            ready = self._ready(kind, held[0][0], scope)
            # What comes ready needs no meaning, so it stands in this alternative's place.
            for rule in ready or ():
                (own,) = rule.spellings
                rule.spellings = [_put(spelling, own) for spelling in spellings]
                rule.place = place
                yield rule
            if ready is not None:
                kind.wanting |= not ready
                return
        slots = tuple(self._slot(item, separator, scope) for item, separator in held)
        yield Rule(str(alias or kind.symbol), kind, slots, spellings, place, aliased=bool(alias))

    def _spellings(self, item: Item, scope: _Scope) -> list[tuple[str, ...]]:
        """Strings that are optional, or one of several, are printed one way and read in every way."""
        found: list[tuple[str, ...]] = [(str(item.text).replace("{type}", scope.bound),)] if item.text else []
        for choice in item.choices:
            pieces = (self._spellings(each, scope) for each in choice.items)
            found += [sum(parts, ()) for parts in product(*pieces)]
        return [spelling * max(1, item.fewest) for spelling in found] + [()] * (item.fewest == 0)

    def _slot(self, item: Item, separator: tuple[str, ...], scope: _Scope) -> Slot:
        if item != item.once:
            slot, repeat = self._slot(item.once, (), scope), Repeat(item.fewest, item.most, separator)
            symbol = f"{slot.kind.symbol} {item.fewest > 0} {item.most > 1} {separator}"
            kind, new = self._kind(f"{slot.kind.name} {tuple(repeat)}", symbol, f"list of {slot.kind.label}")
            kind.rules += [Rule(LIST, kind, (slot,), [(CHILD,)], item.place, repeat=repeat)] * new
            return Slot(kind)
        if item.pattern:
            raise self._source.mistake(item.place, _NO_PATTERNS)
        of_type = next((scope.bound if name == TYPE else name for name in item.arguments), "")
        usual = scope.sense.gives.values if scope.sense and TYPE in item.arguments else None
        if item.name and not item.name.isupper():
            return Slot(self._defined(item.name, of_type, item.place), usual)
        symbol = f"{item.name}{item.arguments}" if item.name else f"bracket {item.place.start_pos}"
        label = (item.name or "part").lower()
        kind, new = self._kind(f"{symbol} {scope.key(item)}", symbol, label)
        if new and item.name:
            kind.rules += self._ready(kind, item, scope) or []
            kind.wanting = not kind.rules
        for choice in item.choices if new else ():
            for rule in self._rules(kind, choice, scope):
                rule.name = rule.name if rule.name != symbol else LIST
                _add_rule(kind, rule)
        return Slot(kind, usual)

    def _ready(self, kind: Kind, item: Item, scope: _Scope) -> list[Rule] | None:
        """The rules that a terminal stands for; None if it is no terminal."""
        vocabulary, name = self._vocabulary, item.name
        if not name or not name.isupper():
            return None
        if name in self._source.terminals:
            return [self._terminal(kind, name)]
        if name == CONSTANT:
            of_type = next((scope.bound if each == TYPE else each for each in item.arguments), scope.own)
            values = self._types.get(of_type or NUMBER)
            real = not isinstance(values, Choice)
            return [Rule(CONSTANT, kind, (), [(OWN,)], values=None if real else values)] if values else []
        if name == SYMBOL:
            text = vocabulary.text
            return [Rule(CONSTANT, kind, (), [(OWN,)], values=text.symbols)] if text else []
        if name not in (MOVE, READING):
            self._defined(name, "", item.place)  # which names the mistake
        words: Sequence[Word] = [word for word in vocabulary.words if scope.admits(name, word)]
        # Every move is as likely as any other, and so is every sense.
        counts = [prod(len(each.values) for each in word.takes) if name == MOVE else 1 for word in words]
        return [
            Rule(
                name,
                kind,
                tuple(self._arguments(word, item)),
                [(word.name, *[CHILD] * len(word.takes))],
                share=count / sum(counts),
                word=word,
            )
            for word, count in zip(words, counts, strict=True)
        ]

    def _arguments(self, word: Word, item: Item) -> Iterator[Slot]:
        """Constants, unless the grammar names the rules that compute them, as in MOVE{value}."""
        for takes, name in zip(word.takes, cycle(item.arguments or [""])):
            if name:
                typed = any(each.parameter for each in self._source.rules.get(name, ()))
                yield Slot(self._defined(name, type_name(takes) * typed, item.place), takes.values)
                continue
            strict = isinstance(word, Action)
            kind, new = self._kind(f"argument {takes} {strict}", "argument", type_name(takes))
            kind.rules += [Rule(CONSTANT, kind, (), [(OWN,)], values=takes, strict=strict)] * new
            yield Slot(kind, takes.values)

    def _terminal(self, kind: Kind, name: str) -> Rule:
        """Some strings to choose from, or the pattern of a variable."""
        definition = self._source.terminals[name]
        leaves = [item for item in definition.inner() if not item.choices]
        if all(len(choice.items) == 1 for choice in definition.choices) and all(i == i.once for i in leaves):
            if all(item.text for item in leaves):
                values = Choice(name, [item.text for item in leaves])
                return Rule(name, kind, (), [(OWN,)], definition.place, values=values)
            if len(leaves) == 1 and leaves[0].pattern:
                self._variables[name] = leaves[0].pattern
                return Rule(name, kind, (), [(OWN,)], definition.place)
        raise self._source.mistake(definition.place, _NO_PATTERNS)

    def _add_creators(self, start: Kind) -> None:
        named = [kind for kind in self._kinds.values() if kind.place and kind is not start]
        if CREATOR in self._source.rules:
            self._defined(CREATOR, "", None)
        else:
            kind = self._kind(CREATOR, CREATOR, CREATOR)[0]
            for child in start, kind:
                kind.rules += [Rule("create", kind, (Slot(child),), [("(", "create", CHILD, ")")])]
            for each in named:
                spelling = "(", f"modify:{each.label}", CHILD, "=>", CHILD, ")"
                kind.rules += [
                    Rule("modify", kind, (Slot(each), Slot(each)), [spelling], share=1 / len(named))
                ]
        for kind in named:
            kind.rules.append(Rule(BLANK, kind, (), [(OWN,)], share=0))


_NO_PATTERNS = (
    'programs cannot be generated from this. Write CONSTANT for a number, a terminal such as NAME: "a" | "b" '
    "for a choice, or for a variable a terminal that is one regular expression"
)


class _Scope:
    """The type of the rule being filled in, what `type` stands for, and the sense that gives it, if any."""

    def __init__(self, own: str, bound: str, sense: Sense | None) -> None:
        self.own, self.bound, self.sense = own, bound, sense

    def key(self, item: Item) -> tuple[str, ...]:
        """All that decides what the item stands for here."""
        if item.name and item.name not in (MOVE, READING, CONSTANT):
            return ()
        return self.own, self.bound, self.sense.name if self.sense else ""

    def admits(self, name: str, word: Word) -> bool:
        if name == READING:
            fits = word is self.sense if self.sense else self.own in ("", type_name(_gives(word)))
            return isinstance(word, Sense) and fits
        return isinstance(word, Action) and (word.tells or self.own != BOOL.name)


def _gives(word: Word) -> Type:
    return word.gives if isinstance(word, Sense) else BOOL


def _says_type(item: Item) -> bool:
    return TYPE in item.arguments or "{type}" in (item.text or "")


def _put(spelling: tuple[str, ...], inner: tuple[str, ...]) -> tuple[str, ...]:
    at = spelling.index(CHILD)
    return (*spelling[:at], *inner, *spelling[at + 1 :])


def _separated(items: Sequence[Item]) -> list[tuple[Item, tuple[str, ...]]]:
    """Takes `x ("," x)*` for one list with a separator, and `[x ("," x)*]` for one that may be empty."""
    found: list[tuple[Item, tuple[str, ...]]] = []
    for item in items:
        inside = item.choices[0].items if len(item.choices) == 1 else ()
        *gaps, last = inside or [item]
        before = found[-1][0] if found else None
        alike = before and before.name and last._replace(place=before.place) == before == before.once
        if before and alike and gaps and item.most > 1 and all(gap.text for gap in gaps):
            longer = before._replace(fewest=item.fewest + 1, most=item.most + 1)
            found[-1] = longer, tuple(str(gap.text) for gap in gaps)
        elif item.most == 1 and len(inner := _separated(inside)) == 1 and inner[0][1]:
            found.append((inner[0][0]._replace(fewest=inner[0][0].fewest * item.fewest), inner[0][1]))
        else:
            found.append((item, ()))
    return found


def _add_rule(kind: Kind, rule: Rule) -> None:
    """An alternative with the name and the children of an earlier one is another way to write that one."""
    for earlier in kind.rules:
        named = rule.aliased or rule.word
        if named and (earlier.name, earlier.word, earlier.slots) == (rule.name, rule.word, rule.slots):
            earlier.spellings += rule.spellings
            return
    kind.rules.append(rule)


def _hide_behind_words(rules: list[Rule]) -> None:
    """A world's word hides an alternative that begins with the same word, so that any world can be used."""
    words = {(rule.kind.symbol, rule.word.name.lower()) for rule in rules if rule.word}
    for rule in rules:
        first = rule.slots[0].kind.rules if rule.spellings[0][:1] == (CHILD,) else ()
        words |= {(rule.kind.symbol, inner.word.name.lower()) for inner in first if inner.word}
    for rule in rules:
        rule.visible = bool(rule.word) or (rule.kind.symbol, rule.keyword.lower()) not in words
