"""The labelled rows in which a learner writes a table."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from lark import Token, Transformer

from hayek.core.syntax import mistake


class RowReader(Transformer[Token, Any]):
    def __init__(self, read: Callable[[list[Token]], Any]) -> None:
        super().__init__()
        self._read = read

    def start(self, lines: list[Token]) -> Any:
        return self._read(lines)


def labelled(lines: list[Token], labels: Sequence[str]) -> Iterator[tuple[Token, list[str]]]:
    """Each line with the words after its label, which must be the one that belongs there."""
    for line, label in zip(lines, labels, strict=False):
        found, _, contents = line.partition(":")
        if found.lower().split() != label.lower().split():
            raise mistake(line, f"expected the row `{label}`")
        yield line, contents.split()
    if len(lines) != len(labels):
        raise mistake(lines[-1], f"expected {len(labels)} rows, found {len(lines)}")
