"""Python's handle on the compiled edits: it puts programs on the desk, and takes the child off it."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from hayek.core.derived import mutation
from hayek.core.derived.draft import NOWHERE, PROGRAM, Draft
from hayek.core.derived.mutation import AFTER_AN_EDIT, AFTER_NO_EDIT, DONE, OWN_EDITS
from hayek.core.derived.surgery import replace
from hayek.core.derived.syntax import Kind, Node, Syntax
from hayek.core.derived.variables import name_variables
from hayek.core.kernels.nodes import SPAN
from hayek.core.kernels.records import view
from hayek.core.state import DICE
lazy from hayek.core.kernels.compiler import compile_kernel

WORD = 4
FIRST_ROOM = 4096  # words
SPARE = 4  # times a program's length, so that it can grow, and its code fits
TRIES = 200

#: A kernel on a draft. It is handed a number too, as every compiled entry is.
Step = Callable[[Draft, int], int]


class Encoding(NamedTuple):
    """A kernel that turns the program on a draft into code, and the number that it is handed."""

    kernel: Step
    number: int
    #: Whether it rewrites the program and returns the code's end; otherwise the code is what it has made.
    in_place: bool


class Tools(NamedTuple):
    """What all of one language's breeders share."""

    syntax: Syntax
    #: Gives tables with room for so many words.
    lay_out: Callable[[int], Draft]
    #: The language's own edits.
    own: list[Any]
    tidy: Step | None
    compiled: bool
    #: The kernels that have been compiled so far.
    entries: dict[Step, Step]


class Breeder:
    def __init__(self, tools: Tools) -> None:
        self.tools = tools
        self._syntax, self._lay_out, self._own, self._tidy, self._compiled, self._entries = tools
        self._make_room(FIRST_ROOM)

    def prepare(self, *more: Step) -> None:
        for step in mutation.work, self._tidy, *self._own, *more:
            if step and getattr(step, "is_kernel", False):
                self._entry(step)

    def call(self, step: Step, number: int = 0) -> int:
        return self._entry(step)(self._tables, number)

    def _entry(self, step: Step) -> Step:
        if step not in self._entries:
            self._entries[step] = compile_kernel(step, self._tables) if self._compiled else step
        return self._entries[step]

    def _make_room(self, words: int) -> None:
        arrays: Any = self._lay_out(words)
        self._views = Draft(*map(view, arrays))
        self._tables = arrays if self._compiled else self._views
        self.desk, self._cells, self._bytes = (
            self._views.desk[0],
            self._views.cells,
            arrays.cells.data.cast("B"),
        )
        self._room, self._donor = WORD * words, WORD * self.desk.donor

    def load(self, program: bytes, donor: bytes = b"", rng: Random | None = None) -> None:
        if SPARE * (longer := max(len(program), len(donor))) > self._room:
            self._make_room(2 * SPARE * longer // WORD)
        self._bytes[WORD * PROGRAM : WORD * PROGRAM + len(program)] = program
        self._bytes[self._donor : self._donor + len(donor)] = donor
        if rng:
            self._cells[DICE] = rng.getrandbits(31)

    def between(self, first: int, last: int) -> bytes:
        return bytes(self._bytes[WORD * first : WORD * last])

    def program(self, at: int = PROGRAM) -> bytes:
        return self.between(at, at + self._cells[at + SPAN])

    def encode(self, program: bytes, encoding: Encoding) -> bytes:
        self.load(program)
        end = self.call(encoding.kernel, encoding.number)
        return (
            self.between(PROGRAM, end) if encoding.in_place else self.between(self.desk.fresh, self.desk.made)
        )

    def grow(self, kind: Kind, depth: int, rng: Random, fits: Callable[[Node], bool]) -> Node | None:
        """Each try that comes out too large makes the next one shallower."""
        for tries in range(TRIES):
            self._cells[DICE], self.desk.edit = rng.getrandbits(31), depth + tries // 4
            if self.call(mutation.work, kind.number) == DONE and fits(
                tree := self._syntax.tree(self.program())
            ):
                return tree
        return None

    def named(self, program: bytes) -> bytes:
        """The same program with its variables numbered in order. This compiles nothing."""
        self.load(program)
        name_variables(self._views, True)
        return self.program()

    def finished(self, program: bytes, rng: Random) -> bytes | None:
        """With its variables named, and tidied; None if it is past a limit."""
        self.load(program, rng=rng)
        return self._tidied(self.call(mutation.work, mutation.FINISH))

    def mutate(self, task: int, program: bytes, donor: bytes, rng: Random) -> bytes | None:
        self.load(program, donor, rng)
        answer = self.call(mutation.work, task)
        while answer >= OWN_EDITS:
            edit = self._own[answer - OWN_EDITS]
            made = (
                self.call(edit)
                if getattr(edit, "is_kernel", False)
                else self._edit_in_python(edit, donor, rng)
            )
            answer = self.call(mutation.work, AFTER_AN_EDIT if made else AFTER_NO_EDIT)
        return self._tidied(answer)

    def _tidied(self, answer: int) -> bytes | None:
        return self.program() if answer == DONE and (not self._tidy or self.call(self._tidy)) else None

    def _edit_in_python(self, edit: Callable[..., Node | None], donor: bytes, rng: Random) -> bool:
        """The edit may grow trees of its own, which takes the desk; so the desk is laid again after it."""
        program, part = self.program(), self._syntax.tree(self.program(self.desk.part))
        # Not the whole desk: a program that has grown long gets a larger one, laid out otherwise.
        progress = {name: getattr(self.desk, name) for name in ("part", "most", "edit", "edits", "tries")}
        donors_part = self.desk.donors_part - self.desk.donor
        new = edit(part, rng, self._syntax.tree(donor))
        self.load(program, donor)
        progress["donors_part"] = self.desk.donor + donors_part if donors_part >= 0 else NOWHERE
        for name, value in progress.items():
            setattr(self.desk, name, value)
        if new is None or new.kind is not part.kind or len(new.code) > WORD * self.desk.most:
            return False
        fresh = WORD * self.desk.fresh
        self._bytes[fresh : fresh + len(new.code)] = new.code
        self.desk.made = self.desk.fresh + len(new.code) // WORD
        return replace(self._views, self.desk.part)
