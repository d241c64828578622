"""Rules as plain values."""

from typing import Any, NamedTuple

#: A constant, or the name of a variable.
Term = int | str


class Phrase(NamedTuple):
    """One of the world's words, with its arguments."""

    number: int
    terms: tuple[Term, ...]


class Rule(NamedTuple):
    #: Its parts are the language's own: a pattern for each group, or tests.
    condition: tuple[Any, ...]
    moves: tuple[Phrase, ...]


Program = tuple[Rule, ...]

# Limits for programs written by hand. Kernels size their scratch memory by these.
MAX_RULES = 100
MAX_MOVES = 100
MAX_TERMS = 128  # in one condition
