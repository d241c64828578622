"""A domain and a task, in their own names."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

ROOT, EQUALS, TOTAL_COST = "object", "=", "total-cost"

#: A type, or the several of an `either`.
Kind = tuple[str, ...]
#: A predicate or a function, and then its arguments.
Fact = tuple[str, ...]


class Atom(NamedTuple):
    fact: Fact
    negated: bool = False

    def __str__(self) -> str:
        return f"(not {written(self.fact)})" if self.negated else written(self.fact)


class Operator(NamedTuple):
    name: str
    parameters: Mapping[str, Kind]
    precondition: tuple[Atom, ...]
    effect: tuple[Atom, ...]
    #: What it adds to the total cost: numbers, and the values of functions.
    costs: tuple[float | Fact, ...]


class Domain(NamedTuple):
    name: str
    #: Each type, with all that it belongs to, itself among them.
    types: Mapping[str, frozenset[str]]
    constants: Mapping[str, Kind]
    predicates: Mapping[str, tuple[Kind, ...]]
    functions: Mapping[str, tuple[Kind, ...]]
    operators: tuple[Operator, ...]

    def is_a(self, own: Kind, wanted: Kind) -> bool:
        return any(not self.types[name].isdisjoint(wanted) for name in own)


class Task(NamedTuple):
    name: str
    #: The domain's constants come first.
    objects: Mapping[str, Kind]
    facts: tuple[Fact, ...]
    goals: tuple[Atom, ...]
    numbers: Mapping[Fact, float]

    def open_goals(self) -> list[Atom]:
        facts = {*self.facts}
        return [goal for goal in self.goals if not holds(goal, facts)]


def holds(atom: Atom, facts: set[Fact]) -> bool:
    fact = atom.fact
    return (fact[1] == fact[2] if fact[0] == EQUALS else fact in facts) != atom.negated


def written(words: Iterable[str]) -> str:
    return f"({' '.join(words)})"


def write_task(domain: Domain, task: Task) -> str:
    """On one line."""
    objects = [
        f"{name} - {kind[0] if len(kind) == 1 else written(['either', *kind])}"
        for name, kind in task.objects.items()
        if kind != domain.constants.get(name)
    ]
    numbers = (f"(= {written(fact)} {value!r})" for fact, value in task.numbers.items())
    sections = [
        ["problem", task.name],
        [":domain", domain.name],
        [":objects", *objects],
        [":init", *map(written, task.facts), *numbers],
        [":goal", written(["and", *map(str, task.goals)])],
    ]
    return written(["define", *map(written, sections)])
