"""The auction's rules, each on a few hand-written agents."""

import pytest
from samples import economy

import hayek
from hayek.lab.populations.reading import read_population

ONE = "(a)()(a)()"


def agent(line, act, bid):
    return f"agent {line}\n (act {act}) (bid {bid})\n"


def winners(text, instance=ONE):
    return [
        (auction.winner, auction.bid) for auction in hayek.trace(read_population(text), instance).auctions
    ]


def play(learner, instance=ONE):
    """One instance with payments and no births. Returns wealth by id."""
    market = learner.market
    market.open(market.world.read(instance))
    while market.trade(1):
        pass
    market.settle(0)
    return {each.id: pytest.approx(each.wealth) for each in market.agents()}


STACKER = "(grab 2) (drop 1)"
CLOSER = agent("2 sexpr wealth=10", "(done)", "(* 0.75 (num-correct))")


def test_the_highest_bid_wins_and_is_clamped_to_wealth():
    text = agent("1 sexpr wealth=2", "(done)", 9) + agent("2 sexpr wealth=9", "(done)", 3)
    assert winners(text) == [(2, 3)]
    assert winners(text.replace("wealth=2", "wealth=4")) == [(1, 4)]


def test_a_plan_that_does_nothing_cannot_bid():
    assert winners(agent("1 sexpr", "(drop 1) (grab 3)", 9)) == [(None, 0)]


def test_a_revisit_cannot_bid_unless_allowed():
    idler = agent("1 sexpr", "(grab 2) (drop 2)", 9)
    assert winners(idler) == [(None, 0)]
    assert winners("learner economy revisits=true\n" + idler) == [(1, 9)] * 6


def test_ties_go_to_the_better_record_or_else_the_oldest():
    text = agent("1 sexpr record=0.2/0.9", "(done)", 1) + agent("2 sexpr record=0.3/0", "(done)", 1)
    assert winners(text) == [(2, 1)]
    assert winners("learner economy ties=oldest\n" + text) == [(1, 1)]


def test_the_winner_pays_the_last_owner_and_shares_its_profit():
    learner = economy(start=agent("1 sexpr wealth=10 parent=2", STACKER, 0.25) + CLOSER, tax=0)
    assert play(learner) == {1: 10 + 0.5 * 0.9, 2: 10 + 0.25 * 0.9 + 0.05}
    assert learner.market.ledger.seed_wealth == pytest.approx(0.025)
    assert (learner.market.ledger.first_bids, learner.market.ledger.rewards) == (0.25, 1)


@pytest.mark.parametrize(("void", "seller"), [(True, 10.5), (False, 14.75)])
def test_a_newborns_premium_is_destroyed(void, seller):
    fool = agent("3 sexpr wealth=5 stake=5 newborn", "(done)", "(* 5 (num-correct))")
    start = agent("1 sexpr wealth=10", STACKER, 0.25) + CLOSER + fool
    assert play(economy(start=start, tax=0, profit_share=0, void_premiums=void)) == {1: seller, 2: 10}


def test_an_agent_below_its_stake_dies_and_its_parent_inherits_unless_it_is_pinned():
    text = agent("1 sexpr wealth=5 stake=5 parent=2", "(done)", 2) + CLOSER
    assert play(economy(start=text, tax=0)) == {2: 13}
    assert play(economy(start=text.replace("parent=2", "parent=2 pinned"), tax=0)) == {1: 3, 2: 10}


def test_tax_falls_on_those_who_lose_too():
    text = agent("1 sexpr wealth=10", "(done)", 2) + CLOSER
    assert play(economy(start=text, tax=0.01))[2].expected < 10


def test_a_newcomer_with_a_fixed_bid_outbids_by_epsilon_and_then_rebids():
    rule = "\n (*)(*)(?)(*) -> grab 2, drop 1, done\n"
    start = f"agent 1 post wealth=9 bid=0.5{rule}agent 2 post wealth=9 newborn{rule}"
    learner = economy("post", start=start, tax=0, action_tax=0, epsilon=0.1, rebid=0.5, margin=0.25)
    play(learner)
    assert [each.bid for each in learner.population().agents] == [
        0.5,
        pytest.approx(0.6 + 0.5 * (0.4 - 0.15)),
    ]


def test_playing_frozen_changes_nothing(solver):
    snapshot = hayek.load(solver)
    before = snapshot.policy.market.agents()
    hayek.evaluate(snapshot, size=6)
    assert snapshot.policy.market.agents() == before


