"""Sorts agents into roles by what they do, and gives one agent's lineage and accounts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from statistics import fmean
from typing import Any

from attrs import frozen

from hayek.core.population import SEED, Agent
from hayek.core.state import SIZE
from hayek.lab.evaluation import COUNT, Sizes, checked_count, checked_sizes
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_agent
from hayek.lab.study.bids import BidReader
from hayek.lab.study.editing import rewritten
from hayek.lab.study.observing import Observation
from hayek.lab.study.showing import find_agent
from hayek.lab.study.sorting import Sorter

ASKED_SIZES = 3  # programs are asked for their bids at the smallest few, where that is quick


@frozen
class Conduct:
    """What some followed wins have in common."""

    wins: int
    profit: float
    #: The mean place in an instance, from 0 to 1.
    when: float
    #: The commonest moves, with how many of each a win makes.
    actions: dict[str, float]
    bid: str


@frozen
class Role:
    name: str
    does: str
    #: Ids, the most frequent winner first.
    members: list[int]
    #: Of the followed wins.
    win_share: float
    #: Of the profit of the roles that make one; 0 for a role that makes a loss.
    profit_share: float
    conduct: Conduct
    #: The most frequent winner, simplified, and how its own bid goes.
    typical: str
    typical_bid: str

    @property
    def profit(self) -> str:
        return "a loss" if round(self.conduct.profit, 9) < 0 else f"{self.profit_share:.0%}"


@frozen
class Profile:
    id: int
    text: str
    role: str | None
    #: Whose variant it is, and so on back, as far as the first forebear that has died or is Seed.
    lineage: list[str]
    children: list[int]
    #: From training.
    accounts: dict[str, float]
    #: In all the instances played.
    wins: int
    #: Over the followed wins.
    trade: dict[str, float]
    conduct: Conduct | None
    buys_from: dict[str, int]
    sells_to: dict[str, int]


@frozen
class Explanation:
    sizes: list[int]
    instances: int
    solved: int
    roles: list[Role]
    #: The agents that won nothing in any of the instances.
    idle: list[int]
    #: For each size, in `eval`'s form. A fixed stock's trained-on instances have entries of their own.
    results: list[dict[str, Any]]
    #: Whether training deals any of the instances, and what the world says of evaluation's.
    trained_on: bool
    note: str
    #: How many auctions were won, and how many of those wins the roles' figures come from.
    wins: int
    followed: int
    #: By which rules profits are reckoned.
    payments: str
    agent: Profile | None = None

    @property
    def basis(self) -> list[str]:
        """Sentences that say where the figures come from."""
        lines, sizes = [], ", ".join(map(str, self.sizes))
        for trained_on, group in groupby(self.results, itemgetter("trained_on")):
            results = list(group)
            count, distinct, solved = (
                sum(r[key] for r in results) for key in ("count", "distinct", "solved")
            )
            kind = "trained-on " if trained_on else "held-out " if self.trained_on else ""
            repeats = f" ({distinct} distinct)" * (distinct < count)
            measure = next(iter(results[0]["measures"]))
            mean = fmean(result["measures"][measure] for result in results)
            outcome = (
                f"{solved} of them solved" if measure == "solved" else f"with a mean {measure} of {mean:.3g}"
            )
            lines.append(f"Over {count} {kind}instances{repeats} of size {sizes}, {outcome}.")
        if self.note and not self.trained_on:
            lines.append(f"Note: {self.note}.")
        if self.followed < self.wins:
            lines.append(
                f"Of their {self.wins:,} wins, {self.followed:,} were followed for the figures below."
            )
        return [*lines, self.payments]


def explain(
    run: Source, agent: int | None = None, *, size: Sizes = None, count: int = COUNT, seed: int = 0
) -> Explanation:
    """Watches the frozen population. An agent's role is what most of its wins did."""
    snapshot = load(run)
    chosen = None if agent is None else find_agent(snapshot, agent)
    sizes = sorted(set(checked_sizes(snapshot.setup.world, size)))
    seen = Observation(snapshot, sizes, checked_count(count), seed)
    study = _Study(snapshot, seen, sizes)
    roles = study.roles()
    return Explanation(
        sizes,
        instances=sum(result.count for result in seen.results),
        solved=sum(result.solved for result in seen.results),
        roles=roles,
        idle=[each.id for each in snapshot.agents if each.id not in seen.wins],
        results=[result.as_dict() for result in seen.results],
        trained_on=any(result.trained_on for result in seen.results),
        note=snapshot.setup.world.caveat,
        wins=seen.wins.total(),
        followed=sum(role.conduct.wins for role in roles),
        payments=seen.payments,
        agent=study.profile(chosen, roles) if chosen else None,
    )


