"""A network with one hidden layer, as text. Each number sensed is an input, as is each other value."""

import math
from typing import Any

from lark import Token

from hayek.core.language import Notation
from hayek.core.syntax import mistake
from hayek.core.vocabulary import Number, Use, Vocabulary
from hayek.grammars import GRAMMARS
from hayek.learners.rows import RowReader, labelled

Weights = tuple[tuple[float, ...], ...]

MAX_WEIGHTS = 7000  # written out, more could pass a population file's limit on one program


def inputs_of(reading: Use) -> list[str]:
    kind = reading.gives
    return [str(reading)] if isinstance(kind, Number) else [f"{reading} = {name}" for name in kind.names]


class Network(Notation[Weights]):
    name = "network"
    grammar = GRAMMARS / "rows.lark"
    needs = ("senses",)

    def __init__(self, vocabulary: Vocabulary, options: Any = None) -> None:
        super().__init__(vocabulary, options)
        self.rows = [
            "bias",
            *(name for reading in vocabulary.readings for name in inputs_of(reading)),
            "output",
        ]

    def transformer(self) -> RowReader:
        return RowReader(self._read)

    def format(self, program: Weights) -> str:
        return "\n".join(
            f"{name}: {' '.join(map(repr, row))}" for name, row in zip(self.rows, program, strict=True)
        )

    def _read(self, lines: list[Token]) -> Weights:
        rows = tuple(_row(line, words) for line, words in labelled(lines, self.rows))
        for line, row in zip(lines, rows, strict=True):
            if not row or len(row) != len(rows[0]):
                raise mistake(line, f"expected a weight for each hidden unit, found {len(row)}")
        return rows


def _row(line: Token, words: list[str]) -> tuple[float, ...]:
    try:
        row = tuple(map(float, words))
    except ValueError as error:
        raise mistake(line, str(error)) from None
    if not all(map(math.isfinite, row)):
        raise mistake(line, "a weight must be finite")
    return row
