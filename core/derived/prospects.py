"""What may follow the start of a program, with its types taken into account.

The LALR tables know one symbol for all of a rule's types, so they would offer `+` where an action belongs.
This follows the same tokens through the typed rules, by Earley's method.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from attrs import define

from hayek.core.derived.heights import heights
from hayek.core.derived.lexing import Lexicon, Token
from hayek.core.derived.syntax import BLANK, CHILD, CONSTANT, OWN, Kind, Rule, Slot
from hayek.core.errors import HayekError
from hayek.core.recognising import Ahead
from hayek.core.vocabulary import Choice

MOST_NUMBERS = 20  # of a range, offered one by one
FRESH_VARIABLES = 2


@define(eq=False)
class _Dot:
    """A place in one spelling of a rule, and what stands there: a part, a token, or nothing at its end."""

    head: Hashable
    rule: Rule
    next: _Dot | None = None
    part: Hashable = None
    usual: range | None = None
    terminals: frozenset[str] = frozenset()
    own: bool = False


class _Index(NamedTuple):
    by_terminal: dict[str, list[_Dot]]
    by_part: dict[Hashable, list[_Dot]]


class _Column(NamedTuple):
    """Between two tokens: the rules under way, each with where it began; and those that may begin."""

    going: list[tuple[_Dot, int]]
    beginning: _Index


class Prospects:
    def __init__(self, rules: Iterable[Rule], root: Kind, lexicon: Lexicon) -> None:
        self._lexicon, self._starts = lexicon, defaultdict[Hashable, list[_Dot]](list)
        usable = list(rules)
        ending = heights(usable)
        for rule in usable:
            if rule.repeat or all(slot.kind in ending for slot in rule.slots):
                self._add_rule(rule)
        self._goal = _Dot(None, root.rules[0], _Dot(None, root.rules[0]), root)
        self._empty = self._find_empty()
        self._beginning = cache(self._index)

    def _add_rule(self, rule: Rule) -> None:
        if repeat := rule.repeat:
            items = (rule.kind, "items")
            self._add(rule.kind, rule, [items])
            self._add(items, rule, [rule.slots[0]])
            if repeat.fewest == 0:
                self._add(rule.kind, rule, [])
            if repeat.most > 1:
                self._add(items, rule, [items, *repeat.separator, rule.slots[0]])
            return
        for spelling in rule.spellings:
            slots = iter(rule.slots)
            self._add(rule.kind, rule, [next(slots) if text == CHILD else text for text in spelling])

    def _add(self, head: Hashable, rule: Rule, pieces: list[Hashable]) -> None:
        dot, lexicon = _Dot(head, rule), self._lexicon
        for piece in reversed(pieces):
            if isinstance(piece, Slot):
                dot = _Dot(head, rule, dot, piece.kind, piece.usual)
            elif not isinstance(piece, str):
                dot = _Dot(head, rule, dot, piece)
            elif not lexicon.printed_only(piece):
                names = lexicon.of_value(rule) if piece == OWN else [lexicon.of_string(piece)]
                dot = _Dot(head, rule, dot, terminals=frozenset(names), own=piece == OWN)
        self._starts[head].append(dot)

    def _find_empty(self) -> set[Hashable]:
        empty, known = set[Hashable](), -1
        while len(empty) > known:
            known = len(empty)
            for head, dots in self._starts.items():
                if any(each.next is None for dot in dots for each in _onward(dot, empty)):
                    empty.add(head)
        return empty

    def _index(self, parts: frozenset[Hashable]) -> _Index:
        index, heads = _Index(defaultdict(list), defaultdict(list)), list(parts)
        for head in heads:
            for dot in (each for start in self._starts.get(head, ()) for each in _onward(start, self._empty)):
                for name in dot.terminals:
                    index.by_terminal[name].append(dot)
                if dot.part:
                    index.by_part[dot.part].append(dot)
                    heads += [dot.part] * (dot.part not in heads)
        return index

    def after(self, tokens: list[Token]) -> Ahead:
        columns = [self._column([(self._goal, 0)], [])]
        for place, token in enumerate(tokens):
            going, beginning = columns[-1]
            found = [(dot, origin) for dot, origin in going if token.type in dot.terminals]
            found += [(dot, place) for dot in beginning.by_terminal.get(token.type, ())]
            found = [item for item in found if self._fits(item[0], token)] or found
            if not found:
                return Ahead()
            columns.append(self._column([(dot.next, origin) for dot, origin in found if dot.next], columns))
        return self._ahead(columns[-1], tokens)

    def _fits(self, dot: _Dot, token: Token) -> bool:
        try:
            return (
                not dot.own
                or dot.rule.name != CONSTANT
                or self._lexicon.read(dot.rule, token.text) is not None
            )
        except HayekError:
            return False

    def _column(self, waiting: list[tuple[_Dot, int]], earlier: list[_Column]) -> _Column:
        going: dict[tuple[_Dot, int], None] = {}
        while waiting:
            dot, origin = item = waiting.pop()
            if item in going:
                continue
            going[item] = None
            if dot.next and dot.part in self._empty:
                waiting.append((dot.next, origin))
            elif not dot.next and dot.head:
                before, beginning = earlier[origin]
                waiting += [
                    (each.next, start) for each, start in before if each.part == dot.head and each.next
                ]
                waiting += [(each.next, origin) for each in beginning.by_part.get(dot.head, ()) if each.next]
        return _Column(list(going), self._beginning(frozenset(dot.part for dot, _ in going if dot.part)))

    def _ahead(self, column: _Column, tokens: list[Token]) -> Ahead:
        ahead, lexicon, going = Ahead(), self._lexicon, [dot for dot, _ in column.going]
        ranges = {dot.usual for dot in going if dot.usual}
        if self._goal.next in going:
            ahead.classes.add("nothing more")
        for dot in going + [dot for dots in column.beginning.by_terminal.values() for dot in dots]:
            for name in dot.terminals:
                if name in lexicon.strings:
                    ahead.strings.add(lexicon.strings[name])
                else:
                    ahead.classes.add(lexicon.terminals[name][2])
                    ahead.values += self._values(dot.rule, ranges, [t.text for t in tokens if t.type == name])
        ahead.values = list(dict.fromkeys(ahead.values))
        return ahead

    def _values(self, rule: Rule, ranges: set[range], used: list[str]) -> list[str]:
        if isinstance(rule.values, Choice):
            return [self._lexicon.write(rule(value=value)) for value in rule.values.values]
        if rule.name == CONSTANT:
            return [str(number) for own in ranges for number in own[:MOST_NUMBERS]]
        if rule.name == BLANK:
            return []
        return [
            *used,
            *[name for name in self._lexicon.names[rule.name] if name not in used][:FRESH_VARIABLES],
        ]


def _onward(dot: _Dot, empty: set[Hashable]) -> Iterator[_Dot]:
    """It, and those that it reaches over parts that may be empty."""
    yield dot
    while dot.next and dot.part in empty:
        yield (dot := dot.next)
