"""One run of an experiment. All that it needs travels with it, and all that it finds comes back."""

import math
import pickle
import platform
import re
from collections.abc import Callable, Generator, Iterable
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from time import thread_time
from traceback import extract_tb

import attrs

from hayek.core.deadline import deadline
from hayek.core.errors import HayekError, printable
from hayek.lab.evaluation import HELD_OUT, deal, play
from hayek.lab.experiments.conditions import Code, Conditions, code_of, differing, listed, recorded
from hayek.lab.experiments.search_alone import with_random_plans
from hayek.lab.experiments.sources import digest
from hayek.lab.populations.reading import read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_population
from hayek.lab.settings import TRAINING, Settings
from hayek.lab.training.attempt import Attempt, History
from hayek.lab.training.budget import GRACE, Budget
from hayek.lab.training.recipes import Recipes
from hayek.plugins.registry import installed

SCORE = "score"  # the world's first measure, whatever its name
MARKS = 40  # on a learning curve
LOST = "lost: "  # begins an error that is no fault of the run
LONGEST_ERROR = 500
#: Other tests than the usual one: on instances of the kind that training deals; and with random plans.
TUNING, SEARCH_ALONE = "tuning", "search alone"


@attrs.frozen
class Outcome:
    #: Why it failed, or nothing.
    error: str = ""
    #: By size, the mean of each measure on the tested instances; and the learner's own scores.
    measures: dict[str, dict[str, float]] = attrs.Factory(dict)
    #: The best validation score so far, at each of `MARKS` equal parts of the budget.
    curve: list[float] = attrs.Factory(list)
    agents: int = 0
    words: int = 0
    instances: int = 0
    actions: int = 0
    cpu_seconds: float = 0.0
    versions: dict[str, str] = attrs.Factory(dict)
    #: The learner's own scores, which training gives.
    own: dict[str, float] = attrs.Factory(dict)

    def score(self, metric: str) -> float | None:
        """A failed run has none."""
        return None if self.error else fmean(means[metric] for means in self.measures.values())

    @property
    def cause(self) -> str:
        """What runs that failed alike have in common."""
        return re.sub(r"0x[0-9a-f]+|-?[0-9][0-9.e-]*", "#", self.error)

    @property
    def lost(self) -> bool:
        return self.error.startswith(LOST)


Finding = tuple[Outcome, str]  # and the population that was tested, as text


@attrs.frozen(slots=False)
class Job:
    settings: Settings
    budget: Budget
    sizes: tuple[int, ...]
    count: int
    code: Code
    recipes: Recipes
    validation_sizes: tuple[int, ...]
    #: The population that training begins with, as text.
    start: str = ""
    test: str = ""
    #: What the same training found in another run. Given that, this one only tests.
    trained: Finding | None = attrs.field(default=None, eq=False)

    def under(self, settings: Settings, seeds: Iterable[int]) -> dict[int, Job]:
        recipes = Recipes.of(settings)
        return {
            seed: attrs.evolve(self, settings=settings.changing(TRAINING, {"seed": seed}), recipes=recipes)
            for seed in seeds
        }

    @property
    def conditions(self) -> Conditions:
        plugins = [name for _, name in self.settings.plugins]
        code = self.code.imported | self.code.loose
        for name in self.recipes.values:
            code[f"the recipe {name}"] = digest(repr(recorded(self.recipes.applied(name, self.settings))))
        usual = plugins, recorded(self.settings), str(self.budget), [*self.sizes], self.count, code
        return Conditions(*usual, [*self.validation_sizes], self.start and digest(self.start), self.test)

    @cached_property
    def key(self) -> str:
        """Names all that decides the outcome, so that renaming or adding an arm repeats nothing."""
        return self.conditions.key


#: Performs the jobs that are still wanted when their turn comes, and yields each as it ends.
Runner = Callable[[Iterable[Job], Callable[[Job], bool]], Generator[tuple[Job, Finding]]]

