from itertools import combinations
from math import comb

import numpy as np
import pytest
from experiments import HEAD, experiment
from scipy import stats

import hayek
from hayek.lab.experiments import statistics
from hayek.lab.experiments.analysis import Comparison
from hayek.lab.experiments.job import Outcome
from hayek.lab.experiments.writing.tables import main_tables

SHAPES = {
    "bell": lambda rng: rng.normal(0.5, 0.1),
    "takes off or not": lambda rng: rng.choice([0, round(rng.uniform(0.8, 1), 1)]),
}


def design(arms, seeds):
    arm = f'[[arms]]\nname = "a"\ngrid = {{ tax = {list(range(arms))} }}'
    return hayek.plan(experiment(HEAD.replace("seeds = 2", f"seeds = {seeds}") + arm)).design


def verdicts(planned, score):
    scores = {job.key: score(cell) for cell in planned.cells for job in cell.jobs.values()}
    return Comparison(
        planned, {key: Outcome(measures={"1": {"score": s}}) for key, s in scores.items()}
    ).verdicts


@pytest.mark.parametrize("shape", SHAPES)
def test_with_no_true_difference_one_is_seldom_claimed(shape, monkeypatch):
    monkeypatch.setattr(statistics, "RESAMPLES", 2)
    planned, rng = design(4, 10), np.random.default_rng(0)
    claims = [any(v.better for v in verdicts(planned, lambda _: SHAPES[shape](rng))) for _ in range(200)]
    assert np.mean(claims) <= 0.065


def test_a_true_difference_is_found_given_enough_seeds():
    def score(cell):
        return rng.normal(cell.arm.endswith("1"), 0.1)

    rng = np.random.default_rng(0)
    assert [v.words for v in verdicts(design(2, 4), score)] == ["a tax=1 is better"]
    assert [v.words for v in verdicts(design(2, 3), score)] == ["too few seeds to tell"]


def by_enumeration(one, other):
    def lead(chosen):
        rest = [score for place, score in enumerate(scores) if place not in chosen]
        return abs(sum((scores[a] > b) - (scores[a] < b) for a in chosen for b in rest))

    scores = [*one, *other]
    seen = lead(range(len(one)))
    return np.mean([lead(chosen) >= seen for chosen in combinations(range(len(scores)), len(one))])


def test_p_is_exact_with_ties():
    assert statistics.p_value([0.9, 0.8, 0.7, 0.6, 0, 0], [0] * 6) == pytest.approx(56 / 924)
    rng = np.random.default_rng(0)
    for _ in range(150):
        levels = rng.choice([1, 2, 3, 5, 1000])
        one, other = (rng.integers(levels, size=rng.integers(1, 7)).tolist() for _ in range(2))
        assert statistics.p_value(one, other) == pytest.approx(by_enumeration(one, other))


def test_p_with_many_seeds():
    one, other = np.random.default_rng(0).normal([[0.3], [0]], 1, (2, 300))
    exact = stats.mannwhitneyu(one[:100], other[:100], method="exact").pvalue
    assert statistics.p_value(one[:100], other[:100]) == pytest.approx(exact)
    assert statistics.p_value(one, other) == pytest.approx(stats.mannwhitneyu(one, other).pvalue)
    rare = 2 * comb(1000, 5) / comb(2000, 5)
    assert statistics.p_value([1] * 5 + [0] * 995, [0] * 1000) == pytest.approx(rare)


def test_rounding_breaks_no_tie():
    assert statistics.p_value([0.1 + 0.2] * 6, [0.3] * 6) == 1


def compared(planned, outcome):
    jobs = ((cell, seed, job) for cell in planned.cells for seed, job in cell.jobs.items())
    return Comparison(planned, {job.key: outcome(cell.arm, seed) for cell, seed, job in jobs})


def finished(score, curve=()):
    return Outcome(measures={size: {"score": score} for size in "12"}, curve=list(curve))


@pytest.mark.parametrize("failure", [Outcome("crashed"), finished(float("nan"))])
def test_a_failed_run_lowers_no_mean_and_its_arm_gets_no_verdict(failure):
    def outcome(arm, seed):
        return failure if arm.endswith("2") and seed < 7 else finished(0.25 if arm.endswith("0") else 0.75)

    found = compared(design(3, 8), outcome)
    assert [(v.better, v.p is None) for v in found.verdicts] == [
        ("a tax=1", False),
        (None, True),
        (None, True),
    ]
    assert main_tables(found)[0].rows[2][2:4] == ["0.750 [0.750, 0.750]", "0.750"]


@pytest.mark.parametrize(("marks", "shown"), [((4, 8), "45 (2/2)"), ((4, 41), "- (1/2)")])
def test_the_cost_to_the_threshold_is_the_true_median(marks, shown):
    found = compared(design(1, 2), lambda _, seed: finished(1, [m >= marks[seed - 1] for m in range(1, 41)]))
    assert main_tables(found)[0].rows[0][4] == shown


def test_holm():
    assert statistics.holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_the_iqm_drops_each_outer_quarter_and_is_resampled_within_worlds():
    assert statistics.iqm([[0, 1, 2, 3, 4, 5, 6, 100]]).value == 3.5
    assert statistics.iqm([[0] * 4, [1] * 4]) == (0.5, (0.5, 0.5))
    assert statistics.iqm([[7]]) == (7, None)


def test_improvement_counts_a_tie_as_a_half_and_is_a_mean_over_worlds():
    assert statistics.improvement([[1, 2]], [[2, 0]]).value == 0.625
    assert statistics.improvement([[1, 2], [9, 9]], [[2, 0], [0, 0]]).value == 0.8125
