"""Sorts agents into roles by what they do, ranks them by what is lost without them, and describes one."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from math import inf
from random import Random
from statistics import fmean

import attrs

from hayek.core.errors import HayekError
from hayek.core.market.frozen import Sale
from hayek.core.population import SEED, Agent
from hayek.core.state import SIZE
from hayek.lab.activity import busy
from hayek.lab.allowance import Allowance
from hayek.lab.evaluation import Sizes, checked_count, checked_sizes, needed_sizes, whole
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.writing import write_agent
from hayek.lab.runs.ancestry import ancestry_of
from hayek.lab.study.bids import BidReader
from hayek.lab.study.facts import facts_of
from hayek.lab.study.findings import Conduct, Explanation, Importance, Profile, Role
from hayek.lab.study.firing import RuleCensus, RuleReader
from hayek.lab.study.gauges import numeric_senses
from hayek.lab.study.importance import Loss, losses
from hayek.lab.study.observing import Observation
from hayek.lab.study.plans import macros_of, stages_of
from hayek.lab.study.showing import find_agent
from hayek.lab.study.sorting import Kind, Sorter
from hayek.lab.study.trimming import trimmed

WATCHING, REPLAYING, TRIMMING = 1.8, 1.6, 0.8  # seconds allowed
REPLAYS = 30  # times the cost of watching, at most: a few instances do not need seconds
ASKED_SIZES = 3  # programs are asked for their bids at the smallest few, where that is quick
OWN_STATES, OTHER_STATES = 40, 60  # in which a step must do nothing, to be left out
TRIMMED, MACROS = 3, 5
RARE_MOVE = 0.05  # a win


def explain(
    run: Source,
    agent: int | None = None,
    *,
    size: Sizes = None,
    count: int | None = None,
    seed: int = 0,
    effort: float = 1,
) -> Explanation:
    """Watches the frozen population. An agent's role is what most of its wins did.

    With no `count` it plays 100 instances of each size, or as many as fit in a few seconds. It takes as long
    again to find what is lost without each agent. `effort` multiplies both times, and may be infinite.
    """
    effort, snapshot = checked_effort(effort), load(run)
    chosen = None if agent is None else find_agent(snapshot, agent)
    sizes = sorted(set(checked_sizes(snapshot.setup.world, size)))
    with busy("explaining"):
        seconds = WATCHING * effort if count is None else inf
        seen = Observation(
            snapshot, sizes, needed_sizes(size, sizes), checked_count(count), whole("seed", seed), seconds
        )
        return Study(seen, effort, chosen).explanation()


def checked_effort(effort: float) -> float:
    if not effort > 0:
        raise HayekError(f"effort must be above 0, not {effort}")
    return effort


class Study:
    def __init__(self, seen: Observation, effort: float, chosen: Agent | None = None) -> None:
        self._snapshot, self._seen, self._chosen = seen.snapshot, seen, chosen
        self._setup, self._world = seen.snapshot.setup, seen.snapshot.setup.world
        self._agents = {agent.id: agent for agent in seen.snapshot.agents}
        #: By id, the followed wins. The most frequent winner comes first.
        self._won = {
            number: [each.win.sale for each in seen.followed[number]]
            for number in sorted(seen.wins, key=lambda number: (-seen.wins[number], number))
        }
        self._sales = [sale for own in self._won.values() for sale in own]
        self._sorter = Sorter(self._world, seen.endings, self._sales)
        small = max(each.instance[SIZE] for size in seen.sizes[:ASKED_SIZES] for each in seen.played[size])
        states = [sale.before for sale in self._sales if sale.before[SIZE] <= small]
        self._bids = BidReader(self._setup, numeric_senses(self._world), states)
        self._reader = RuleReader(self._setup)

        self._members: defaultdict[Kind, list[int]] = defaultdict(list)
        for number, own in self._won.items():
            kinds = Counter(self._sorter.kind(sale.before, sale.moves, sale.after) for sale in own)
            self._members[kinds.most_common(1)[0][0]].append(number)
        self._roles = {number: name for (name, _), ids in self._members.items() for number in ids}
        groups = [[chosen.id]] if chosen else [*self._members.values(), *([number] for number in self._won)]
        allowance = Allowance(
            effort * min(Allowance.of(self._snapshot, REPLAYING).seconds, REPLAYS * seen.cost)
        )
        self._losses = losses(self._snapshot, seen.played, dict.fromkeys(map(frozenset, groups)), allowance)
        shown = [*(ids[0] for ids in self._members.values()), *self._ranked()[:TRIMMED]]
        self._plain = self._plain_texts(list(self._won.keys() & {chosen.id}) if chosen else shown, effort)

    def explanation(self) -> Explanation:
        seen, progress = self._seen, self._seen.endings.progress
        found = Explanation(
            facts=[],
            sizes=seen.sizes,
            instances=sum(result.count for result in seen.results),
            solved=sum(result.solved for result in seen.results),
            measure=seen.results[0].measure,
            progress=progress and progress.name,
            roles=self._described_roles(),
            ranking=self._ranking(),
            idle=[number for number in self._agents if number not in seen.wins],
            bids=self._bids.shared(self._snapshot.agents, seen.wins),
            rules=self.rules.overall(),
            stages=stages_of(self._world, self._sales, (lost.end for lost in seen.endings.lost)),
            failures=seen.endings.groups(),
            results=[result.as_dict() for result in seen.results],
            trained_on=any(result.trained_on for result in seen.results),
            note=self._world.caveat,
            shortfall=seen.shortfall,
            wins=seen.wins.total(),
            followed=len(self._sales),
            payments=seen.payments,
            agent=self._profile(self._chosen) if self._chosen else None,
        )
        return attrs.evolve(found, facts=facts_of(self._snapshot, found))

    @cached_property
    def rules(self) -> RuleCensus:
        ids = self._won.keys() & {self._chosen.id} if self._chosen else self._won
        return RuleCensus(self._reader, self._sorter, [(self._agents[each], self._won[each]) for each in ids])

    def _loss(self, *ids: int) -> Loss | None:
        return self._losses.get(frozenset(ids))

    def _described_roles(self) -> list[Role]:
        conducts = {kind: self._conduct(ids) for kind, ids in self._members.items()}
        profit = sum(max(0, conduct.profit) for conduct in conducts.values()) or 1
        roles = []
        for kind, conduct in sorted(conducts.items(), key=lambda item: item[1].when):
            ids = self._members[kind]
            shares = conduct.wins / len(self._sales), max(0, conduct.profit) / profit
            own_bid = self._bid(ids[:1]) if len(ids) > 1 else conduct.bid
            roles.append(
                Role(*kind, ids, *shares, conduct, self._plain.get(ids[0], ""), own_bid, self._loss(*ids))
            )
        return roles

    def _ranked(self) -> list[int]:
        """Of equal losses, the more frequent winner's comes first."""
        return sorted(
            self._won, key=lambda number: -round(loss.mean, 9) if (loss := self._loss(number)) else 0
        )

    def _ranking(self) -> list[Importance]:
        return [
            Importance(
                number,
                self._roles[number],
                self._seen.wins[number],
                self._loss(number),
                macros_of(self._world, self._won[number], 1)[0],
                self._plain[number] if place < TRIMMED and not self._chosen else "",
            )
            for place, number in enumerate(self._ranked())
        ]

    def _profile(self, agent: Agent) -> Profile:
        def partners(ids: Iterable[int | None], nobody: str) -> dict[str, int]:
            return dict(Counter(nobody if each is None else self._roles[each] for each in ids).most_common())

        wins = [each.win for each in self._seen.followed.get(agent.id, ())]
        trade = {
            "paid": sum(win.sale.payment.paid for win in wins),
            "received": sum(win.resale for win in wins),
            "rewards": sum(win.sale.payment.reward for win in wins),
            "profit": sum(win.profit for win in wins),
        }
        if shares := sum(sale.payment.reward for sale in self._sales if agent.id in sale.payment.sharers):
            trade["shares"] = shares
        ancestry = ancestry_of(self._snapshot, agent)
        first = ancestry[-1].forebear
        return Profile(
            id=agent.id,
            text=write_agent(self._snapshot, agent),
            plain=self._plain.get(agent.id, ""),
            role=self._roles.get(agent.id),
            loss=self._loss(agent.id) if wins else None,
            lineage=[
                *(str(birth.id) for birth in ancestry[1:]),
                "Seed" if first == SEED else f"{first} (gone)",
            ],
            ancestry=ancestry,
            children=[each.id for each in self._snapshot.agents if agent.id in (each.source, each.parent)],
            accounts={"wealth": agent.wealth, "stake": agent.stake, "wins": agent.wins, "born": agent.born},
            wins=self._seen.wins[agent.id],
            trade=trade,
            conduct=self._conduct([agent.id]) if wins else None,
            buys_from=partners((win.sale.seller for win in wins), "the world"),
            sells_to=partners((win.buyer for win in wins), "nobody"),
            macros=macros_of(self._world, self._won.get(agent.id, []), MACROS),
            rules=self.rules.of(agent),
        )

    def _conduct(self, ids: list[int]) -> Conduct:
        wins = [each for number in ids for each in self._seen.followed[number]]
        moves = Counter[str]()  # a world may give several moves one name, and some none
        for move, times in Counter(move.encoded for each in wins for move in each.win.sale.moves).items():
            if name := self._world.write_move(self._world.vocabulary.use(*move)):
                moves[name] += times
        actions = {
            move: times / len(wins)
            for place, (move, times) in enumerate(moves.most_common(4))
            if times / len(wins) >= RARE_MOVE or not place
        }
        when, profit = fmean(each.when for each in wins), sum(each.win.profit for each in wins)
        return Conduct(len(wins), profit, when, actions, self._bid(ids))

    def _bid(self, ids: list[int]) -> str:
        return self._bids.rule([(self._agents[number], sale) for number in ids for sale in self._won[number]])

    def _plain_texts(self, ids: list[int], effort: float) -> dict[int, str]:
        """Without their accounts. The short go first, and leave their time to the long."""
        snapshot, texts, allowance = self._snapshot, dict[int, str](), Allowance(TRIMMING * effort)
        agents = sorted(
            map(self._agents.__getitem__, set(ids)), key=lambda each: len(write_agent(snapshot, each))
        )
        with busy("finding the steps that never happen"):
            for done, agent in enumerate(agents):
                sales = _some(self._won[agent.id], OWN_STATES) + _some(self._sales, OTHER_STATES)
                language, states = self._setup.language(agent.language), [sale.before for sale in sales]
                bare = Agent(
                    agent.id,
                    agent.language,
                    agent.program,
                    snapshot.default_wealth,
                    agent.bid,
                    notes=agent.notes,
                )
                plain = trimmed(
                    self._reader.audition, language, bare, states, allowance.part(len(agents) - done)
                )
                texts[agent.id] = write_agent(snapshot, plain)
        return texts


def _some(sales: list[Sale], count: int) -> list[Sale]:
    return Random(0).sample(sales, min(count, len(sales)))