class _Study:
    def __init__(self, snapshot: Snapshot, seen: Observation, sizes: Sequence[int]) -> None:
        self._snapshot, self._seen = snapshot, seen
        self._agents = {agent.id: agent for agent in snapshot.agents}
        self._sorter = Sorter(snapshot.setup.world, seen.advances)
        self._sales = [each.win.sale for own in seen.followed.values() for each in own]
        small = [sale.before for sale in self._sales if sale.before[SIZE] <= sizes[:ASKED_SIZES][-1]]
        self._bids = BidReader(snapshot.setup, self._sorter.senses, small)

    def roles(self) -> list[Role]:
        seen = self._seen
        members: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for number in sorted(seen.wins, key=lambda number: (-seen.wins[number], number)):
            kinds = Counter(self._sorter.kind(each.win.sale) for each in seen.followed[number])
            members[kinds.most_common(1)[0][0]].append(number)

        conducts = {kind: self._conduct(ids) for kind, ids in members.items()}
        profit = sum(max(0, conduct.profit) for conduct in conducts.values()) or 1
        roles = []
        for kind, conduct in sorted(conducts.items(), key=lambda item: item[1].when):
            ids = members[kind]
            shares = conduct.wins / len(self._sales), max(0, conduct.profit) / profit
            own_bid = self._bid(ids[:1]) if len(ids) > 1 else conduct.bid
            roles.append(
                Role(*kind, ids, *shares, conduct, _plain_text(self._snapshot, self._agents[ids[0]]), own_bid)
            )
        return roles

    def profile(self, agent: Agent, roles: list[Role]) -> Profile:
        names = {member: role.name for role in roles for member in role.members}

        def partners(ids: Iterable[int | None], nobody: str) -> dict[str, int]:
            return dict(Counter(nobody if number is None else names[number] for number in ids).most_common())

        wins = [each.win for each in self._seen.followed.get(agent.id, ())]
        accounts = {"wealth": agent.wealth, "stake": agent.stake, "wins": agent.wins, "born": agent.born}
        trade = {
            "paid": sum(win.sale.payment.paid for win in wins),
            "received": sum(win.resale for win in wins),
            "rewards": sum(win.sale.payment.reward for win in wins),
            "profit": sum(win.profit for win in wins),
        }
        if shares := sum(sale.payment.reward for sale in self._sales if agent.id in sale.payment.sharers):
            trade["shares"] = shares
        return Profile(
            agent.id,
            write_agent(self._snapshot, agent),
            names.get(agent.id),
            _lineage(agent, self._agents),
            [each.id for each in self._snapshot.agents if agent.id in (each.source, each.parent)],
            accounts,
            self._seen.wins[agent.id],
            trade,
            self._conduct([agent.id]) if wins else None,
            partners((win.sale.seller for win in wins), "the world"),
            partners((win.buyer for win in wins), "nobody"),
        )

    def _conduct(self, ids: list[int]) -> Conduct:
        wins = [each for number in ids for each in self._seen.followed[number]]
        moves = Counter(
            self._snapshot.setup.world.write_move(move) for each in wins for move in each.win.sale.moves
        )
        actions = {move: times / len(wins) for move, times in moves.most_common(4)}
        when, profit = fmean(each.when for each in wins), sum(each.win.profit for each in wins)
        return Conduct(len(wins), profit, when, actions, self._bid(ids))

    def _bid(self, ids: list[int]) -> str:
        followed = self._seen.followed
        return self._bids.rule(
            [(self._agents[number], each.win.sale) for number in ids for each in followed[number]]
        )


def _plain_text(snapshot: Snapshot, agent: Agent) -> str:
    """Simplified, and without its accounts."""
    bare = Agent(
        agent.id, agent.language, agent.program, snapshot.default_wealth, agent.bid, notes=agent.notes
    )
    return write_agent(
        snapshot, rewritten(bare, snapshot.setup.language(agent.language).simplify(agent.program))
    )


def _lineage(agent: Agent, living: dict[int, Agent]) -> list[str]:
    line = [agent.id]
    while (forebear := agent.source or agent.parent) in living and forebear not in line:
        line.append(forebear)
        agent = living[forebear]
    return [*map(str, line[1:]), "Seed" if forebear == SEED else f"{forebear} (gone)"]
