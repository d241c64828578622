"""Why an agent won or lost an auction, in words."""

from hayek.core.economy.departures.ties import BY_AGE, BY_CLOSING, BY_LENGTH, BY_RECORD, break_tie
from hayek.core.market.books import ABSTAINED, BARRED, NO_MOVE, NOT_ASKED, OVERRAN, REVISITED
from hayek.core.market.frozen import FrozenMarket, Sale
from hayek.core.population import Agent

NO_BID = {
    NO_MOVE: "it did not bid: its plan does nothing here",
    ABSTAINED: "it did not bid: its program abstained or ran out of steps, or it is merged and unpaid",
    REVISITED: "it could not bid: its plan ends in a state that this instance has been in",
    OVERRAN: "it could not bid: its plan passes the limit on actions",
    BARRED: "it could not bid: one of the `extra_rules` barred it",
    NOT_ASKED: "it was not asked: a creator never bids, and a merged agent only in the first auction",
}
TIES = {
    BY_CLOSING: "a plan that ends the instance yields to one that does not",
    BY_LENGTH: "lost to a shorter plan",
    BY_RECORD: "lost on its record: {:.4g} against {:.4g}",
    BY_AGE: "ties go to the lower id",
}


def verdict(market: FrozenMarket, agent: Agent, sale: Sale) -> str:
    """The sale must be the market's latest, and have this agent's offer."""
    if agent.id == sale.winner:
        return "it won"
    if agent.newborn:
        return "it is newborn, and a frozen newborn does not bid; remove its `newborn` flag"
    offer = sale.offers[agent.id]
    if offer < 0 or sale.winner is None:
        return NO_BID[offer]
    capped = " (all its wealth)" if offer == agent.wealth else ""
    if any(rule.prefers for rule in market.market.extra_rules):
        return f"it bid {offer:.9g}{capped}, and the `extra_rules` preferred a bid of {sale.bid:.9g}"
    if offer > 0 and market.market.floor.by_chance:
        return f"it bid {offer:.9g}{capped}, and was not drawn"
    if offer < sale.bid:
        return f"it was outbid: it bid {offer:.9g}{capped} against {sale.bid:.9g}"
    accounts, floor = market.market.books.accounts, market.market.floor
    winner = accounts[floor.owner]
    rule = break_tie(floor, accounts[market.market.slots()[agent.id]], winner, sale.stalled)[1]
    records = (
        agent.record[sale.stalled],
        winner.record_after_stall if sale.stalled else winner.record_after_raise,
    )
    return f"it tied at {offer:g}{capped}, and {TIES[rule].format(*records)}"
