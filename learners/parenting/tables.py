"""An agent at birth, as text: for each memory, its gene and each parent's advice, a letter a move."""

from string import ascii_lowercase, digits
from typing import Any, NamedTuple

from lark import Token

from hayek.core.errors import HayekError
from hayek.core.language import Notation
from hayek.core.syntax import mistake
from hayek.core.vocabulary import Vocabulary
from hayek.grammars import GRAMMARS
from hayek.learners.parenting.memories import Memories
from hayek.learners.rows import RowReader, labelled

LETTERS = digits + ascii_lowercase
MAX_TEXT = 190_000  # characters: within a population file's limit on one program


class Heritage(NamedTuple):
    """By memory, the number of a move."""

    genes: bytes
    mother: bytes
    father: bytes


class Tables(Notation[Heritage]):
    name = "tables"
    grammar = GRAMMARS / "rows.lark"
    needs = ("senses",)

    def __init__(self, vocabulary: Vocabulary, options: Any = None) -> None:
        super().__init__(vocabulary, options)
        if not 2 <= len(vocabulary.moves) <= len(LETTERS):
            raise HayekError(f"the parenting learner needs a world with 2 to {len(LETTERS)} moves")
        initials = "".join(str(move).split()[-1][0].lower() for move in vocabulary.moves)
        self._letters = (
            initials if len(set(initials) & set(LETTERS)) == len(initials) else LETTERS[: len(initials)]
        )
        self._spelling = bytes.maketrans(bytes(range(len(initials))), self._letters.encode())

    def memories(self, length: int) -> Memories:
        memories = Memories(self.vocabulary, length)
        if 3 * memories.count + sum(len(label) + 8 for label in memories.labels()) > MAX_TEXT:
            raise HayekError(
                f"memory={length} is too long: an agent's tables would not fit in a population file"
            )
        return memories

    def holding(self, entries: int) -> Memories:
        """The shortest memory that needs a table of that many entries, or more."""
        length = 1
        while Memories(self.vocabulary, length).count < entries:
            length += 1
        return Memories(self.vocabulary, length)

    def transformer(self) -> RowReader:
        return RowReader(self._read)

    def format(self, program: Heritage) -> str:
        memories = self.holding(len(program.genes))
        labels, width = [f"{label}:" for label in memories.labels()], memories.width
        tables, margin = (
            [table.translate(self._spelling).decode() for table in program],
            max(map(len, labels)),
        )
        rows = (
            " ".join(table[at : at + width] for table in tables) for at in range(0, memories.count, width)
        )
        return "\n".join(f"{label:{margin}} {row}" for label, row in zip(labels, rows, strict=True))

    def _read(self, lines: list[Token]) -> Heritage:
        shortest = self.holding(1)
        rows = len(lines) * shortest.width
        # Halfway, so that a row too many is not taken for a longer memory.
        memories = self.holding(-(-2 * rows // (shortest.steps + 1)))
        found = []
        for line, words in labelled(lines, memories.labels()):
            if list(map(len, words)) != [memories.width] * 3:
                raise mistake(
                    line, f"expected three words of {memories.width} letters: genes, mother and father"
                )
            if stray := set("".join(words).lower()) - set(self._letters):
                raise mistake(line, f"{min(stray)!r} is no move; choose from {', '.join(self._letters)}")
            found.append(words)
        return Heritage(
            *(bytes(map(self._letters.index, "".join(table).lower())) for table in zip(*found, strict=True))
        )
