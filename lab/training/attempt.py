"""One line of training: a learner, its restarts, and the best population that any of them had."""

import math
from collections.abc import Generator, Sequence
from time import perf_counter
from typing import Any, NamedTuple

import attrs

from hayek.core.ancestry import Birth
from hayek.core.deadline import OutOfTime
from hayek.core.population import Population
from hayek.lab.populations.reading import read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_population, write_readable
from hayek.lab.training.keeping import Earlier, is_due, keeping
from hayek.lab.training.life import SHORTEST_ROUND, Life
from hayek.lab.training.race import Race, Waiting
from hayek.lab.training.recipes import PLAIN, Recipes
from hayek.lab.training.validation import Exam, Score

MASTERY = 0.75
ROWS_A_DOUBLING = 12  # of the work done, so that a long run's metrics stay small


@attrs.define
class History:
    """All that an attempt saves. Populations are text."""

    number: int
    population: str
    best: str
    #: None until the best population has been validated.
    score: Score | None = None
    memory: Any = None
    life: Life = attrs.Factory(Life)
    instances: int = 0
    actions: int = 0
    seconds: float = 0.0
    earlier_work: int = 0  # of earlier lives
    next_row: int = 0
    metrics: list[dict[str, Any]] = attrs.Factory(list)  # Any, so that whole numbers load as such
    #: The settings have changed since the score was taken.
    stale: bool = False
    race: Race = attrs.Factory(Race)
    #: The one that bred the best population.
    recipe: str = PLAIN
    #: After how many instances the best population was kept, and the births that its agents come from.
    kept_at: int | None = None
    ancestry: list[Birth] = attrs.Factory(list)
    #: The same for the population that a restart returns to.
    inherited: list[Birth] = attrs.Factory(list)
    earlier: list[Earlier] = attrs.Factory(list)

    @classmethod
    def opening(cls, number: int, population: str, recipes: Recipes) -> History:
        first = (race := Race(recipes)).names[0]
        return cls(number, population, population, life=Life(recipe=first), race=race, recipe=first)


class Status(NamedTuple):
    instances: int
    restarts: int
    score: Score | None
    latest: dict[str, float]
    finished: bool
    #: The one in training, if there is a choice.
    recipe: str


