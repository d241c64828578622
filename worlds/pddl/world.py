"""Reach a task's goals by a domain's actions, within a limit. Doing so pays 1.

An instance's size is its number of goals. The world has two words: `take` is an action, by its number, with
its first two objects, and `pass` hands over three more beforehand. Languages use the relational view.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import cycle
from random import Random
from textwrap import wrap
from typing import Self

from attrs import frozen

from hayek.core.course import Course
from hayek.core.drawing import label, picture
from hayek.core.errors import HayekError
from hayek.core.options import setting
from hayek.core.relations import BANNED, GOAL, relation
from hayek.core.state import State
from hayek.core.vocabulary import Action, Number, Use, Vocabulary
from hayek.core.world import World
from hayek.worlds.pddl import stock, store
from hayek.worlds.pddl.course import Ladder, Syllabus
from hayek.worlds.pddl.layout import lay_out, names_in, task_in, usual_limit
from hayek.worlds.pddl.model import Task, write_task, written
from hayek.worlds.pddl.numbering import Numbering
from hayek.worlds.pddl.replay import has_costs, replay
from hayek.worlds.pddl.tasks import read_tasks

BANDS = 3  # of sizes
MOST_ACTIONS = 10**7
SHOWN = 12  # facts of one predicate, or open goals


@frozen
class PlanningOptions:
    domain: str = setting(
        stock.OWN, "The domain's PDDL file, or the world's `own`.", converter=stock.spelt_out
    )
    hold_out: float = setting(0.1, "About this share of the tasks is kept for evaluation.", high=0.5)
    validation: float = setting(0.1, "About this share more is played only in validation.", high=0.4)
    limit: float = setting(
        1.0, "Training allows this many times 20 + objects + 5 * goals actions.", low=0.1, high=10**4
    )
    leeway: float = setting(10.0, "`solve` and `eval` allow this many times as many.", low=1, high=10**4)
    tasks: str = setting(stock.OWN, "A folder of small tasks to train on.", converter=stock.packed)


class Planning(World):
    """Any STRIPS domain, from its PDDL files."""

    name = "pddl"
    Options = PlanningOptions
    options: PlanningOptions
    language = "relational"
    seconds = 30.0
    key = "The facts that actions can change, and then the goals that are still open."

    def __init__(self, options: PlanningOptions | None = None) -> None:
        super().__init__(options)
        self.domain = stock.domain_of(self.options.domain)
        self._numbering = Numbering(self.domain)
        self._view, some = self._numbering.view(self._usual_goals), Number(0, 3)
        actions = [
            Action("take", store.take_action, [Number(0, len(self.domain.operators) - 1), some, some]),
            Action("pass", store.pass_objects, [some] * 3, counted=False),
        ]
        self.vocabulary = Vocabulary(actions, relations=self._view)
        self._dealt: dict[tuple[int, bool], State] = {}

    # The tasks are read when first needed, which `solve` never does.

    @property
    def tasks(self) -> stock.Split:
        return _split(self.options)

    @cached_property
    def sizes(self) -> tuple[int, ...]:  # type: ignore[override]
        """Each stands for the tasks of more goals than the one before."""
        counts = sorted(len(task.goals) for part in self.tasks for task in part)
        return tuple(sorted({counts[(band * len(counts) - 1) // BANDS] for band in range(1, BANDS + 1)}))

    @property
    def max_size(self) -> int:  # type: ignore[override]
        return MOST_ACTIONS

    @property
    def trained_on(self) -> bool:  # type: ignore[override]
        return not self.tasks.held_out

    @property
    def caveat(self) -> str:  # type: ignore[override]
        if self.trained_on:
            return "trained-on figures: no task was held out, since there are too few or `hold_out` is 0"
        share = f"{len(self.tasks.held_out)} of the {sum(map(len, self.tasks))} tasks"
        return f"held-out figures: training never saw {share}; a size is a number of goals, at most"

    def _usual_goals(self) -> set[int]:
        numbers, tasks = self._numbering.numbers, [*self.tasks.training, *self.tasks.validation]
        goals = (goal for task in tasks for goal in task.goals)
        return {relation(numbers[fact[0]], BANNED if negated else GOAL) for fact, negated in goals}

    def deal(self, size: int, rng: Random) -> State:
        return self._instance(rng.choice(self._band(self.tasks.training, size)), False)[:]

    def deal_held_out(self, size: int, rng: Random) -> Iterator[State]:
        """Each task in turn, so that none counts for more by luck."""
        band = self._band(self.tasks.held_out or self.tasks.training, size)
        return (self._instance(task, False)[:] for task in cycle(rng.sample(band, len(band))))

    def sample(self, size: int, rng: Random) -> list[State]:
        return [
            self._instance(task, True)
            for task in self._band([*self.tasks.training, *self.tasks.validation], size)
        ]

    def course(self, level: int) -> Course:
        return Ladder(self._syllabus, level)

    def is_unseen_after(self, earlier: Self) -> bool:
        """While the share never rises, no stock has given training a task whose lot is below it."""
        return not earlier.trained_on and self.options.hold_out <= earlier.options.hold_out

    def top_reward(self, size: int) -> float:
        return 1.0

    def _band(self, tasks: Sequence[Task], size: int) -> list[Task]:
        """Those of up to `size` goals, down to the usual size below; or else the nearest."""
        low = max((usual for usual in self.sizes if usual < size), default=0)
        misses = [max(0, low + 1 - len(task.goals), len(task.goals) - size) for task in tasks]
        least = min(misses)
        return [task for task, miss in zip(tasks, misses, strict=True) if miss == least]

    @cached_property
    def _syllabus(self) -> Syllabus:
        return Syllabus(self.tasks.training, lambda task: self._laid_out(task, True))

    def _instance(self, task: Task, training: bool) -> State:
        if (key := (id(task), training)) not in self._dealt:
            self._dealt[key] = self._laid_out(task, training)
        return self._dealt[key]

    def _laid_out(self, task: Task, training: bool) -> State:
        limit = usual_limit(task) * self.options.limit * (1 if training else self.options.leeway)
        return lay_out(self._numbering, task, min(int(limit), MOST_ACTIONS))

    # As users write and read

    def read(self, line: str) -> State:
        if len(found := self.read_all(line, "the task")) != 1:
            raise HayekError("expected one task, as in (define (problem ...) ...)")
        return found[0]

    def read_all(self, text: str, source: str) -> list[State]:
        return [self._laid_out(task, False) for task in read_tasks(self.domain, text, source)]

    def needs_no_moves(self, instance: State) -> bool:
        return instance[store.OPEN] == 0

    def write(self, state: State) -> str:
        return write_task(self.domain, self._task(state))

    def title(self, state: State) -> str:
        return str(names_in(state)[0])

    def write_move(self, move: Use) -> str:
        return self.domain.operators[move.arguments[0]].name if move.number == store.TAKE else ""

    def write_moves(self, start: State, moves: Sequence[Use]) -> list[str]:
        names, passed, actions = [name for name, _ in names_in(start)[1]], list[int](), []
        for move in moves:
            if move.number == store.PASS:
                passed += move.arguments
                continue
            operator, objects = self.domain.operators[move.arguments[0]], [*move.arguments[1:], *passed]
            actions.append(
                written([operator.name, *(names[own] for own in objects[: len(operator.parameters)])])
            )
            passed = []
        return actions

    def write_plan(self, start: State, actions: Sequence[str]) -> str:
        cost = replay(self.domain, self._task(start), actions)
        footer = f"; cost = {cost:.12g} ({'general' if has_costs(self.domain) else 'unit'} cost)"
        return "\n".join([*actions, footer, ""])

    def open_goals(self, state: State) -> list[str]:
        return list(map(str, self._task(state).open_goals()))

    def draw(self, state: State) -> str:
        """What changes, and what is yet to be done."""
        task, changing = self._task(state), [own.name for own in self._view.predicates if not own.static]
        lines = [
            _some([written(fact) for fact in sorted(task.facts) if fact[0] == name]) for name in changing
        ]
        goals = _some(list(map(str, task.open_goals())))
        return "\n".join([*filter(None, lines), f"open goals: {goals or 'none'}"])

    def svg(self, state: State) -> str:
        lines = [part for line in self.draw(state).split("\n") for part in wrap(line, 60)]
        width = 1 + max(map(len, lines)) / 3
        return picture(width, len(lines), [label(width / 2, row, line) for row, line in enumerate(lines)])

    def _task(self, state: State) -> Task:
        return task_in(self._numbering, self._view, state)


@lru_cache(4)
def _split(options: PlanningOptions) -> stock.Split:
    return stock.split(stock.stock(options.domain, options.tasks), options.hold_out, options.validation)


def _some(texts: list[str]) -> str:
    return " ".join(texts[:SHOWN]) + (f" and {len(texts) - SHOWN} more" if len(texts) > SHOWN else "")