def test_ties_may_go_to_the_shortest_plan_or_against_a_closer():
    text = agent("1 sexpr", "(grab 2) (drop 3)", 1) + agent("2 sexpr", "(grab 2)", 1)
    assert winners(text)[0] == (1, 1)
    assert winners("learner economy ties=shortest\n" + text)[0] == (2, 1)
    text = agent("1 sexpr", "(done)", 1) + agent("2 sexpr", "(grab 2)", 1)
    assert winners("learner economy closers_yield=true\n" + text) == [(2, 1), (1, 1)]


def test_cautious_ties_go_to_the_shortest_plan_even_at_a_stall_and_last_to_a_closer():
    text = agent("1 sexpr", "(done)", 1) + agent("2 sexpr", "(drop 3) (grab 2) (drop 3)", 1)
    text += agent("3 sexpr", "(grab 2)", 1) + agent("4 sexpr", "(drop 1)", 1)
    instance = "(aa)()(aa)()"
    cautious = [w for w, _ in winners("learner economy ties=cautious\n" + text, instance)]
    assert (cautious[:3], cautious[-1]) == ([3, 4, 3], 1)
    shortest = winners("learner economy ties=shortest closers_yield=true\n" + text, instance)
    assert [w for w, _ in shortest][:2] == [3, 2]


def test_a_file_that_names_no_rule_for_ties_goes_by_records_whatever_the_default():
    assert "ties=record" in hayek.show(read_population(agent("1 sexpr", "(done)", 1)))
    assert "ties=cautious" in hayek.show(hayek.train(instances=0))


def test_a_plan_that_passes_the_limit_may_be_barred():
    text = agent("1 sexpr", "(grab 2) (drop 3) (grab 3) (drop 2) " * 3, 1)
    assert winners(text) == [(1, 1)]
    assert winners("learner economy overruns=false\n" + text) == [(None, 0)]


def test_a_cushion_lets_an_agent_lose_a_little():
    text = agent("1 sexpr wealth=5 stake=5", "(done)", 2)
    assert play(economy(start=text, tax=0, cushion=0.5)) == {1: 3}
    assert play(economy(start=text, tax=0, cushion=0.3)) == {}


def test_a_merged_agent_bids_only_first_and_only_if_paid():
    text = agent("1 sexpr merged", STACKER + " (done)", 9) + agent("2 sexpr", "(grab 3) (drop 2)", 1)
    assert winners(text) == [(1, 9)]
    assert winners(text, "(a)()()(a)") == [(2, 1), (None, 0)]


def test_the_winners_of_a_rare_success_are_merged():
    start = (
        "progress endowment=2\n"
        + agent("1 sexpr pinned", STACKER, 0.25)
        + CLOSER.replace("=10", "=99 pinned")
    )
    learner = economy(start=start, merge_after=1, quiet_share=0.99)
    for _ in range(100):
        learner.train()
    merged = [each.program for each in learner.population().agents if each.merged]
    assert learner.market.languages[0].format(merged[0]).startswith(f"(act {STACKER} (done))\n(bid (* 0.75")


@pytest.mark.parametrize(
    ("price", "stacker", "closer", "minted"), [("second", 10.75, 10.5, 0.25), ("conserving", 10.5, 10.5, 0)]
)
def test_second_prices(price, stacker, closer, minted):
    rival = agent("3 sexpr wealth=10", "(if (= (num-correct) 1) (done))", 0.5)
    learner = economy(
        start=agent("1 sexpr wealth=10", STACKER, 0.25) + CLOSER + rival, tax=0, profit_share=0, price=price
    )
    assert play(learner) == {1: stacker, 2: closer, 3: 10}
    assert learner.market.ledger.minted == minted


def test_a_shared_reward_goes_to_all_who_bid():
    start = agent("1 sexpr wealth=10", STACKER + " (done)", 0.5) + CLOSER + agent("3 sexpr wealth=10", "", 9)
    assert play(economy(start=start, tax=0, reward="shared")) == {1: 10, 2: 10.5, 3: 10}


def test_a_proportional_winner_is_drawn_by_its_bid():
    bidders = [agent(f"{bid} sexpr wealth=1e6", "(done)", bid) for bid in (1, 3, 6)]
    learner = economy(start="".join(bidders), winner="proportional")
    for _ in range(2000):
        play(learner)
    assert [each.wins for each in learner.population().agents] == pytest.approx([200, 600, 1200], abs=60)