#: A process keeps the code that it first loaded, whatever the files say later.
_first_read = cache(Path.read_bytes)
_loaded: dict[tuple[type, ...], dict[str, str]] = {}


def perform_packed(packed: bytes) -> Finding:
    try:
        job: Job = pickle.loads(packed)
        _require_same_code(job)
        return perform(job)
    except Exception as error:  # a plugin may raise anything, and the other runs must go on
        return failure(error)


def failure(error: BaseException) -> Finding:
    frames = [] if isinstance(error, HayekError) else extract_tb(error.__traceback__)
    place = f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
    words = printable(" ".join(f"{type(error).__name__}: {error}".split()))
    return Outcome(words[:LONGEST_ERROR] + "..." * (len(words) > LONGEST_ERROR) + place), ""


def _require_same_code(job: Job) -> None:
    """Or the scores of one version would be filed under another."""
    if (plugins := tuple(job.settings.plugins.values())) not in _loaded:
        _loaded[plugins] = code_of(job.settings, _first_read).imported
    here, there = _loaded[plugins], job.code.imported
    if others := [name for name in differing(here, there) if name in here and name in there]:
        raise HayekError(
            f"the worker has other code in {listed(others)}. "
            "Give every worker the same code, and restart them after an edit"
        )


def perform(job: Job) -> Finding:
    empty = Snapshot.empty(job.settings)
    outcome, text = job.trained or _train(job, empty)
    best = read_population(text, like=empty)
    if job.test == SEARCH_ALONE:
        best = with_random_plans(best)
        outcome, text = attrs.evolve(outcome, curve=[]), write_population(best)
    world, purpose = best.setup.world, TUNING if job.test == TUNING else HELD_OUT
    results = (play(best, size, deal(world, size, job.count, 0, purpose), False) for size in job.sizes)
    programs = " ".join(best.setup.language(agent.language).format(agent.program) for agent in best.agents)
    return attrs.evolve(
        outcome,
        measures={str(own.size): {SCORE: own.score, **own.measures, **outcome.own} for own in results},
        agents=len(best.agents),
        words=len(re.findall(r"[^\s(),]+", programs)),
    ), text


def _train(job: Job, empty: Snapshot) -> Finding:
    start = read_population(job.start, like=empty) if job.start else empty
    job.settings.learner.prepare(start.setup)
    history = History.opening(0, write_population(start), job.recipes)
    attempt, began, curve = Attempt(start, history, job.validation_sizes), thread_time(), []
    last = began + job.budget.amount + GRACE if job.budget.measure == "cpu_seconds" else math.inf
    for mark in range(1, MARKS + 1):
        with deadline(lambda: thread_time() > last):
            _spend(attempt, job.budget.measure, job.budget.amount * mark / MARKS, began)
        if mark == MARKS:
            attempt.conclude()
        curve.append(history.score.mean if history.score else 0.0)
    return Outcome(
        curve=curve,
        instances=history.instances,
        actions=history.actions,
        cpu_seconds=thread_time() - began,
        versions=_versions(frozenset(job.settings.plugins.values())),
        own={name: history.metrics[-1][name] for name in job.settings.learner.scores},
    ), history.best


def _spend(attempt: Attempt, measure: str, amount: float, began: float) -> None:
    """Time is this thread's own, since a worker's threads share one process."""
    if measure != "cpu_seconds":
        attempt.advance(math.inf, *([amount] if measure == "instances" else [math.inf, amount]))
        return
    while (left := began + amount - thread_time()) > 0 and not attempt.advance(left, math.inf).finished:
        pass


@cache
def _versions(plugins: frozenset[type]) -> dict[str, str]:
    offers = (offer for offer in installed().offers if offer.plugin in plugins)
    packages = {"hayek", "numba", "numpy", *(o.package for o in offers if o.package != o.plugin.__module__)}
    return {"python": platform.python_version(), **{name: version(name) for name in sorted(packages)}}
