"""Finds the agents that lose auctions for want of money.

No bid can pass the bidder's wealth, so one that was bred on small rewards falls silent in a large instance.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from hayek.core.market.frozen import Sale
from hayek.core.market.what_if import Audition
from hayek.core.state import State
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.study.markets import market_of

SAMPLED, ASKED, NAMED = (
    60,
    50,
    3,
)  # auctions; the agents with the most wins in training; those in the sentence


def poverty(snapshot: Snapshot, start: State, sales: Sequence[Sale]) -> Iterator[str]:
    """A sentence about one instance's sales, if it has anything to say."""
    top = max(sale.bid for sale in sales)
    poor = [agent for agent in snapshot.agents if 0 < agent.wealth <= top and not agent.newborn]
    poor = sorted(poor, key=lambda agent: -agent.wins)[:ASKED]
    if not poor:
        return
    places = sorted(Random(0).sample(range(len(sales)), min(SAMPLED, len(sales))))
    audition, missed, auctions = Audition(snapshot.setup), Counter[int](), set[int]()
    for sale in market_of(snapshot).sales_at(start, places, offers=True):
        for agent in poor:
            if sale.offers[agent.id] == agent.wealth and agent.id != sale.winner:
                bid = audition.plan(agent, agent.program, sale.before).bid if agent.bid is None else agent.bid
                if bid is not None and bid > sale.bid:
                    missed[agent.id] += 1
                    auctions.add(sale.place)
    if missed:
        wealth = {agent.id: agent.wealth for agent in poor}
        named = ", ".join(
            f"agent {each} (wealth {wealth[each]:.4g}) in {n}" for each, n in missed.most_common(NAMED)
        )
        among = f"{len(places)} {'sampled ' * (len(places) < len(sales))}auction{'s' * (len(places) > 1)}"
        yield f"In {len(auctions)} of {among}, a loser lacked only the wealth to bid the most: {named}."
