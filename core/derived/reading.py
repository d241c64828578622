"""Text to a tree: a parser for a filled-in grammar, and what to say where a text does not fit it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import product
from typing import Any

from lark import GrammarError

from hayek.core.derived.automaton import Automaton, Production, Trail
from hayek.core.derived.lexing import BLANKS, Lexicon, Token
from hayek.core.derived.phrases import Phrase, Phrases, Refusal
from hayek.core.derived.printing import form_of
from hayek.core.derived.prospects import Prospects
from hayek.core.derived.source import Source
from hayek.core.derived.syntax import (
    BLANK,
    CHILD,
    CONSTANT,
    CREATOR,
    MAX_NODES,
    OWN,
    Kind,
    Node,
    Rule,
    Syntax,
)
from hayek.core.errors import Fault, TextError, quoted, unknown
from hayek.core.recognising import Ahead, Recogniser
from hayek.core.vocabulary import Choice

REMEMBERED = 50_000  # phrases


class Reader(Recogniser):
    """Reads programs of the kind `root`."""

    def __init__(self, source: Source, syntax: Syntax, lexicon: Lexicon, root: Kind) -> None:
        self._source, self._lexicon, self._root, self._syntax = source, lexicon, root, syntax
        self._rules = list(_reachable(root, blanks=root.name == CREATOR))
        self._symbols: dict[str, str] = {}
        #: By what Lark sees, the rules that are spelled so.
        self._shapes: dict[tuple[str, ...], list[Rule]] = {}
        for rule in self._rules:
            for shape in self._shapes_of(rule):
                self._shapes.setdefault((self._symbol(rule.kind), *shape), []).append(rule)
        self._phrases = Phrases(lexicon)
        #: Phrases without their places, and by its production and its parts the number of each.
        self._built: list[Any] = []
        self._numbers: dict[tuple[Any, ...], int] = {}
        try:
            self._automaton = Automaton(self._productions(), self._symbol(root), lexicon)
        except GrammarError as error:
            raise self._ambiguity(str(error)) from None

    def _symbol(self, kind: Kind) -> str:
        return self._symbols.setdefault(kind.symbol, f"s{len(self._symbols)}")

    def _shapes_of(self, rule: Rule) -> Iterator[tuple[str, ...]]:
        lexicon = self._lexicon
        for spelling in rule.spellings:
            symbols = (self._symbol(slot.kind) for slot in rule.slots)
            yield from product(
                *(
                    [next(symbols)]
                    if text == CHILD
                    else lexicon.of_value(rule)
                    if text == OWN
                    else [lexicon.of_string(text)]
                    for text in spelling
                    if not lexicon.printed_only(text)
                )
            )

    def _productions(self) -> Iterator[Production]:
        phrases, lexicon = self._phrases, self._lexicon
        for (symbol, *shape), rules in self._shapes.items():
            if not (repeat := rules[0].repeat):
                build = phrases.value if rules[0].holds_value else phrases.node
                yield Production(symbol, tuple(shape), partial(build, tuple(rules)))
                continue
            items, whole = f"{symbol}_items", partial(_unchained, partial(phrases.items, tuple(rules)))
            gaps = [lexicon.of_string(text) for text in repeat.separator if not lexicon.printed_only(text)]
            yield Production(symbol, (items,), whole)
            yield Production(items, (shape[0],), lambda parts: (None, parts[0]))
            if repeat.most > 1:
                yield Production(items, (items, *gaps, shape[0]), lambda parts: (parts[0], parts[-1]))
            if repeat.fewest == 0:
                yield Production(symbol, (), whole)
        for symbol in set(self._symbols.values()) - {shape[0] for shape in self._shapes}:
            yield Production(symbol, ("NOTHING",), tuple)

    def _ambiguity(self, complaint: str) -> TextError:
        named = re.findall(r"<(s\d+)\w* : (.*?)>", complaint)
        rules = [self._shapes.get((symbol, *shape.split())) for symbol, shape in named]
        rules += [own for symbol, _ in named for shape, own in self._shapes.items() if shape[0] == symbol]
        place = next((own[0].place for own in rules if own and own[0].place), None)
        terminal = re.search(r"T\d+", complaint.split("\n")[0])
        ahead = f" before {self._lexicon.terminals[terminal[0]][2]}" if terminal else ""
        return self._source.mistake(
            place,
            f"a program could be read in two ways{ahead}; add a bracket or a keyword, "
            "or rename one that is also a word of this world",
        )

    # Reading

    def __call__(self, text: str, vet: Callable[[Node], None]) -> Node:
        """The nodes of the result do not know their places in the text."""
        trail = self._automaton.follow(text)
        if not (trail.stop or trail.misspelt):
            with suppress(Refusal):
                if tree := self._tree(self._shared(trail), vet):
                    return tree
        return self.placed(text, vet)

    def placed(self, text: str, vet: Callable[[Node], None] = lambda tree: None) -> Node:
        """Slower, but each node has its offset. Raises TextError with every mistake."""
        trail, tree = self._automaton.follow(text), None
        refusals = self._phrases.refusals = [
            Refusal(token.offset, self._unknown(token.text, [keyword])) for token, keyword in trail.misspelt
        ]
        try:
            stack = _stack_after(trail, lambda production, parts: production.build(parts))
            if not trail.stop:
                tree = self._tree(stack[0], vet)
            elif not trail.misspelt or trail.misspelt[-1][0] != trail.tokens[-1]:  # else, blame the guess
                raise Refusal(*self.complaint(text, trail.stop.offset, trail.stop.text))
        except Refusal as refusal:
            refusals.append(refusal)
        if refusals or not tree:
            raise TextError({Fault.at(text, each.offset, str(each)) for each in refusals}, text)
        return tree

    def _tree(self, phrase: Phrase, vet: Callable[[Node], None]) -> Node | None:
        if tree := self._phrases.read_as(self._root, phrase):
            if tree.size > MAX_NODES:
                raise Refusal(tree.offset, f"a program may have {MAX_NODES:,} nodes at most")
            vet(tree)
        return tree

    def _shared(self, trail: Trail) -> Any:
        """Builds each phrase once for all programs, since relatives have most of theirs in common."""
        built, numbers, stack = self._built, self._numbers, list[Any]()
        if len(built) > REMEMBERED:
            built.clear()
            numbers.clear()
        for step in trail.steps:
            if not isinstance(step, Production):
                stack.append(step.text)
                continue
            first = len(stack) - len(step.shape)
            key = step, *stack[first:]
            if (number := numbers.get(key)) is None:
                parts = zip(step.shape, stack[first:], strict=True)
                built.append(
                    step.build([built[p] if type(p) is int else Token(name, p, 0) for name, p in parts])
                )
                number = numbers[key] = len(built) - 1
            stack[first:] = (number,)
        return built[stack[0]]

    # Unfinished and wrong texts

    @cached_property
    def strings(self) -> frozenset[str]:
        return frozenset(text.lower() for text in (*self._lexicon.strings.values(), *self._syntax.ignored))

    @property
    def variables(self) -> Iterable[str]:
        return self._syntax.variables.values()

    def stumble(self, text: str) -> int | None:
        stop = self._automaton.follow(text).stop
        return None if stop is None else stop.offset if stop.text else len(text)

    def ahead(self, text: str) -> Ahead:
        trail = self._automaton.follow(text)
        return Ahead() if trail.stop and trail.stop.text else self._prospects.after(trail.tokens)

    @cached_property
    def _prospects(self) -> Prospects:
        return Prospects(self._rules, self._root, self._lexicon)

    def uses(self, keyword: str) -> list[str]:
        lines, found = self._source.text.split("\n"), []
        for rule in self._rules:
            for spelling in (own for own in rule.spellings if keyword.lower() in map(str.lower, own)):
                line = lines[rule.place.line - 1 :][:1] if rule.place else []
                comment = re.search(r'\s(//[^"]*)$', "".join(line))
                found.append(form_of(rule, spelling) + (f"  {comment[1]}" if comment else ""))
                break
            if (
                rule.name != CONSTANT
                and isinstance(rule.values, Choice)
                and rule.values.find(keyword) is not None
            ):
                found.append(f"{rule.name.lower()}: {' | '.join(rule.values.names)}")
        return list(dict.fromkeys(found))

    def misplaced(self, text: str, offset: int, word: str, aside: str = "") -> tuple[int, str]:
        if word in BLANKS and self._syntax.own_creators and self._root.name != CREATOR:
            return offset, f"{word} may stand alone only inside (create ...) or (modify ...)"
        if word[:1].isalpha() and word.lower() not in self.strings:
            keywords = [own for own in self.ahead(text[:offset]).strings if own[0].isalpha()]
            if len(keywords) > 2 or self._arities.keys() & map(str.lower, keywords):
                return offset, self._unknown(word, keywords)
        head, given = self._open_word(self._automaton.follow(text))
        if head:
            takes = self._arities[head.text.lower()]
            arity = f"{head.text} takes {takes} argument{'s' * (takes != 1)}"
            if given < takes and not word[:1].isalnum():
                return head.offset, f"{arity}, not {given}"
            aside = arity * (word[:1].isalnum() or word[:1] in ("'", "(", "?", "*"))
        return super().misplaced(text, offset, word, aside)

    def _unknown(self, word: str, keywords: list[str]) -> str:
        """A constant is no slip for a keyword: its writer has left out the word that takes it."""
        for taker in dict.fromkeys(rule.word for rule in self._rules if rule.word):
            if any(isinstance(kind, Choice) and kind.find(word) is not None for kind in taker.takes):
                return f"{quoted(word)} cannot stand here; it is an argument of {taker.name!r}"
        return unknown("word", word, keywords)

    @cached_property
    def _arities(self) -> dict[str, int]:
        """Of the world's words that this grammar has, unless one name stands for two."""
        view, words = self._syntax.vocabulary.relations, [rule.word for rule in self._rules if rule.word]
        if words or not view:
            return {word.name.lower(): len(word.takes) for word in words}
        counts = {(own.name.lower(), len(own.takes)) for own in view.schemas}
        counts |= {(own.name.lower(), len(own.takes)) for own in view.predicates}
        meanings = Counter(name for name, _ in counts)
        return {name: count for name, count in counts if meanings[name] == 1}

    def _open_word(self, trail: Trail) -> tuple[Token | None, int]:
        """The world's word that is being read, if one is, and how many arguments it has had."""
        for given, entry in enumerate(reversed(_stack_after(trail, lambda *_: None))):
            if entry and entry.type in self._lexicon.strings:
                return entry if entry.text.lower() in self._arities else None, given
        return None, 0


def _stack_after(trail: Trail, reduce: Callable[[Production, list[Any]], Any]) -> list[Any]:
    stack: list[Any] = []
    for step in trail.steps:
        if isinstance(step, Production):
            first = len(stack) - len(step.shape)
            stack[first:] = [reduce(step, stack[first:])]
        else:
            stack.append(step)
    return stack


def _unchained(build: Callable[[list[list[Phrase]]], Phrase], parts: list[Any]) -> Phrase:
    """A list grows as pairs of (the earlier items, the last), so that lists can share their beginnings."""
    items, chain = [], parts[0] if parts else None
    while chain:
        chain, item = chain
        items.append(item)
    return build([items[::-1]])


def _reachable(root: Kind, blanks: bool) -> Iterator[Rule]:
    kinds = [root]
    for kind in kinds:
        for rule in kind.rules:
            if rule.visible and (blanks or rule.name != BLANK):
                kinds += [
                    each for each in dict.fromkeys(slot.kind for slot in rule.slots) if each not in kinds
                ]
                yield rule
