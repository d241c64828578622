"""The Learner contract."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from attrs import evolve, frozen

from hayek.core.ancestry import Birth
from hayek.core.errors import HayekError, unknown
from hayek.core.language import Language, Notation
from hayek.core.options import NoOptions
from hayek.core.plugin import Plugin
from hayek.core.population import Population
from hayek.core.state import State
from hayek.core.vocabulary import Use
from hayek.core.world import World

# Effort outside the kernels, in steps, weighed so that work keeps pace with time.
WORK_PER_INSTANCE = 3000
WORK_PER_BIRTH = 5000


def _no_plugins(kind: str, name: str) -> type[Any]:
    raise HayekError(unknown(kind, name, ()))


@frozen
class Setup:
    """Everything a learner is handed."""

    world: World
    languages: Sequence[Language[Any]]
    options: Any
    #: The learner's `Terms`, by language name.
    terms: Mapping[str, Any]
    compiled: bool = True
    #: `find(kind, name)` gives an installed plugin's class.
    find: Callable[[str, str], type[Any]] = _no_plugins

    def language(self, name: str) -> Language[Any]:
        return next(language for language in self.languages if language.name == name)


class Policy(ABC):
    """A frozen population, ready to play. Playing never changes how it plays."""

    #: Effort spent so far, in the learner's steps.
    work: int

    @abstractmethod
    def play(self, instance: State, moves: list[Use] | None = None) -> State:
        """Returns the final state, and adds each action taken to `moves`."""


class Learner(Plugin, ABC):
    """Trains on one instance at a time. Budgets, validation, restarts and files are not its concern."""

    #: Options that the learner keeps for each language.
    Terms: ClassVar[type[Any]] = NoOptions

    #: For a learner that evolves no programs: how its knowledge is written. It stands in for the languages.
    notation: ClassVar[type[Notation[Any]] | None] = None
    #: The figures in `report` that an experiment may take as its metric.
    scores: ClassVar[tuple[str, ...]] = ()
    #: False if there is nothing to train.
    learns: ClassVar[bool] = True

    #: Actions taken or simulated so far in training. A learner that counts them sets this to 0 on its class.
    actions: int | None = None
    #: Effort spent so far. A step is about one instruction, and equal runs count equal steps.
    work: int

    @abstractmethod
    def __init__(self, setup: Setup, seed: str, start: Population, memory: Any = None) -> None:
        """Begins with `start`. Given the `memory` saved with it, carries on exactly as before."""

    @abstractmethod
    def train(self, explore: bool = True) -> None:
        """Learns from one instance. Without `explore`, it lets what it has settle and tries nothing new."""

    def train_many(self, explore: bool, instances: float, work: float, actions: float) -> int:
        """Does as `train` would for one instance or more, and returns how many. It is soon back.

        It stops after that many `instances`, or once its own `work` or `actions` reach these.
        """
        self.train(explore)
        return 1

    @abstractmethod
    def population(self) -> Population: ...

    def ancestry(self) -> list[Birth]:
        """The births that its living agents come from, if it keeps them."""
        return []

    def inherit(self, births: Sequence[Birth]) -> None:
        """Offers it the ancestry of the agents that it began with."""

    @abstractmethod
    def memory(self) -> Any:
        """What resuming needs besides the population, as JSON data."""

    @abstractmethod
    def report(self) -> dict[str, float]:
        """Figures for the metrics table, over the instances since the last report."""

    @classmethod
    @abstractmethod
    def freeze(cls, setup: Setup, population: Population) -> Policy: ...

    @classmethod
    def vet(cls, setup: Setup, start: Population) -> None:
        """Raises whatever beginning would, without compiling anything."""
        cls(evolve(setup, compiled=False), "vetting", start)

    @classmethod
    def prepare(cls, setup: Setup) -> None:
        """Compiles what training needs, before any clock starts."""
        for language in setup.languages:
            language.prepare()
        cls(setup, "prepare", Population()).train()

    @classmethod
    def untrained(cls, setup: Setup, size: int, seed: str) -> Population:
        """A population of `size` that has learned nothing, for comparison."""
        return cls(setup, seed, Population()).population()


def restore_rng(rng: Random, saved: Any) -> None:
    """`saved` is `rng.getstate()`, read back from JSON."""
    version, words, gauss = saved
    rng.setstate((version, tuple(words), gauss))
