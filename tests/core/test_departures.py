"""Births move towards the edits whose children earn, old hands may idle, and training may be thrifty."""

import numpy as np
import pytest
from samples import EXAMPLES, economy, trained

import hayek
from hayek.core.economy.departures.shifting import EARNERS_A_SHIFT, EDITS, Shifts
from hayek.core.state import LIMIT

RICH = (EXAMPLES / "sexpr.hayek").read_text()
IDLER = "  (act (do)) (bid 0)"


def favouring(shifts, edit):
    shifts.born(np.full(EDITS, 1000) * (np.arange(EDITS) < 10))
    while not shifts.earns(1 << edit):
        pass
    shifts.shift()
    return shifts


def test_an_edit_whose_children_earn_gains_within_the_limit_and_an_untried_one_keeps_its_weight():
    factors = favouring(Shifts(4), edit=2).factors()
    assert factors[2] == 4
    assert factors[0] == pytest.approx(3 / (3 + EARNERS_A_SHIFT / 10))
    assert factors[10] == 1
    assert set(favouring(Shifts(1), edit=2).factors()) == {1}


def test_the_kernels_draw_edits_by_the_shifted_weights():
    def share_of_regrown(shift):
        learner = economy(start=RICH, shift=shift, breeding="steady", stakes="credit", births=200, max_size=2)
        learner.train(explore=False)
        favouring(learner.nursery.edits.shifts, edit=0)
        for _ in range(10):
            learner.train()
        report = learner.report()
        return report["sexpr_regrow_children"] / report["sexpr_splice_children"]

    assert share_of_regrown(4) > 3 * share_of_regrown(1)


@pytest.mark.parametrize(("tenure", "lives"), [(0, False), (1, True)])
def test_tenure_lets_an_old_hand_idle(tenure, lives):
    agents = f"agent 1 sexpr wealth=5 born=0\n{IDLER}\nagent 2 sexpr wealth=5 born=50\n{IDLER}"
    learner = trained(20, start=f"format 1\n{agents}", idle=5, tenure=tenure, tax=0)
    assert {agent.id for agent in learner.population().agents} & {1, 2} == ({1} if lives else set())


@pytest.mark.parametrize("largest", [40, 2000], ids=["dealt by a kernel", "dealt in Python"])
def test_thrift_cuts_the_limit_in_training(largest):
    learner, limits = economy(start=RICH, thrift=0.5, replay=0, max_size=largest, skew=1), {}
    for _ in range(30):
        learner.train(explore=False)
        instance = learner.dealer.lesson().instance
        limits[instance[hayek.SIZE]] = instance[LIMIT] / instance[hayek.SIZE]
    assert {limit for size, limit in limits.items() if size >= 16} == {5}
    assert all(5 < limit <= 10 for size, limit in limits.items() if size < 16)
