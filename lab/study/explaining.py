"""Sorts agents into roles by what they do, and gives one agent's lineage and accounts."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import itemgetter
from statistics import correlation, fmean, linear_regression

from attrs import frozen

from hayek.core.population import SEED, Agent
from hayek.core.state import SIZE
from hayek.lab.evaluation import COUNT, Sizes, checked_count, checked_sizes
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_agent
from hayek.lab.study.editing import rewritten
from hayek.lab.study.markets import telling_sizes
from hayek.lab.study.observing import Gauge, Observation, Win
from hayek.lab.study.showing import find_agent

CLOSE_FIT = 0.5  # of the variance


@frozen
class Conduct:
    """What some wins have in common."""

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
    win_share: float
    #: Of the profit of the roles that make one; a loss is negative.
    profit_share: float
    conduct: Conduct
    #: The most frequent winner, simplified, and how its own bid goes.
    typical: str
    typical_bid: str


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
    #: Over the instances played.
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
    #: The agents that won nothing.
    idle: list[int]
    agent: Profile | None = None


def explain(
    run: Source, agent: int | None = None, *, size: Sizes = None, count: int = COUNT, seed: int = 0
) -> Explanation:
    """Watches the frozen population. An agent's role is what most of its wins did."""
    snapshot = load(run)
    chosen = None if agent is None else find_agent(snapshot, agent)
    sizes = telling_sizes(snapshot) if size in (None, ()) else list(checked_sizes(snapshot.setup.world, size))
    seen = Observation(snapshot, sizes, checked_count(count), seed)
    wins: defaultdict[int, list[Win]] = defaultdict(list)
    for win in seen.wins:
        wins[win.agent].append(win)
    members: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for number, own in sorted(wins.items(), key=lambda item: (-len(item[1]), item[0])):
        members[Counter(seen.kind(win.sale) for win in own).most_common(1)[0][0]].append(number)

    conducts = {
        kind: _conduct(snapshot, seen, [w for n in ids for w in wins[n]]) for kind, ids in members.items()
    }
    profit = sum(max(0, conduct.profit) for conduct in conducts.values()) or 1
    roles = []
    for kind, conduct in sorted(conducts.items(), key=lambda item: item[1].when):
        typical = find_agent(snapshot, members[kind][0])
        shares = conduct.wins / len(seen.wins), conduct.profit / profit
        own_bid = _bid_rule(wins[typical.id], seen.senses)
        roles.append(Role(*kind, members[kind], *shares, conduct, _plain_text(snapshot, typical), own_bid))
    idle = [each.id for each in snapshot.agents if each.id not in wins]
    profile = _profile(snapshot, chosen, seen, wins[chosen.id], roles) if chosen else None
    return Explanation(sizes, seen.instances, seen.solved, roles, idle, profile)


def _conduct(snapshot: Snapshot, seen: Observation, wins: list[Win]) -> Conduct:
    moves = Counter(snapshot.setup.world.write_move(move) for win in wins for move in win.sale.moves)
    actions = {move: times / len(wins) for move, times in moves.most_common(4)}
    when, profit = fmean(win.when for win in wins), sum(win.profit for win in wins)
    return Conduct(len(wins), profit, when, actions, _bid_rule(wins, seen.senses))


def _bid_rule(wins: list[Win], senses: dict[str, Gauge]) -> str:
    """The best straight line through the bids, against one sense of the state that the plan reached."""
    bids = [win.sale.bid for win in wins]
    if min(bids) == max(bids):
        return f"always {bids[0]:.4g}"
    best, rule = CLOSE_FIT, f"{min(bids):.3g} to {max(bids):.3g}, following no one sense"
    for name, gauge in (senses | {"size": itemgetter(SIZE)}).items():
        values = [gauge(win.sale.after) for win in wins]
        if len(set(values)) > 1 and (fit := correlation(values, bids) ** 2) > best + 1e-9:
            slope, intercept = linear_regression(values, bids)
            line = f"{slope:.3g} * {name} + {round(intercept, 6) + 0.0:.3g}".replace("+ -", "- ")
            best, rule = fit, line if fit > 0.9999 else f"about {line} (R2 {fit:.2f})"
    return rule


def _plain_text(snapshot: Snapshot, agent: Agent) -> str:
    """Simplified, and without its accounts."""
    bare = Agent(
        agent.id, agent.language, agent.program, snapshot.default_wealth, agent.bid, notes=agent.notes
    )
    return write_agent(
        snapshot, rewritten(bare, snapshot.setup.language(agent.language).simplify(agent.program))
    )


def _profile(
    snapshot: Snapshot, agent: Agent, seen: Observation, wins: list[Win], roles: list[Role]
) -> Profile:
    names = {member: role.name for role in roles for member in role.members}

    def partners(ids: Iterable[int | None], nobody: str) -> dict[str, int]:
        return dict(Counter(nobody if number is None else names[number] for number in ids).most_common())

    accounts = {"wealth": agent.wealth, "stake": agent.stake, "wins": agent.wins, "born": agent.born}
    trade = {
        "paid": sum(win.sale.bid for win in wins),
        "received": sum(win.resale for win in wins),
        "rewards": sum(win.sale.reward for win in wins),
        "profit": sum(win.profit for win in wins),
    }
    return Profile(
        agent.id,
        write_agent(snapshot, agent),
        names.get(agent.id),
        _lineage(agent, {each.id: each for each in snapshot.agents}),
        [each.id for each in snapshot.agents if agent.id in (each.source, each.parent)],
        accounts,
        trade,
        _conduct(snapshot, seen, wins) if wins else None,
        partners((win.seller for win in wins), "the world"),
        partners((win.buyer for win in wins), "nobody"),
    )


def _lineage(agent: Agent, living: dict[int, Agent]) -> list[str]:
    line = [agent.id]
    while (forebear := agent.source or agent.parent) in living and forebear not in line:
        line.append(forebear)
        agent = living[forebear]
    return [*map(str, line[1:]), "Seed" if forebear == SEED else f"{forebear} (gone)"]
