"""The places at which a plugin's rule has its say. It answers questions, and the economy moves the money."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any

from hayek.core.errors import HayekError, quoted
from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import Account
from hayek.core.options import revise
from hayek.core.plugin import Plugin
from hayek.core.state import Cells

Admits = Callable[[Account, Cells, bool], bool]
Prefers = Callable[[Account, Account, bool], bool]
Price = Callable[[Account, float, float], float]
Levy = Callable[[Account, float], float]
Dies = Callable[[Account, bool], bool]


class MarketRule(Plugin):
    """Sets any of these kernels in `__init__`. Each is handed the usual answer last, and returns its own."""

    #: `admits(agent, after, usual)`: may it bid `agent.offer` for a plan that ends in the state `after`?
    admits: Admits | None = None
    #: `prefers(agent, leader, usual)`: does its offer beat the leader's?
    prefers: Prefers | None = None
    #: `price(winner, second, usual)`: what it pays the seller. `second` is the next bid.
    price: Price | None = None
    #: `levy(agent, usual)`: its tax for this instance.
    levy: Levy | None = None
    #: `dies(agent, usual)`, once it has paid.
    dies: Dies | None = None

    def __init__(self, options: Any = None) -> None:
        self.options = self.Options() if options is None else options

    def parents(self, agents: Sequence[Account], rng: Random) -> Iterable[Account]:
        """Plain Python. Each of these has a child before the next instance, besides the usual births."""
        return ()


def read_rules(text: str, find: Callable[[str, str], type[Any]]) -> tuple[MarketRule, ...]:
    """From a setting such as `wealth-tax rate=0.01, no-closers`."""
    chosen: list[tuple[type[MarketRule], dict[str, str]]] = []
    for word in "=".join(map(str.strip, text.split("="))).replace(",", " ").split():
        key, equals, value = word.partition("=")
        if not equals:
            chosen.append((find("rule", word), {}))
        elif chosen:
            chosen[-1][1][key] = value
        else:
            raise HayekError(f"extra_rules must begin with a rule's name, not {quoted(word)}")
    return tuple(rule(revise(rule.Options(), values)) for rule, values in chosen)


def seam(rules: Sequence[MarketRule], name: str) -> tuple[Any, ...]:
    return tuple(own for rule in rules if (own := getattr(rule, name)))


def about_one(answers: Sequence[Any]) -> Any:
    """One kernel that asks each of `answers` in turn about an agent."""
    if not answers:
        return _usual_for_one
    earlier, last = about_one(answers[:-1]), answers[-1]
    return kernel(lambda agent, usual: last(agent, earlier(agent, usual)))


def about_two(answers: Sequence[Any]) -> Any:
    """The same, for an agent and one thing more."""
    if not answers:
        return _usual_for_two
    earlier, last = about_two(answers[:-1]), answers[-1]
    return kernel(lambda agent, other, usual: last(agent, other, earlier(agent, other, usual)))


@kernel
def _usual_for_one(agent: Account, usual: Any) -> Any:
    return usual


@kernel
def _usual_for_two(agent: Account, other: Any, usual: Any) -> Any:
    return usual
