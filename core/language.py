"""The Language contract."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, ClassVar

from lark import Token, Transformer

from hayek.core.errors import HayekError
from hayek.core.plugin import Plugin
from hayek.core.recognising import Recogniser
from hayek.core.simulation import Simulation
from hayek.core.state import Cells
from hayek.core.syntax import Parser, grammar_text
from hayek.core.vocabulary import Call, Vocabulary

#: `run(call, code, start, state) -> (bid, steps)`, marked with `@kernel`.
Run = Callable[[Call, Cells, int, Cells], tuple[float, int]]

#: A negative bid, or NaN, takes no part in the auction.
ABSTAIN = -1.0


class Linkable(ABC):
    """A kernel that must be built for the world's `call`."""

    @abstractmethod
    def link(self, call: Call) -> Run: ...

    def __call__(self, call: Call, code: Cells, start: int, state: Cells) -> tuple[float, int]:
        return self.link(call)(call, code, start, state)


def linked(run: Run, call: Call) -> Run:
    return run.link(call) if isinstance(run, Linkable) else run


class Notation[Program](Plugin, ABC):
    """How a population file spells what was learned. Programs are immutable values."""

    #: The Lark grammar of one program, or its file. Comments are removed before it sees the text.
    grammar: ClassVar[str | Path]
    #: What the world must offer besides actions: "senses", "text", "relations".
    needs: ClassVar[tuple[str, ...]] = ()
    #: If true, a program only acts, and the economy keeps its bid.
    fixed_bids: ClassVar[bool] = False

    def __init__(self, vocabulary: Vocabulary, options: Any = None) -> None:
        if misfit := vocabulary.misfit(self.needs):
            raise HayekError(f"the {self.name} language {misfit}")
        self.vocabulary = vocabulary
        self.options = self.Options() if options is None else options

    @abstractmethod
    def transformer(self) -> Transformer[Token, Any]:
        """Builds a program from the grammar's rules. It raises `mistake(token, cause)` to refuse one."""

    def parse(self, text: str) -> Program:
        """Raises TextError for anything that is not safe to run."""
        program: Program = self._parser(text)
        return program

    @abstractmethod
    def format(self, program: Program) -> str:
        """Text that parses back to an equal program."""

    def prepare(self) -> None:
        """Compiles what breeding needs, before any clock starts."""

    def simplify(self, program: Program) -> Program:
        """A plainer program with the same actions and bids."""
        return program

    def recogniser(self, text: str) -> Recogniser:
        """What an editor asks about a program's text, finished or not."""
        return self._parser

    @cached_property
    def _parser(self) -> Parser:
        return Parser(grammar_text(self.grammar), self.transformer())


class Language[Program](Notation[Program]):
    """A way to write agents, built from a world's vocabulary alone.

    To run programs, define either `run` in plain Python, or `encode` and `kernel`, which compile.
    """

    #: Runs the encoded program that begins at `code[start]`. Wrap it in `staticmethod`.
    kernel: Run | None = None
    #: Whether kernels that it calls by itself may be compiled.
    compiled = True
    #: The names of its edits, and a bit for each of those that made the last mutant.
    edits: tuple[str, ...] = ()
    last_edits = 0

    @abstractmethod
    def random(self, rng: Random) -> Program: ...

    @abstractmethod
    def mutate(self, program: Program, rng: Random, donor: Callable[[], Program]) -> Program:
        """A variant, within the language's size limit. `donor()` draws a living agent's program."""

    def matured(self, program: Program) -> Program:
        """What a program becomes once its agent has survived: the place for work too dear for every birth."""
        return program

    def crossover(self, program: Program, other: Program, rng: Random) -> Program:
        """`program` with a part of `other`, for genetic programming."""
        return self.mutate(program, rng, lambda: other)

    def join(self, programs: Sequence[Program]) -> Program | None:
        """One program that acts as these do in turn, and bids as the last; None if there is none."""
        return None

    def creates(self, program: Program) -> bool:
        """Whether this is a creation agent's program. It is never run or encoded, and does not bid."""
        return False

    def random_creator(self, rng: Random) -> Program:
        raise HayekError(f"the {self.name} language has no creation agents")

    def create(self, creator: Program, rng: Random, model: Callable[[], Program]) -> Program | None:
        """A creation agent's child, if it has one. `model()` draws an agent to base it on."""
        return None

    def parts(self, program: Program) -> Iterator[Program]:
        """Smaller programs, each lacking one piece, for pruning to try."""
        return iter(())

    def run(self, program: Program, world: Simulation) -> float:
        """Acts on `world` and returns the bid. Under fixed bids, any number from 0 up means "I bid"."""
        raise HayekError(f"the {self.name} language must define `run`, or `encode` and `kernel`")

    def encode(self, program: Program) -> bytes:
        """The program as 32-bit words for `kernel`. It must not depend on where it is loaded."""
        raise HayekError(f"the {self.name} language has a `kernel`, so it must define `encode`")
