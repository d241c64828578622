"""Text to a tree: a Lark parser for a filled-in grammar, and what to say where a text does not fit it."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import partial
from itertools import product
from typing import Any

from lark import GrammarError, Lark, UnexpectedToken
from lark.lexer import Lexer

from hayek.core.derived.lexing import BLANKS, Lexicon, Token
from hayek.core.derived.phrases import Phrase, Phrases, Refusal
from hayek.core.derived.source import Source
from hayek.core.derived.syntax import (
    BLANK,
    CHILD,
    CREATOR,
    MAX_NODES,
    OWN,
    Kind,
    Node,
    Rule,
    Syntax,
)
from hayek.core.errors import Fault, TextError, quoted, unknown

END = "$END"


class Reader:
    """Reads programs of the kind `root`."""

    def __init__(self, source: Source, syntax: Syntax, lexicon: Lexicon, root: Kind) -> None:
        self._lexicon, self._root, self._syntax = lexicon, root, syntax
        self._symbols: dict[str, str] = {}
        #: By what Lark sees, the rules that are spelled so.
        self._shapes: dict[tuple[str, ...], list[Rule]] = {}
        for rule in _reachable(root, blanks=root.name == CREATOR):
            for shape in self._shapes_of(rule):
                self._shapes.setdefault((self._symbol(rule.kind), *shape), []).append(rule)
        self._phrases = Phrases(lexicon)
        self._scanners: dict[int, re.Pattern[str]] = {}  # by the parser's state
        self._lark = self._build(source)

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

    def _build(self, source: Source) -> Lark:
        productions, phrases = dict[str, list[str]](), self._phrases
        actions: dict[str, Callable[[list[Any]], Any]] = {"first": list, "more": _more}
        for number, ((symbol, *shape), rules) in enumerate(self._shapes.items()):
            action, repeat = f"r{number}", rules[0].repeat
            build = phrases.items if repeat else phrases.value if rules[0].holds_value else phrases.node
            actions[action] = partial(build, tuple(rules))
            if repeat:
                gaps = [
                    self._lexicon.of_string(text)
                    for text in repeat.separator
                    if not self._lexicon.printed_only(text)
                ]
                productions[f"{symbol}_items"] = [f"{shape[0]} -> first"]
                productions[f"{symbol}_items"] += [f"{symbol}_items {' '.join(gaps)} {shape[0]} -> more"] * (
                    repeat.most > 1
                )
                productions[symbol] = [
                    f"{symbol}_items -> {action}",
                    *[f"-> {action}"] * (repeat.fewest == 0),
                ]
            else:
                productions.setdefault(symbol, []).append(f"{' '.join(shape)} -> {action}")
        lines = [f"{symbol}: {'\n | '.join(own)}" for symbol, own in productions.items()]
        lines += [f"%declare NOTHING {' '.join(self._lexicon.terminals)}"]
        lines += [f"{symbol}: NOTHING" for symbol in self._symbols.values() if symbol not in productions]
        try:
            return Lark(
                "\n".join(lines),
                parser="lalr",
                lexer=_NoLexer,
                strict=True,
                start=self._symbol(self._root),
                transformer=type("Actions", (), actions),
            )
        except GrammarError as error:
            raise self._ambiguity(source, str(error)) from None

    def _ambiguity(self, source: Source, complaint: str) -> TextError:
        named = re.findall(r"<(s\d+)\w* : (.*?)>", complaint)
        rules = [self._shapes.get((symbol, *shape.split())) for symbol, shape in named]
        rules += [own for symbol, _ in named for shape, own in self._shapes.items() if shape[0] == symbol]
        place = next((own[0].place for own in rules if own and own[0].place), None)
        terminal = re.search(r"T\d+", complaint.split("\n")[0])
        ahead = f" before {self._lexicon.terminals[terminal[0]][2]}" if terminal else ""
        return source.mistake(
            place,
            f"a program could be read in two ways{ahead}; add a bracket or a keyword, "
            "or rename one that is also a word of this world",
        )

    # Reading

    def __call__(self, text: str, vet: Callable[[Node], None]) -> Node:
        refusals = self._phrases.refusals = list[Refusal]()
        tree = None
        try:
            phrase = self._parse(text)
            if tree := self._phrases.read_as(self._root, phrase):
                if tree.size > MAX_NODES:
                    raise Refusal(tree.offset, f"a program may have {MAX_NODES:,} nodes at most")
                vet(tree)
        except Refusal as refusal:
            refusals.append(refusal)
        if refusals or not tree:
            raise TextError({_fault(text, refusal) for refusal in refusals}, text)
        return tree

    def _parse(self, text: str) -> Phrase:
        parser: Any = self._lark.parse_interactive("")
        state, at, scanners = parser.parser_state, 0, self._scanners
        while True:
            if (position := state.position) not in scanners:
                scanners[position] = self._lexicon.scanner(frozenset(parser.choices()))
            if found := scanners[position].match(text, at):
                name = found.lastgroup or ""
                token = Token(name, found[name], found.start(name))
            else:
                token = self._unexpected(parser, text, at)
            try:
                phrase = state.feed_token(token, token.type == END)
            except UnexpectedToken:
                raise self._misplaced(parser, token) from None
            if token.type == END:
                return phrase  # type: ignore[no-any-return]
            at = token.offset + len(token.text)

    def _unexpected(self, parser: Any, text: str, at: int) -> Token:
        """The end; or a misspelt keyword, which is put right so that later mistakes are found too."""
        start = self._lexicon.gap.match(text, at).end()  # type: ignore[union-attr]
        if not (found := self._lexicon.any_word.match(text, start)):
            return Token(END, "", at)
        token, keywords = Token("", found[0], start), self._keywords(parser)
        if not (close := get_close_matches(token.text[:100].lower(), keywords, n=1)):
            if self._is_foreign(token.text) and keywords.keys() & self._syntax.vocabulary.named.keys():
                raise Refusal(start, unknown("word", token.text, keywords))
            raise self._misplaced(parser, token)
        self._phrases.refusals.append(Refusal(start, unknown("word", token.text, keywords)))
        return token._replace(type=keywords[close[0]])

    def _is_foreign(self, word: str) -> bool:
        labels = {label.lower() for *_, label in self._lexicon.terminals.values()}
        return word[0].isalpha() and f"'{word.lower()}'" not in labels

    def _keywords(self, parser: Any) -> dict[str, str]:
        labels = {self._lexicon.terminals[name][2]: name for name in _accepted(parser) if name != END}
        return {label[1:-1].lower(): name for label, name in labels.items() if re.match(r"'\w", label)}

    def _misplaced(self, parser: Any, token: Token) -> Refusal:
        if token.text in BLANKS and self._syntax.own_creators and self._root.name != CREATOR:
            return Refusal(
                token.offset, f"{token.text} may stand alone only inside (create ...) or (modify ...)"
            )
        word, given = self._open_word(parser.parser_state.value_stack)
        takes = len(self._syntax.vocabulary.named[word.text.lower()].takes) if word else 0
        arity = f"{word.text} takes {takes} argument{'s' * (takes != 1)}" if word else ""
        if word and given < takes and not token.text[:1].isalnum():
            return Refusal(word.offset, f"{arity}, not {given}")
        terminals = self._lexicon.terminals
        wanted = sorted({terminals[name][2] if name != END else "nothing more" for name in _accepted(parser)})
        causes = ["ends too soon" if token.type == END else f"unexpected {quoted(token.text)}"]
        causes += [arity] * bool(word and (token.text[:1].isalnum() or token.text[:1] in ("'", "(")))
        return Refusal(token.offset, "; ".join([*causes, f"expected {' or '.join(wanted[:40])}"]))

    def _open_word(self, stack: list[Any]) -> tuple[Token | None, int]:
        """The world's word that is being read, if one is, and how many arguments it has had."""
        for given, entry in enumerate(reversed(stack)):
            if isinstance(entry, Token) and self._lexicon.terminals[entry.type][2].startswith("'"):
                return entry if entry.text.lower() in self._syntax.vocabulary.named else None, given
        return None, 0


class _NoLexer(Lexer):
    """`Reader` feeds Lark its tokens."""

    def __init__(self, _: object) -> None: ...

    def lex(self, *_: Any) -> Iterator[Any]:
        return iter(())


def _reachable(root: Kind, blanks: bool) -> Iterator[Rule]:
    kinds = [root]
    for kind in kinds:
        for rule in kind.rules:
            if rule.visible and (blanks or rule.name != BLANK):
                kinds += [
                    each for each in dict.fromkeys(slot.kind for slot in rule.slots) if each not in kinds
                ]
                yield rule


def _more(parts: list[Any]) -> list[Phrase]:
    items: list[Phrase] = parts[0]
    items.append(parts[-1])
    return items


def _accepted(parser: Any) -> set[str]:
    """The terminals that may come next. Lark's own `accepts` would build the phrases that they complete."""
    return {name for name in parser.choices() if name == END or re.fullmatch(r"T\d+", name)}


def _fault(text: str, refusal: Refusal) -> Fault:
    above = text[: max(0, refusal.offset)].split("\n")
    return Fault(len(above), len(above[-1]) + 1, str(refusal))
