"""A rule for the economy: `hayek train --set extra_rules="wealth-tax rate=0.001"`."""

from attrs import frozen

import hayek


@frozen
class WealthTaxOptions:
    rate: float = hayek.setting(0.0001, "The share of its savings that an agent pays each instance.", high=1)


class WealthTax(hayek.MarketRule):
    """Taxes what an agent has above its stake, so that nobody lives for ever on one old success."""

    name = "wealth-tax"
    Options = WealthTaxOptions

    def __init__(self, options: WealthTaxOptions | None = None) -> None:
        super().__init__(options)
        rate: float = self.options.rate

        @hayek.kernel
        def levy(agent: hayek.Account, usual: float) -> float:
            return usual + rate * max(0.0, agent.wealth - agent.stake)

        self.levy = levy


@hayek.hookimpl
def hayek_rules() -> list[type[hayek.MarketRule]]:
    return [WealthTax]
