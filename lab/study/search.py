"""Pruning's search: ever smaller populations that score about as well on a set of trials."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from random import Random

from hayek.core.population import Agent
from hayek.core.state import State
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.study.editing import rewritten
from hayek.lab.study.trials import Trials
from hayek.lab.study.widening import Guard, alone

WATCHED_INSTANCES = 300
SAMPLED_STATES = 120

#: A bid, and the state that its plan reaches.
Conduct = tuple[float, State]


class Search:
    def __init__(self, start: Snapshot, trials: Trials, allowed: float, note: Callable[[str], None]) -> None:
        self.snapshot, self._trials, self._note = start, trials, note
        self._record, self._limit = trials.first, 0.0
        score = trials.score(self._record)
        # A quarter, since the search fits these trials; and less where little is failed, since it would show.
        self._floor = score - min(allowed, 1 - score) / 4 if allowed else None
        self._won = trials.states(start, WATCHED_INSTANCES)
        self._guard = Guard(start, self._won)

    def stages(self, effort: float) -> Iterator[Snapshot]:
        """The safest steps come first, so that stepping back keeps them."""
        start = self._trials.work
        steps = (
            (self._drop_agents, 0),
            (self._drop_dead_code, 0.15),
            (self._drop_agents, 0.9),
            (self._drop_parts, 1),
        )
        for step, share in steps:
            self._limit = start + share * effort
            yield from step()

    @property
    def _spent(self) -> bool:
        return self._trials.work >= self._limit

    def _drop_agents(self) -> Iterator[Snapshot]:
        """Rare winners go first, in batches while that works. The idle go even when the effort is spent."""
        wins = self._trials.wins(self._record)
        waiting = sorted(
            (a.id for a in self.snapshot.agents if not a.pinned), key=lambda number: wins[number]
        )
        batch = sum(not wins[number] for number in waiting) or max(1, len(waiting) // 4)
        while waiting and not (self._spent and wins[waiting[0]]):
            leaving = set(waiting[:batch])
            if self._accept([agent for agent in self.snapshot.agents if agent.id not in leaving], leaving):
                yield self.snapshot
                waiting = waiting[batch:]
                batch = max(1, min(2 * batch, len(waiting) // 4))
            elif batch > 1:
                batch //= 2
            else:
                waiting = waiting[1:]

    def _drop_dead_code(self) -> Iterator[Snapshot]:
        """Parts that change nothing in a sample of states. Finding them needs no replay, so it is cheap."""
        rng, everywhere, trimmed = Random(0), list(chain(*self._won.values())), {}
        for agent in self.snapshot.agents:
            pools = self._won.get(agent.id, []), everywhere
            states = [state for pool in pools for state in rng.sample(pool, min(SAMPLED_STATES, len(pool)))]
            trimmed[agent.id] = agent if agent.pinned else self._trimmed(agent, states)
        batches = [list(trimmed)]
        while batches and (len(batches[-1]) == len(trimmed) or not self._spent):
            batch = batches.pop()
            if self._accept([trimmed[a.id] if a.id in batch else a for a in self.snapshot.agents]):
                yield self.snapshot
            elif len(batch) > 1:
                batches += batch[::2], batch[1::2]

    def _trimmed(self, agent: Agent, states: list[State]) -> Agent:
        """The guard is dear, so it sees only the result. A state that it objects to joins the sample."""
        conduct = list(self._conduct(agent, states))
        plain = rewritten(agent, self.snapshot.setup.language(agent.language).simplify(agent.program))
        while True:
            same = partial(self._behaves, conduct, states)
            start = plain if same(plain) else agent
            lesser = [start, *self._shrink(start, same, lambda: False)][-1]
            if lesser is agent or (state := self._guard.widened(lesser)) is None:
                return lesser
            if state in states:  # it reaches the same state by other moves
                return agent
            states, conduct = [state, *states], [*self._conduct(agent, [state]), *conduct]

    def _drop_parts(self) -> Iterator[Snapshot]:
        def holds(lesser: Agent) -> bool:
            return self._guard.widened(lesser) is None and self._accept(
                [lesser if agent.id == lesser.id else agent for agent in self.snapshot.agents]
            )

        for agent in self.snapshot.agents:
            if self._spent or agent.pinned:
                continue
            others = [other for other in self.snapshot.agents if other.id != agent.id]
            if self._accept(others, {agent.id}) or list(self._shrink(agent, holds, lambda: self._spent)):
                yield self.snapshot

    def _shrink(
        self, agent: Agent, good: Callable[[Agent], bool], stop: Callable[[], bool]
    ) -> Iterator[Agent]:
        language = self.snapshot.setup.language(agent.language)
        tried, words = 0, len(language.format(agent.program).split())
        parts = language.parts(agent.program)
        while not stop() and (part := next(parts, None)) is not None:
            lesser = rewritten(agent, language.simplify(part))
            if (fewer := len(language.format(lesser.program).split())) < words and good(lesser):
                agent, words, parts = lesser, fewer, islice(language.parts(lesser.program), tried, None)
                yield agent
            else:
                tried += 1

    def _conduct(self, agent: Agent, states: list[State]) -> Iterator[Conduct]:
        return ((sale.bid, sale.after) for sale in alone(self.snapshot, agent, states))

    def _behaves(self, conduct: list[Conduct], states: list[State], agent: Agent) -> bool:
        return all(old == new for old, new in zip(conduct, self._conduct(agent, states), strict=True))

    def _accept(self, agents: list[Agent], leaving: set[int] | None = None) -> bool:
        record = self._trials.replay(self.snapshot.with_agents(agents), self._record, leaving, self._floor)
        if record is not None:
            # Made again, since the one that played holds on to its market.
            self.snapshot, self._record = self.snapshot.with_agents(agents), record
            self._note(f"{len(agents)} agents")
        return record is not None
