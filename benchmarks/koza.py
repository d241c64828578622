"""Koza's primitives for the ant, as a language: `(prog move (if food-ahead left move))`."""

import hayek
from hayek import Part


class Koza(hayek.DerivedLanguage):
    """A branch, sequences of two or three, and the world's moves."""

    name = "koza"
    fixed_bids = True
    grammar = r"""
        start: node
        node: MOVE
            | "(" "if" READING node node ")"   -> branch
            | "(" "prog" node~2..3 ")"
    """


def start(tree: Part) -> float:
    tree()
    return 0.0


def branch(test: Part, then: Part, otherwise: Part) -> float:
    return then() if test() else otherwise()
