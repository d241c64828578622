"""What a replay shows is what training pays."""

import re
import shutil
from collections import Counter
from itertools import product

import pytest
from shell import cli

import hayek
from hayek.lab.populations.reading import read_population

INSTANCE = "(ab)(b)(a)()"


def run_under(start, **rules):
    """A run's folder with these rules, that holds this very population."""
    run = hayek.train(start=start, instances=1, settings=rules)
    shutil.copy(start, run.path / "best.hayek")
    return run


@pytest.mark.parametrize(
    ("price", "reward", "winner"),
    [
        *product(["first", "second", "conserving"], ["owner", "shared"], ["highest"]),
        ("second", "owner", "proportional"),
    ],
)
def test_a_traces_payments_are_those_of_a_training_market(tmp_path, price, reward, winner):
    bids = "(+ 1 (num-correct))", "(+ 1.25 (num-correct))", "0.5", "9", "0.25"
    acts = (
        "(grab 1) (drop 3)",
        "(grab 2) (drop 1)",
        "(grab 3) (drop 1)",
        "(if (= (num-correct) 2) (done))",
        "(grab 2) (drop 3)",
    )
    agents = "".join(
        f"agent sexpr wealth=1e4\n (act {a}) (bid {b})\n" for a, b in zip(acts, bids, strict=True)
    )
    start = tmp_path / "start.hayek"
    start.write_text(
        f"world blocks partial_reward=true\nlearner economy ties=oldest winner={winner}\n{agents}"
    )
    run = run_under(start, price=price, reward=reward)
    snapshot, rewarded = run.best, 0
    setup = snapshot.settings.revised({"price": price, "reward": reward}).setup()
    for seed in range(30):
        auctions, gains = hayek.trace(run, size=2, seed=seed).auctions, Counter()
        for auction in auctions:
            gains[auction.winner] += auction.profit
            gains.update(dict.fromkeys(auction.sharers, auction.reward))
            rewarded += auction.reward > 0
        market = snapshot.settings.learner(setup, "0", snapshot.population).market
        market.floor.now = 0  # it seeds the lottery
        market.sell(auctions[0].state.state)
        assert {a.id: a.wealth - 1e4 for a in market.accounts()} == pytest.approx(
            {agent.id: gains[agent.id] for agent in snapshot.agents}, abs=1e-9
        )
    assert rewarded > 10


def test_every_replay_follows_the_runs_price_rule(solver):
    run = run_under(solver, price="second")
    said = "pays 1 on a bid of 3, while agent 2 gets 3"
    assert said in cli("trace", run.path, INSTANCE).stdout
    assert said in re.sub("</?a.*?>", "", hayek.report(run, size=2, count=2).read_text())
    assert hayek.trace(run.best, INSTANCE).as_dict()["auctions"][2]["paid"] == 1
    assert hayek.explain(run, 1, size=9, count=10).agent.trade == {
        "paid": 10,
        "received": 0,
        "rewards": 90,
        "profit": 80,
    }


def test_a_file_away_from_its_run_says_which_rules_its_payments_assume(solver):
    run = run_under(solver, price="second")
    assert "the run's rules, price=second" in hayek.trace(run).payments
    stray = shutil.copy(solver, run.path / "other.hayek")
    assert "training from this file would make, with price=first" in cli("trace", stray).stdout


def test_a_learner_that_is_no_economy_pays_nothing():
    trace = hayek.trace(read_population("learner gp\nagent sexpr\n (act (done)) (bid 1)"), "(a)(a)()()")
    assert trace.solved
    assert [(a.paid, a.reward, a.profit) for a in trace.auctions] == [(0, 0, 0)]


def test_a_new_file_records_its_payment_rules_and_an_older_one_is_not_given_any(solver):
    bare = shutil.copy(
        hayek.train(start=solver, instances=1, settings={"price": "second"}).path / "best.hayek", "bare"
    )
    assert "the file records, price=second and reward=owner" in hayek.trace(bare, INSTANCE).payments
    assert "price=" not in hayek.show(solver)


def test_an_older_file_leaves_a_runs_payment_rules_alone(solver):
    run = run_under(solver, price="second")
    assert "price=second" in hayek.show(hayek.train(start=run.path, instances=0))
