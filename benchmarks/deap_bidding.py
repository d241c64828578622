"""S-expression agents as DEAP programs.

Each primitive returns a closure, which is how DEAP gets loops and branches, and is built only once.
"""

import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from deap import gp

from benchmarks.populations import operator_of, steps_of
from hayek import Node
from hayek.core.kernels.primitives import whole
from hayek.languages.sexpr.meanings import as_bid

Thunk = Callable[[], Any]


class Table:
    """Blocks World on plain lists."""

    def __init__(self) -> None:
        self.stacks: list[list[int]] = []
        self.hand = self.correct = self.h = self.turns = 0
        self.moved = self.over = False

    def reset(self, stacks: list[list[int]], hand: int, correct: int) -> None:
        self.stacks = [stacks[0], stacks[1][:], stacks[2][:], stacks[3][:]]
        self.hand, self.correct, self.moved, self.over = hand, correct, False, False

    def grab(self, stack: int) -> None:
        if not self.hand and 1 <= stack <= 3 and self.stacks[stack] and not self.over:
            self.hand, self.moved = self.stacks[stack].pop(), True
            if stack == 1 and self.correct > len(self.stacks[1]):
                self.correct -= 1

    def drop(self, stack: int) -> None:
        if self.hand and 1 <= stack <= 3 and not self.over:
            if (
                stack == 1
                and len(self.stacks[1]) == self.correct
                and self.stacks[0][self.correct] == self.hand
            ):
                self.correct += 1
            self.stacks[stack].append(self.hand)
            self.hand, self.moved = 0, True

    def done(self) -> None:
        self.moved = self.over = True

    def look(self, stack: int, level: int) -> int:
        return self.stacks[stack][level] if 0 <= stack <= 3 and 0 <= level < len(self.stacks[stack]) else 0

    def loop(self, test: Thunk) -> int:
        outer, self.h, size = self.h, 0, len(self.stacks[0])
        while self.h < size and test():
            self.h += 1
        turns, self.h = self.h, outer
        return turns


def _both(first: Thunk, second: Thunk) -> None:
    first()
    second()


def _strict(function: Callable[[Any, Any], Any]) -> Callable[[Thunk, Thunk], Thunk]:
    return lambda a, b: lambda: function(a(), b())


def _primitives(table: Table) -> dict[str, tuple[int, Callable[..., Any]]]:
    strict = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": lambda a, b: a / b if b else 0.0}
    strict |= {"=": operator.eq, "<": operator.lt, ">": operator.gt}
    return {
        **{name: (2, _strict(function)) for name, function in strict.items()},
        "look": (2, lambda a, b: lambda: table.look(whole(a()), whole(b()))),
        "and": (2, lambda a, b: lambda: a() and b()),
        "or": (2, lambda a, b: lambda: a() or b()),
        "not": (1, lambda a: lambda: not a()),
        "if": (3, lambda test, a, b: lambda: a() if test() else b()),
        "when": (2, lambda test, a: lambda: a() if test() else None),
        "for": (1, lambda test: partial(table.loop, test)),
        "do": (2, lambda a, b: partial(_both, a, b)),
        "constant": (1, lambda value: lambda: value),
        "grab": (1, lambda a: lambda: table.grab(whole(a()))),
        "drop": (1, lambda a: lambda: table.drop(whole(a()))),
        "grab constant": (1, lambda stack: partial(table.grab, whole(stack))),
        "drop constant": (1, lambda stack: partial(table.drop, whole(stack))),
        "done": (0, lambda: table.done),
        "h": (0, lambda: lambda: table.h),
        "num-correct": (0, lambda: lambda: table.correct),
    }


class DeapBidders:
    def __init__(self, programs: list[tuple[Node, ...]]) -> None:
        self._table, self._set = Table(), gp.PrimitiveSet("agent", 0)
        self._nodes = {}
        for number, (name, (arity, function)) in enumerate(_primitives(self._table).items()):
            self._set.context[f"f{number}"] = function
            self._nodes[name] = gp.Primitive(f"f{number}", [object] * arity, object)
        self._agents = [[self._compile(tree) for tree in program] for program in programs]

    def bids(self, stacks: list[list[int]], hand: int, correct: int) -> list[float | None]:
        table, bids = self._table, []
        for act, bid in self._agents:
            table.reset(stacks, hand, correct)
            act()
            bids.append(as_bid(bid()) if table.moved else None)
        return bids

    def _compile(self, tree: Node) -> Any:
        return gp.compile(gp.PrimitiveTree(self._prefix(tree)), self._set)

    def _prefix(self, node: Node) -> Iterator[Any]:
        name, steps = "when" if node.name == "when" else operator_of(node), steps_of(node)
        if node.name == "CONSTANT" or steps == ():
            yield from (self._nodes["constant"], gp.Terminal(node.value, False, object))
        elif f"{name} constant" in self._nodes and node.children[0].name == "CONSTANT":
            yield from (self._nodes[f"{name} constant"], gp.Terminal(node.children[0].value, False, object))
        else:
            yield from [self._nodes["do"]] * (len(steps) - 1) if steps else [self._nodes[name]]
            for child in steps or node.children:
                yield from self._prefix(child)
