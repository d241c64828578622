"""Money is conserved, whatever the rules and whatever agents bid."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reflex import ReflexLanguage
from samples import trained

import hayek
from hayek.core.economy.audit import LedgerError, audit, held

RULES = st.fixed_dictionaries(
    {
        "revisits": st.booleans(),
        "void_premiums": st.booleans(),
        "profit_share": st.floats(0, 1),
        "epsilon": st.floats(0, 2),
        "tax": st.sampled_from([0, 1e-6, 1e-3, 0.5]),
        "action_tax": st.sampled_from([0, 0.01, 3]),
        "rich": st.floats(1, 10),
        "breeding": st.sampled_from(["rich", "steady"]),
        "stakes": st.sampled_from(["parent", "credit", "minted"]),
        "price": st.sampled_from(["first", "second", "conserving"]),
        "winner": st.sampled_from(["highest", "proportional"]),
        "reward": st.sampled_from(["owner", "shared"]),
        "births": st.floats(0.5, 4),
        "grace": st.integers(1, 5),
        "idle": st.integers(0, 30),
        "rebid": st.floats(0, 1),
    }
)


def balance(market):
    ledger = market.ledger
    sources = ledger.rewards + ledger.by_hand + ledger.minted
    return sources - ledger.first_bids - ledger.premiums - ledger.taxes - ledger.penalties - ledger.rounding


@given(RULES, st.text(max_size=3))
def test_what_came_in_less_what_went_out_is_what_is_held(rules, seed):
    market = trained(500, "sexpr", "post", seed=seed, **rules).market
    assert market.ledger.rewards > 0
    assert held(market) == pytest.approx(balance(market), abs=1e-7)
    assert all(account.wealth >= 0 for account in market.accounts())


@pytest.mark.parametrize("wild", [math.nan, math.inf, -math.inf, -1.0, 1e308])
def test_wild_bids_conserve_money(wild):
    class Wild(ReflexLanguage):
        name, fixed_bids = "wild", False

        def run(self, program, world):
            bid = super().run(program, world)
            return wild if len(program.moves) % 2 else bid

    market = trained(300, hayek.register(Wild).name).market
    assert market.ledger.rewards > 0
    assert held(market) == pytest.approx(balance(market), abs=1e-7)


def test_hand_written_families_conserve_money():
    lines = ["1 sexpr parent=1", "2 sexpr parent=3", "3 sexpr parent=2", "4 sexpr parent=99"]
    start = "".join(f"agent {line} wealth=5 stake=6\n (act (done)) (bid 1)\n" for line in lines)
    market = trained(1, start=start).market
    assert market.ledger.by_hand == 20
    assert held(market) == pytest.approx(balance(market))


def test_the_audit_at_a_checkpoint_catches_minted_money():
    learner = trained(2000)
    assert abs(audit(learner.market)) < 1e-9
    learner.market.ledger.seed_wealth += 0.01
    with pytest.raises(LedgerError):
        learner.memory()
