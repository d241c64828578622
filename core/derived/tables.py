"""Lays a grammar, its weights and its settings out as the tables of a `Draft`."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from hayek.core.derived import draft
from hayek.core.derived.draft import NOWHERE, PROGRAM, ChoiceRow, Desk, Draft, KindRow, RuleRow, SlotRow
from hayek.core.derived.growth import DEEPEST, UNNAMED
from hayek.core.derived.heights import ENDLESS, heights, needed
from hayek.core.derived.options import TreeOptions
from hayek.core.derived.syntax import BLANK, CONSTANT, MAX_NODES, MOVE, Kind, Node, Rule, Slot, Syntax
from hayek.core.inverses import undoing_table
from hayek.core.kernels.nodes import WIDTH
from hayek.core.kernels.records import Record
from hayek.core.vocabulary import Use

USUAL_LENGTHS = (1, 1, 2, 2, 3, 4)


class Lengths(NamedTuple):
    """Of the lists of one kind of item: what a random one draws from, and the most that evolve."""

    usual: Sequence[int] = USUAL_LENGTHS
    most: int = MAX_NODES


class Habits(NamedTuple):
    """What a language says about how its programs grow. `DerivedLanguage` describes each."""

    weights: dict[Rule, float]
    focus: dict[str, float]
    lengths: dict[str, Lengths]
    constants: Sequence[float]
    favourites: dict[Node, float]
    scope: str
    unnamed: dict[str, str]
    reuse: float
    table: Sequence[int]


def lay_out(syntax: Syntax, habits: Habits, options: Any, edit_weights: Iterable[float], words: int) -> Draft:
    """As NumPy arrays, with room for a program of `words`."""
    return _Layout(syntax, habits, options, edit_weights, words).arrays


class _Layout:
    def __init__(
        self, syntax: Syntax, habits: Habits, options: Any, edits: Iterable[float], words: int
    ) -> None:
        self._syntax, self._habits = syntax, habits
        self._heights = heights(rule for rule in syntax.rules if habits.weights[rule] > 0)
        self._families = [rule.family for rule in syntax.rules]
        self._reals: list[float] = []
        self._choices: list[Record] = []
        self._slots = [SlotRow(kind=kind.number) for kind in syntax.kinds.values()]
        self._stock_start, self._stock = PROGRAM + 4 * words, array("i", habits.table)
        desk = self._desk(options, list(accumulate(edits)), words)
        rules, kinds = list(map(self._rule, syntax.rules)), list(map(self._kind, syntax.kinds.values()))
        cells = np.concatenate([np.zeros(self._stock_start, np.int32), self._stock], dtype=np.int32)
        tables = [desk], rules, kinds, self._choices or [ChoiceRow()], self._slots
        desks, *rows = (np.frombuffer(bytearray().join(map(bytes, own)), type(own[0])) for own in tables)
        self.arrays = Draft._make([desks, cells, *rows, np.array(self._reals)])

    def _pool(self, values: Iterable[float]) -> int:
        first = len(self._reals)
        self._reals += values
        return first

    def _stocked(self, words: bytes | list[int]) -> int:
        first = self._stock_start + len(self._stock)
        self._stock += array("i", words)
        return first

    def _desk(self, options: Any, weights: list[float], words: int) -> Desk:
        trees = options if isinstance(options, TreeOptions) else TreeOptions(max_nodes=MAX_NODES // 2)
        decay = (0.5 / trees.expansion) ** (1 / trees.mean_depth)
        return Desk(
            donor=PROGRAM + words,
            fresh=PROGRAM + 2 * words,
            scratch=PROGRAM + 3 * words,
            stock=self._stock_start,
            max_words=WIDTH * trees.max_nodes,
            depth=trees.mean_depth,
            plain_arguments=trees.plain_arguments,
            action_share=trees.action_share,
            mutate_again=options.mutate_again,
            reuse=self._habits.reuse,
            expansion=self._pool([*(trees.expansion * decay**depth for depth in range(DEEPEST)), 0]),
            weights=self._pool(weights),
            last_weight=len(self._reals) - 1,
            undoing=self._stocked(undoing_table(self._syntax.vocabulary) if self._inverses else []),
        )

    @property
    def _inverses(self) -> bool:
        return bool(self._syntax.vocabulary.undoing)

    def _rule(self, rule: Rule) -> RuleRow:
        habits, kind, terminals = self._habits, rule.kind, list(self._syntax.variables)
        row = RuleRow(kind=kind.number, tag=self._syntax.tags[rule.number], holds_value=rule.holds_value)
        row.slot, row.slots, row.is_move = len(self._slots), len(rule.slots), rule.name == MOVE
        self._slots += map(_slot, rule.slots)
        row.opens = needed(rule, self._heights) > self._heights.get(kind, 0)
        row.is_scope, row.focus = kind.symbol == habits.scope, habits.focus.get(kind.symbol, 1)
        row.variable = terminals.index(rule.name) + 1 if rule.name in terminals else 0
        row.family = self._families.index(rule.family) + 1 if row.variable else 0
        row.word = self._syntax.vocabulary.numbers[rule.word.name] if rule.word else NOWHERE
        row.twin = twin.number if (twin := kind.rule(habits.unnamed.get(rule.name, ""))) else NOWHERE
        real = rule.name == CONSTANT and not rule.values
        pool: Sequence[float] = rule.values.values if rule.values else habits.constants if real else [row.tag]
        traits: dict[int, object] = {
            draft.ANY: not rule.repeat,
            draft.BRANCH: rule.slots and not rule.repeat,
            draft.LINKABLE: not rule.slots and any(own.name in terminals for own in kind.rules),
            draft.NUMBER: real,
        }
        if rule.repeat:
            item = rule.slots[0].kind
            lengths = habits.lengths.get(item.symbol, Lengths())
            row.fewest, row.most = rule.repeat.fewest, min(rule.repeat.most, lengths.most)
            row.fewest = (
                max(row.fewest, min(lengths.usual)) if set(lengths.usual) == {lengths.most} else row.fewest
            )
            row.most = max(row.most, row.fewest) if item in self._heights else 0
            usual = (0, 1) if rule.repeat.most == 1 else lengths.usual
            pool = [max(row.fewest, min(row.most, length)) for length in usual]
            row.opens = self._heights.get(item, 0) >= ENDLESS
            row.focus = habits.focus.get(f"{item.symbol}*", 1) * (row.fewest < row.most or self._inverses)
            traits |= {draft.A_LIST: True, draft.OF_MOVES: self._inverses and item.rule(MOVE)}
        if row.is_move and self._inverses:
            row.first_move = [move.word for move in self._syntax.vocabulary.moves].index(rule.word)  # type: ignore[arg-type]
        row.pool, row.draws = self._pool([UNNAMED] if row.variable else pool), len(pool)
        row.traits = -sum(trait for trait, holds in traits.items() if holds)
        return row

    def _kind(self, kind: Kind) -> KindRow:
        weights, height = self._habits.weights, self._heights.get(kind)
        own = [rule for rule in kind.rules if weights[rule] > 0 and rule.name != BLANK]
        own = [rule for rule in own if needed(rule, self._heights) < float("inf")]
        own.sort(key=lambda rule: needed(rule, self._heights) != height)
        row = KindRow(first=len(self._choices), count=len(own))
        row.closing = sum(needed(rule, self._heights) == height for rule in own)
        row.constant = constant.number if (constant := kind.rule(CONSTANT)) else NOWHERE
        totals = accumulate(weights[rule] for rule in own)
        self._choices += (ChoiceRow(rule.number, total) for rule, total in zip(own, totals, strict=True))
        for node, favour in self._habits.favourites.items():
            if node.kind is kind:
                row.favourite, row.favour = self._stocked(node.code), favour
        if self._inverses and kind.rule(MOVE):
            nodes = [_move(kind, move) for move in self._syntax.vocabulary.moves]
            row.moves = self._stocked([self._stocked(node.code) if node else NOWHERE for node in nodes])
        return row


def _slot(slot: Slot) -> SlotRow:
    return SlotRow(slot.kind.number, *((slot.usual[0], len(slot.usual)) if slot.usual else ()))


def _move(kind: Kind, move: Use) -> Node | None:
    """None where the kind has no way to say it."""
    for rule in kind.rules:
        constants = [constant for slot in rule.slots if (constant := slot.kind.rule(CONSTANT))]
        if rule.word == move.word and len(constants) == len(move.arguments):
            return rule(*(own(value=value) for own, value in zip(constants, move.arguments, strict=True)))
    return None
