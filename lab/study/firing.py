"""Which of an agent's rules made each part of its plan.

No language is asked. Each rule is run alone where the plan has got to, and the first that makes the plan's
next moves is the one that fired.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, zip_longest
from random import Random
from typing import NamedTuple

from attrs import frozen

from hayek.core.kernels.linking import link_world
from hayek.core.learner import Setup
from hayek.core.market.frozen import Sale
from hayek.core.market.what_if import Audition
from hayek.core.population import Agent
from hayek.core.state import State
from hayek.core.vocabulary import Use
from hayek.lab.activity import busy
from hayek.lab.study.anatomy import Rule, rules_of
from hayek.lab.study.sorting import Kind, Sorter

RUNS = 8000  # of single rules, to find their roles
LONGEST = 400  # firings of one win


@frozen
class RuleRole:
    """What a rule does when it fires."""

    #: The rule.
    text: str
    #: The agents in which it fired, the most often first.
    agents: list[int]
    #: Its share of the firings.
    share: float
    #: What most of its firings did, as for an agent's role; "idle" if it never fired.
    role: str
    does: str


class Firing(NamedTuple):
    #: The rule's place in the program, from 0.
    place: int
    before: State
    moves: Sequence[Use]
    after: State


class RuleReader:
    def __init__(self, setup: Setup) -> None:
        self._setup, self._call = setup, link_world(setup.world.vocabulary)
        self._rules: dict[int, list[Rule]] = {}

    @cached_property
    def audition(self) -> Audition:
        return Audition(self._setup)

    def rules(self, agent: Agent) -> list[Rule]:
        if agent.id not in self._rules:
            self._rules[agent.id] = rules_of(self._setup.language(agent.language), agent.program)
        return self._rules[agent.id]

    def firings(self, agent: Agent, sale: Sale) -> Iterator[Firing]:
        """They stop short where no rule alone makes the next moves, as after a throw of the dice."""
        state, done = sale.before, 0
        while done < len(sale.moves) and (found := self._next(agent, state, sale.moves, done)):
            place, moves = found
            done += len(moves)
            after = sale.after if done == len(sale.moves) else self._after(state, moves)
            yield Firing(place, state, moves, after)
            state = after

    def _next(self, agent: Agent, state: State, plan: list[Use], done: int) -> tuple[int, list[Use]] | None:
        rules = self.rules(agent)
        for place, rule in enumerate(rules):
            most = rule.moves or None
            if len(rules) == 1:
                return place, plan[done:][:most]
            moves = self.audition.plan(agent, rule.alone, state, most).moves[:most]
            if moves and moves == plan[done : done + len(moves)]:
                return place, moves
        return None

    def _after(self, state: State, moves: Sequence[Use]) -> State:
        after = state[:]
        for move in moves:
            number, *arguments = move.encoded
            self._call(number, after, *arguments)
        return after


class RuleCensus:
    """Looks into each agent's wins in turn, and weighs those by how many they stand for."""

    def __init__(
        self, reader: RuleReader, sorter: Sorter, wins: Sequence[tuple[Agent, Sequence[Sale]]]
    ) -> None:
        self._reader, rng = reader, Random(0)
        queues = [
            [(agent, sale) for sale in rng.sample(own, len(own))]
            for agent, own in wins
            if reader.rules(agent)
        ]
        seen, runs = Counter[int](), 0
        kinds: defaultdict[tuple[int, str, int], Counter[Kind]] = defaultdict(Counter)
        with busy("finding which rules fire"):
            for agent, sale in filter(None, chain(*zip_longest(*queues))):
                if runs > RUNS and seen[agent.id]:
                    break
                seen[agent.id] += 1
                for place, before, moves, after in islice(
                    reader.firings(agent, sale), LONGEST if runs < RUNS else LONGEST // 40
                ):
                    kinds[agent.id, reader.rules(agent)[place].text, place][
                        sorter.kind(before, moves, after)
                    ] += 1
                    runs += place + 1
        weights = {agent.id: len(own) / seen[agent.id] for agent, own in wins if seen[agent.id]}
        self._fired = {
            key: {kind: n * weights[key[0]] for kind, n in own.items()} for key, own in kinds.items()
        }

    def overall(self) -> list[RuleRole]:
        """Each rule that fired, once however many agents have it, the busiest first."""
        alike: defaultdict[str, list[tuple[int, dict[Kind, float]]]] = defaultdict(list)
        for (number, text, _), kinds in self._fired.items():
            alike[text].append((number, kinds))
        total = sum(sum(kinds.values()) for kinds in self._fired.values())
        return sorted((_role(text, own, total) for text, own in alike.items()), key=lambda rule: -rule.share)

    def of(self, agent: Agent) -> list[RuleRole]:
        """Its rules, in their order."""
        keys = [(agent.id, rule.text, place) for place, rule in enumerate(self._reader.rules(agent))]
        total = sum(sum(self._fired.get(key, {}).values()) for key in keys)
        return [
            _role(key[1], [(agent.id, self._fired[key])] if key in self._fired else [], total) for key in keys
        ]


def _role(text: str, fired: list[tuple[int, dict[Kind, float]]], total: float) -> RuleRole:
    if not fired:
        return RuleRole(text, [], 0.0, "idle", "never fired here")
    agents, kinds = defaultdict[int, float](float), defaultdict[Kind, float](float)
    for number, own in fired:
        for kind, weight in own.items():
            agents[number] += weight
            kinds[kind] += weight
    ranked = sorted(agents, key=lambda number: -agents[number])
    return RuleRole(text, ranked, sum(kinds.values()) / total, *max(kinds, key=kinds.__getitem__))