class Attempt:
    def __init__(self, start: Snapshot, history: History, sizes: Sequence[int] = ()) -> None:
        """`start` is what a restart returns to. It validates on `sizes`, by default the world's."""
        world, options = start.setup.world, start.settings.training
        self._exam = Exam(world, sizes or world.sizes, options.seed)
        self._stretch = options.stretch if tuple(sizes or world.sizes) == tuple(world.sizes) else 0
        self._start, self._history, self._options = start, history, options
        self._validation: Generator[None] | None = None
        self._scored: tuple[tuple[Population, float], tuple[Score, int]] | None = None
        self._unread: Snapshot | None = None  # a new best, which a save must first read back
        self._unsaved: dict[int, Population] = {}  # earlier populations, by instances
        self._begin_life(self._read(history.population), history.memory)

    def advance(self, seconds: float, quota: float, actions: float = math.inf) -> Status:
        """Trains until `seconds` have passed, or it has had `quota` instances or `actions` in all."""
        history, began = self._history, perf_counter()
        self._clock = began - history.seconds
        finished = False
        try:
            while not finished and perf_counter() < began + seconds:
                finished = self._step(began + seconds, quota, actions)
        except OutOfTime:
            self._validation = None
        history.seconds = perf_counter() - self._clock
        latest = history.metrics[-1] if history.metrics else {}
        life, race = history.life, history.race
        recipe = life.recipe if len(race.names) > 1 else ""
        return Status(
            history.instances, max(life.number, race.entered), history.score, latest, finished, recipe
        )

    def conclude(self) -> None:
        """Validates the population as it stands, so that the last of the training counts."""
        self._clock = perf_counter() - self._history.seconds
        for _ in self._validation or self._validate():
            pass
        self._validation = None

    def save(self) -> History:
        """A validation under way is not saved: resuming plays it again."""
        if self._unread:
            write_readable(self._unread)
            self._unread = None
        learner = self._set_aside()
        earlier = [
            attrs.evolve(each, text=write_population(self._start.holding(self._unsaved[each.instances])))
            if each.instances in self._unsaved
            else each
            for each in self._history.earlier
        ]
        self._unsaved = {}
        return attrs.evolve(
            self._history, population=learner.population, memory=learner.memory, earlier=earlier
        )

    def _step(self, deadline: float, quota: float, actions: float) -> bool:
        """Validates or trains a little, and returns whether there is nothing left to do."""
        history = self._history
        if history.score is None or history.stale or self._learner.work >= history.life.due:
            self._validation = self._validation or self._validate()
            if next(self._validation, True):
                self._validation = None
        elif history.instances >= quota or history.actions >= actions or self._is_content(history.score):
            return True
        else:
            self._train(deadline, quota, actions)
        return False

    def _is_content(self, score: Score) -> bool:
        return not self._learner.learns or score.meets(self._options.target)

    def _train(self, deadline: float, quota: float, actions: float) -> None:
        history, learner, life = self._history, self._learner, self._history.life
        pause = min(life.due, history.next_row - history.earlier_work)
        earlier = history.actions - (learner.actions or 0)
        while (
            learner.work < pause
            and history.instances < quota
            and history.actions < actions
            and perf_counter() < deadline
        ):
            explore = learner.work < life.settles
            work = min(pause, life.settles) if explore else pause
            history.instances += learner.train_many(
                explore, quota - history.instances, work, actions - earlier
            )
            history.actions = earlier + (learner.actions or 0)
        if pause <= learner.work < life.due:
            self._add_row({})

    def _validate(self) -> Generator[None]:
        history, life, work = self._history, self._history.life, self._learner.work
        if history.score is None or history.stale:
            history.score, _ = yield from self._score(self._read(history.best), 0)
            history.stale = False
            return
        population = self._learner.population()
        settled = attrs.evolve(population, agents=tuple(a for a in population.agents if not a.newborn))
        score, cost = yield from self._score(settled, life.best)
        if score.beats(history.score):
            self._unread = self._start.holding(settled)
            history.score, history.best, history.recipe = score, write_population(self._unread), life.recipe
            history.kept_at, history.ancestry = history.instances, self._learner.ancestry()
        self._keep(settled, score)
        self._add_row({"validation": score.mean, **{f"validation_{n}": s for n, s in score.sizes.items()}})
        if life.due == 0 and population.agents and not population.endowment:
            # Written by hand, so it names no level. From level 1, agents that bid high would go broke.
            level = max((int(size) for size, share in score.sizes.items() if share >= MASTERY), default=1)
            population = attrs.evolve(population, level=max(level, population.level))
            history.earlier_work, work = history.earlier_work + work, 0
            self._begin_life(population)
        life.judge(work, score.mean, population.level, cost)
        race, over = history.race, life.is_over(work, self._options.patience)
        if over and not race.leader:
            self._hand_over(race.restart(life))
        elif over or race.ends_turn(life, work):
            self._hand_over(race.next_up(self._set_aside() if race.is_ahead(life) else None))

    def _keep(self, population: Population, score: Score) -> None:
        history = self._history
        if is_due(history.earlier, instances := history.instances):
            new = Earlier(
                instances, history.life.number, len(population.agents), population.level, score.mean
            )
            history.earlier, self._unsaved[instances] = keeping(history.earlier, new), population

    def _set_aside(self) -> Waiting:
        population = write_readable(self._start.holding(self._learner.population()))
        return Waiting(population, self._learner.memory(), self._history.life)

    def _hand_over(self, successor: Waiting | Life) -> None:
        history = self._history
        work = history.earlier_work + self._learner.work
        if isinstance(successor, Waiting):
            history.life = successor.life
            self._begin_life(self._read(successor.population), successor.memory)
            history.earlier_work = work - self._learner.work
        else:
            history.life, history.earlier_work = successor, work
            self._begin_life(self._start.population)

    def _score(self, population: Population, rival: float) -> Generator[None, None, tuple[Score, int]]:
        """The first population is scored twice in a row: as the best so far, and as a life's first."""
        if self._scored is None or self._scored[0] != (population, rival):
            policy = self._start.holding(population).policy
            score = yield from self._exam.score(policy, rival)
            if score.mean == 1 and self._stretch:
                score = yield from self._exam.stretched(score, self._stretch, policy)
            cost = policy.work * self._start.setup.world.validation_cost
            self._scored = (population, rival), (score, cost)
        return self._scored[1]

    def _begin_life(self, population: Population, memory: Any = None) -> None:
        history, settings = self._history, self._start.settings
        seed = f"training {self._options.seed} {history.number} {history.life.number}"
        setup = history.race.recipes.setup(history.life.recipe, settings, self._start.setup)
        self._learner = settings.learner(setup, seed, population, memory)
        if history.inherited:
            self._learner.inherit(history.inherited)

    def _add_row(self, validation: dict[str, float]) -> None:
        history = self._history
        work = history.earlier_work + self._learner.work
        history.next_row = work + max(SHORTEST_ROUND // 4, work // ROWS_A_DOUBLING)
        place = {"attempt": history.number, "restarts": history.life.number, "instances": history.instances}
        if len(names := history.race.names) > 1 and history.life.recipe in names:
            place["recipe"] = names.index(history.life.recipe)
        effort = {"seconds": round(perf_counter() - self._clock, 3), "work": work}
        best = {"best": history.score.mean if history.score else 0.0}
        history.metrics.append(place | effort | best | validation | self._learner.report())

    def _read(self, text: str) -> Population:
        return read_population(text, "the checkpoint", self._start).population
