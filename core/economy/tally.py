"""The economy's figures for the metrics table."""

import math

from hayek.core.economy.audit import entries
from hayek.core.market.market import Market


def sums(market: Market) -> dict[str, float]:
    return dict(zip(market.arrays.tally.dtype.names, market.arrays.tally[0].item(), strict=True))


def take_means(market: Market) -> dict[str, float]:
    """Over the instances since they were last taken."""
    total = sums(market)
    market.arrays.tally.fill(0)
    names = "solved", "auctions", "births", "first_bids", "last_bids", "payoff"
    return {name.replace("_bids", "_bid"): total[name] / max(1, total["instances"]) for name in names}


def accounts_report(market: Market) -> dict[str, float]:
    """The ledger, and each language's share of the wealth and of the wins since the last report."""
    accounts, tariffs = market.accounts(), market.books.tariffs
    wealth = math.fsum(account.wealth for account in accounts)
    wins = sum(tariff.wins for tariff in tariffs)
    report = {"agents": len(accounts), "wealth": wealth, "seed_wealth": market.ledger.seed_wealth}
    report |= entries(market.ledger)
    for index, language in enumerate(market.languages):
        own = [account.wealth for account in accounts if account.language == index]
        report[f"{language.name}_agents"] = len(own)
        report[f"{language.name}_wealth_share"] = math.fsum(own) / wealth if wealth else 0.0
        report[f"{language.name}_win_share"] = tariffs[index].wins / wins if wins else 0.0
        tariffs[index].wins = 0
    return report
