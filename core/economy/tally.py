"""The economy's figures for the metrics table."""

import math

from attrs import define

from hayek.core.economy.audit import entries
from hayek.core.market.market import Market


@define
class Tally:
    """Sums over the instances since the last report."""

    instances: int = 0
    solved: int = 0
    auctions: int = 0
    first_bids: float = 0.0
    last_bids: float = 0.0
    payoff: float = 0.0
    births: int = 0

    def means(self) -> dict[str, float]:
        count = max(1, self.instances)
        return {
            "solved": self.solved / count,
            "auctions": self.auctions / count,
            "births": self.births / count,
            "first_bid": self.first_bids / count,
            "last_bid": self.last_bids / count,
            "payoff": self.payoff / count,
        }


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
