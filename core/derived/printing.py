"""A tree as text that reads back: on one line if it fits, and otherwise with its parts lined up."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, reduce

from hayek.core.derived.lexing import Lexicon
from hayek.core.derived.syntax import BLANK, CHILD, OWN, START, Kind, Node, Rule

OPENERS, CLOSERS = "([{", ")]},;:"
REMEMBERED = 4096  # subtrees: relatives share most of theirs


class Printer:
    def __init__(self, lexicon: Lexicon, width: int, shorthands: Mapping[Node, Node]) -> None:
        self._lexicon, self._width, self._shorthands = lexicon, width, shorthands
        self._flat = lru_cache(REMEMBERED)(self._flatten)

    def __call__(self, node: Node, column: int = 0) -> str:
        """As it stands from `column` on. Further lines come with their indent.

        A list fills its lines, as does a rule with line breaks of its own. Any other gets a line a part.
        """
        flat = self._flat(node)
        if ("\n" not in flat and column + len(flat) <= self._width) or not node.children:
            return flat
        pieces, lines, margin, tall = list(self._pieces(node)), [" " * column], None, False
        filled = bool(node.rule.repeat) or any(piece == "\n" for piece in pieces)
        for before, piece in zip([None, *pieces], pieces, strict=False):
            if piece == "\n":
                lines, margin = [*lines, " " * column], None
                continue
            text = self._flat(piece) if isinstance(piece, Node) else piece
            crowded = tall or "\n" in text or len(_joined(lines[-1], text)) > self._width
            if margin is not None and _may_break(before, piece) and (crowded or not filled):
                lines.append(" " * margin)
            lines[-1] = _joined(lines[-1], text)
            if isinstance(piece, Node):
                start = len(lines[-1]) - len(text)
                margin, text = start if margin is None else margin, self(piece, start)
                lines[-1:], tall = (lines[-1][:start] + text).split("\n"), "\n" in text
        return "\n".join(lines)[column:]

    def _flatten(self, node: Node) -> str:
        text = ""
        for piece in self._pieces(node):
            text = _joined(text, self._flat(piece) if isinstance(piece, Node) else piece)
        return text

    def _pieces(self, node: Node) -> Iterator[Node | str]:
        node = self._shorthands.get(node, node)
        if repeat := node.rule.repeat:
            for place, item in enumerate(node.children):
                yield from repeat.separator if place else ()
                yield item
            return
        children, spellings = iter(node.children), node.rule.spellings
        for text in spellings[-1] if len(spellings) > 1 and _vague(node) else spellings[0]:
            yield next(children) if text == CHILD else self._lexicon.write(node) if text == OWN else text


def form_of(rule: Rule, spelling: tuple[str, ...]) -> str:
    """As in `number: (+ number number)`."""
    labels = (_label(slot.kind) for slot in rule.slots)
    pieces = (
        next(labels) if text == CHILD else rule.name.lower() if text == OWN else text for text in spelling
    )
    return f"{_label(rule.kind)}: {reduce(_joined, filter(str.strip, pieces), '')}"


def _label(kind: Kind) -> str:
    if kind.rules and kind.rules[0].repeat:
        return f"{_label(kind.rules[0].slots[0].kind)}..."
    return "program" if kind.name == START else kind.label


def _joined(left: str, right: str) -> str:
    tight = not left.strip() or not right or left[-1] in f"{OPENERS}\n" or right[0] in f"{CLOSERS}\n"
    return left + right if tight else f"{left} {right}"


def _may_break(before: Node | str | None, piece: Node | str) -> bool:
    """A word stays with what follows it, and a closing mark with what went before."""
    after_word = isinstance(before, str) and before[0] not in CLOSERS
    return not after_word and not (isinstance(piece, str) and piece[0] in CLOSERS)


def _vague(node: Node) -> bool:
    """Whether its children leave its type open. The last spelling of such a rule names the type."""
    return (
        sum(_fits(twin, node) for twin in node.kind.rules if twin.spellings[0] == node.rule.spellings[0]) > 1
    )


def _fits(rule: Rule, node: Node) -> bool:
    return all(map(_could_be, (slot.kind for slot in rule.slots), node.children, strict=False))


def _could_be(kind: Kind, node: Node) -> bool:
    own = node.rule
    if kind is own.kind or kind.symbol != own.kind.symbol:
        return kind is own.kind
    twins = [rule for rule in kind.rules if rule.spellings[0] == own.spellings[0] and rule.name == own.name]
    if own.holds_value and own.name != BLANK:
        name = own.values.write(int(node.value)) if own.values else None
        return any(name in getattr(twin.values, "names", ()) for twin in twins)
    return any(_fits(twin, node) for twin in twins)
