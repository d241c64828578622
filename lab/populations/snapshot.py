"""A population together with the settings under which it plays."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import attrs

from hayek.core.language import Language
from hayek.core.learner import Policy, Setup
from hayek.core.population import Agent, Population
from hayek.lab.notebook.shown import Shown
from hayek.lab.settings import Section, Settings

#: A frozen population plays the same under any of these, so a header need not name them.
PAYMENT_RULES = frozenset({"price", "reward"})


@attrs.frozen(slots=False)
class Snapshot(Shown):
    settings: Settings = attrs.field(repr=False)
    setup: Setup = attrs.field(repr=False, eq=False)
    population: Population = attrs.field(repr=lambda population: f"<{len(population.agents)} agents>")
    #: The file that it was read from.
    source: str = attrs.field(default="<population>", eq=False)
    #: The payment rules that its file left out. Writing it again does not make them up.
    unstated: frozenset[str] = attrs.field(default=frozenset(), eq=False, repr=False)

    @classmethod
    def empty(cls, settings: Settings) -> Snapshot:
        return cls(settings, settings.setup(), Population())

    @property
    def agents(self) -> tuple[Agent, ...]:
        return self.population.agents

    @cached_property
    def policy(self) -> Policy:
        return self.settings.learner.freeze(self.setup, self.population)

    @property
    def default_wealth(self) -> float:
        """What an agent has if its file does not say: the endowment, or else enough for any instance."""
        world = self.setup.world
        return self.population.endowment or world.top_reward(world.max_size)

    @property
    def is_economy(self) -> bool:
        """Whether its learner lets money decide."""
        return self.settings.recorded(("learner", self.settings.learner.name)).keys() >= PAYMENT_RULES

    def language(self, name: str) -> Language[Any] | None:
        return next((language for language in self.setup.languages if language.name == name), None)

    def recorded(self, section: Section) -> dict[str, Any]:
        """The options that its header stands for."""
        options, unstated = self.settings.recorded(section), self.unstated if section[0] == "learner" else ()
        fields = attrs.fields_dict(type(self.settings.sections[section]))
        return {
            key: value
            for key, value in options.items()
            if key not in unstated or value != fields[key].default
        }

    def holding(self, population: Population) -> Snapshot:
        return attrs.evolve(self, population=population)

    def with_agents(self, agents: Iterable[Agent]) -> Snapshot:
        return self.holding(attrs.evolve(self.population, agents=tuple(agents)))

    def untrained(self, seed: int = 0) -> Snapshot:
        """As many agents, which have learned nothing."""
        novices = self.settings.learner.untrained(self.setup, len(self.agents), f"untrained {seed}")
        return self.holding(attrs.evolve(novices, scene=self.population.scene))
