"""The Santa Fe ant in DEAP, with the figures of DEAP's own example and an ant that is cheaper to reset."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

from deap import algorithms, base, creator, gp, tools

from hayek.worlds.ant import SIDE, Ant

PROGRAMS, GENERATIONS, TOURNAMENT, CROSSOVER, MUTATION, LIMIT = 300, 40, 7, 0.5, 0.2, 600
Thunk = Callable[[], None]


class Walker:
    def __init__(self) -> None:
        rows = Ant().draw(Ant().read("santa-fe")).split("\n")
        self._trail = {
            (x, y) for y, row in enumerate(rows) for x, mark in enumerate(row.split()) if mark == "o"
        }

    def eaten(self, plan: Thunk) -> int:
        self._food, self._left, self._square, self._way = set(self._trail), LIMIT, (0, 0), (1, 0)
        while self._left > 0:
            plan()
        return len(self._trail) - len(self._food)

    def move(self) -> None:
        self._left -= 1
        if self._left >= 0:
            self._square = self._ahead()
            self._food.discard(self._square)

    def turn(self, sign: int) -> None:
        self._left, self._way = self._left - 1, (-sign * self._way[1], sign * self._way[0])

    def branch(self, then: Thunk, otherwise: Thunk) -> None:
        (then if self._ahead() in self._food else otherwise)()

    def _ahead(self) -> tuple[int, int]:
        (x, y), (across, down) = self._square, self._way
        return (x + across) % SIDE, (y + down) % SIDE


def _in_turn(*steps: Thunk) -> None:
    for step in steps:
        step()


WALKER, PRIMITIVES = Walker(), gp.PrimitiveSet("ant", 0)
for _name, _function, _arity in ("branch", WALKER.branch, 2), ("two", _in_turn, 2), ("three", _in_turn, 3):
    PRIMITIVES.addPrimitive(partial(partial, _function), _arity, _name)
for _name, _step in (
    ("move", WALKER.move),
    ("left", partial(WALKER.turn, -1)),
    ("right", partial(WALKER.turn, 1)),
):
    PRIMITIVES.addTerminal(_step, _name)
creator.create("Eaten", base.Fitness, weights=(1.0,))
creator.create("Plan", gp.PrimitiveTree, fitness=creator.Eaten)


def eaten(tree: Any) -> int:
    return WALKER.eaten(gp.compile(tree, PRIMITIVES))


def own_toolbox() -> Any:
    toolbox = base.Toolbox()
    toolbox.population = lambda n: [creator.Plan(gp.genFull(PRIMITIVES, 1, 2)) for _ in range(n)]
    toolbox.evaluate, toolbox.mate = lambda tree: (eaten(tree),), gp.cxOnePoint
    toolbox.select = partial(tools.selTournament, tournsize=TOURNAMENT)
    toolbox.mutate = partial(gp.mutUniform, expr=partial(gp.genFull, min_=0, max_=2), pset=PRIMITIVES)
    return toolbox


def evolve(toolbox: Any, seed: int, goal: int) -> tuple[int, int]:
    """The evaluations made and the most eaten. It ends with the generation that reaches the goal."""
    random.seed(seed)
    trees, evaluations, best = toolbox.population(n=PROGRAMS), 0, 0
    for _ in range(GENERATIONS + 1):
        for tree in trees:
            if not tree.fitness.valid:
                tree.fitness.values, evaluations = toolbox.evaluate(tree), evaluations + 1
                best = max(best, int(tree.fitness.values[0]))
        if best == goal:
            break
        trees = algorithms.varAnd(toolbox.select(trees, PROGRAMS), toolbox, CROSSOVER, MUTATION)
    return evaluations, best
