"""What each of Lark's rules builds. It settles types from the leaves up, and notes each that is wrong."""

from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from hayek.core.derived.lexing import Lexicon, Token
from hayek.core.derived.syntax import CHILD, CONSTANT, MAX_DEPTH, Kind, Node, Rule
from hayek.core.errors import HayekError, indefinite, nearest, unknown


class Refusal(HayekError):
    """A mistake at one place of a program's text."""

    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(cause)
        self.offset = offset


def refuse(node: Node, cause: str) -> Refusal:
    """The error for a language's `vet` to raise about one node."""
    return Refusal(node.offset, cause)


class Phrase(NamedTuple):
    """A stretch of text, as a node of each kind that it could be; None after a mistake in it."""

    nodes: dict[Kind, Node] | None
    offset: int
    depth: int = 0
    #: If it is a constant.
    text: str = ""


class Phrases:
    """Each method is handed the rules that are spelled alike, and the tokens and phrases that Lark found."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._values = lexicon, cache(self._read_values)
        self.refusals: list[Refusal] = []

    def value(self, rules: tuple[Rule, ...], tokens: list[Token]) -> Phrase:
        token = tokens[0]
        if len(tokens) > 1:
            token = next(each for each in tokens if each.type in self._lexicon.of_value(rules[0]))
        nodes = {
            rule.kind: Node(rule, code, (), token.offset) for rule, code in self._values(rules, token.text)
        }
        return Phrase(nodes, token.offset, 1, token.text if rules[0].name == CONSTANT else "")

    def _read_values(self, rules: tuple[Rule, ...], text: str) -> list[tuple[Rule, bytes]]:
        found = []
        for rule in rules:
            with suppress(HayekError):
                found.append((rule, rule(value=self._lexicon.read(rule, text)).code))
        return found

    def items(self, rules: tuple[Rule, ...], parts: list[list[Phrase]]) -> Phrase:
        return self.node(rules, parts[0] if parts else [])

    def node(self, rules: tuple[Rule, ...], parts: list[Any]) -> Phrase:
        children, offset = [part for part in parts if type(part) is Phrase], -1
        for part in reversed(parts):
            offset = part.offset if part.offset >= 0 else offset
        depth = max([0, *[child.depth for child in children]]) + (not rules[0].repeat)
        if depth > MAX_DEPTH + 1:
            raise Refusal(offset, f"nested more than {MAX_DEPTH} deep")
        nodes: dict[Kind, Node] = {}
        fitting, choices = 0, [child.nodes or {} for child in children]
        for rule in rules:
            own: list[Any] = list(map(dict.get, choices, _kinds(rule, children), strict=True))
            if all(own) and not _wrong_length(rule, children):
                fitting += 1
                nodes.setdefault(rule.kind, rule(*own)).offset = offset
        if not fitting:
            self._explain(min(rules, key=lambda rule: _misfits(rule, children)), children, offset)
        if fitting == len(rules) > 1 and rules[0].name == "modify":
            raise Refusal(offset, "say what type the pattern has, as in (modify:number ...)")
        return Phrase(nodes or None, offset, depth)

    def _explain(self, rule: Rule, children: list[Phrase], offset: int) -> None:
        for kind, child in zip(_kinds(rule, children), children, strict=True):
            self.read_as(kind, child)
        if rule.repeat and _wrong_length(rule, children):
            (fewest, most, _), item = rule.repeat, rule.slots[0].kind.label
            limit = f"{most} {item}s at most" if len(children) > most else f"no fewer than {fewest} {item}s"
            offset = children[most].offset if len(children) > most else offset
            self.refusals.append(Refusal(offset, f"there may be {limit} here, not {len(children)}"))

    def read_as(self, kind: Kind, phrase: Phrase) -> Node | None:
        """The phrase as that kind; or else None, with the reason noted."""
        if phrase.nodes is None or kind in phrase.nodes:
            return phrase.nodes[kind] if phrase.nodes else None
        if kind.rules and kind.rules[0].repeat:
            items = next(iter(phrase.nodes.values())).children
            self._explain(
                kind.rules[0], [Phrase({item.kind: item}, item.offset) for item in items], phrase.offset
            )
        else:
            self.refusals.append(Refusal(phrase.offset, self._cause(kind, phrase)))
        return None

    def _cause(self, kind: Kind, phrase: Phrase) -> str:
        names, constant = self._lexicon.names, kind.rule(CONSTANT) if phrase.text else None
        words = [rule.keyword for rule in kind.rules if rule.keyword != CHILD]
        words += [names[rule.name][0] for rule in kind.rules if rule.name in names]
        if not phrase.nodes and nearest(phrase.text, words):
            return unknown("word", phrase.text, words)
        try:
            if constant and (constant.values or not phrase.nodes):
                self._lexicon.read(constant, phrase.text)
        except HayekError as error:
            return str(error)
        found = f", but this is {indefinite(next(iter(phrase.nodes)).label)}" if phrase.nodes else ""
        return f"expected {indefinite(kind.label)} here{found}"


def _kinds(rule: Rule, children: list[Phrase]) -> list[Kind]:
    return [slot.kind for slot in rule.slots] * (len(children) if rule.repeat else 1)


def _wrong_length(rule: Rule, children: list[Phrase]) -> bool:
    return rule.repeat is not None and not rule.repeat.fewest <= len(children) <= rule.repeat.most


def _misfits(rule: Rule, children: list[Phrase]) -> list[bool]:
    """A child with a mistake of its own fits anywhere."""
    pairs = zip(_kinds(rule, children), children, strict=True)
    return [child.nodes is not None and kind not in child.nodes for kind, child in pairs]
