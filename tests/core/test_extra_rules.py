"""A plugin's rule has its say at each seam, and cannot unbalance the ledger."""

import math
from importlib.metadata import EntryPoint

import pytest
from hayek_wealth_tax import WealthTax
from samples import economy, trained

import hayek
from hayek.core.economy.audit import audit
from hayek.lab.populations.reading import read_population
from hayek.plugins.registry import Registry

ONE = "(a)()(a)()"
AGENTS = """
agent 1 sexpr wealth=10 stake=4
 (act (grab 2) (drop 1)) (bid 0.25)
agent 2 sexpr wealth=10
 (act (done)) (bid (* 0.75 (num-correct)))
"""


def rule(**answers):
    kernels = {name: staticmethod(hayek.kernel(answer)) for name, answer in answers.items()}
    return hayek.register(type("Own", (hayek.MarketRule,), {"name": "own", **kernels})).name


def wealth_after_one(extra_rules, compiled=False):
    learner = economy(start=AGENTS, tax=0, profit_share=0, extra_rules=extra_rules, compiled=compiled)
    learner.market.sell(learner.market.world.read(ONE))
    learner.market.settle(0)
    assert audit(learner.market) == pytest.approx(0)
    return {agent.id: pytest.approx(agent.wealth) for agent in learner.population().agents}


def test_the_example_arrives_through_its_hook_and_taxes_savings():
    registry = Registry([EntryPoint("wealth-tax", "hayek_wealth_tax", "hayek")])
    hayek.register(registry.find("rule", "wealth-tax"))
    assert wealth_after_one("") == {1: 10.5, 2: 10.25}
    assert wealth_after_one("wealth-tax rate=0.5", compiled=True) == {1: 7.25, 2: 5.125}
    assert wealth_after_one("Wealth-Tax rate = 0.5, wealth-tax rate=0.25") == {1: 5.625, 2: 2.5625}


@pytest.mark.parametrize(
    ("answers", "wealth"),
    [
        ({"admits": lambda agent, after, usual: after[hayek.STATUS] == hayek.RUNNING}, {1: 9.75, 2: 10}),
        ({"prefers": lambda agent, leader, usual: agent.offer < leader.offer}, {1: 10, 2: 10}),
        ({"price": lambda winner, second, usual: 2 * usual}, {1: 11, 2: 9.5}),
        ({"dies": lambda agent, usual: agent.id == 1}, {2: 10.25}),
    ],
    ids=["admits", "prefers", "price", "dies"],
)
def test_each_seam_is_heard(answers, wealth):
    assert wealth_after_one(rule(**answers)) == wealth


def test_a_rule_may_choose_parents():
    @hayek.register
    class Eldest(hayek.MarketRule):
        name = "eldest"

        def parents(self, agents, rng):
            return agents[:1] * 3

    start = "progress endowment=4" + AGENTS
    settings = {"breeding": "steady", "births": 0, "quiet_share": 0, "grace": 9, "cushion": 1, "tax": 0}
    learner = trained(1, start=start, compiled=False, extra_rules="eldest", **settings)
    children = learner.population().agents[-3:]
    assert [(child.parent, child.source) for child in children] == [(1, 0), (1, 0), (0, 1)]


@pytest.mark.parametrize("wild", [math.nan, math.inf, -1.0, 1e308])
def test_wild_answers_conserve_money(wild):
    own = rule(
        price=lambda winner, second, usual: wild if winner.id % 3 == 0 else usual,
        levy=lambda agent, usual: wild if agent.id % 5 == 0 else usual,
    )
    market = trained(300, extra_rules=own, compiled=False).market
    assert market.ledger.rewards > 0
    assert audit(market) == pytest.approx(0, abs=1e-9)
    assert all(account.wealth >= 0 for account in market.accounts())


def test_a_file_names_its_rules_and_plays_by_them():
    rule(admits=lambda agent, after, usual: agent.id != 2)
    snapshot = read_population("learner economy extra_rules=own" + AGENTS)
    plain = hayek.Snapshot.empty(snapshot.settings.revised({"compiled": False})).holding(snapshot.population)
    assert [auction.winner for auction in hayek.trace(plain, ONE).auctions] == [1, None]
    assert "extra_rules=own" in hayek.show(snapshot)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("wealth-tux", "wealth-tax"), ("wealth-tax rat=1", "rate"), ("rate=1", "begin with a rule's name")],
)
def test_a_mistake_is_named(text, cause):
    hayek.register(WealthTax)
    with pytest.raises(hayek.HayekError, match=cause):
        hayek.train(instances=0, settings={"extra_rules": text})
