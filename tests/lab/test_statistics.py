import numpy as np
import pytest
from experiments import HEAD, experiment

import hayek
from hayek.lab.experiments import statistics
from hayek.lab.experiments.analysis import Comparison
from hayek.lab.experiments.job import Outcome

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


def test_holm():
    assert statistics.holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_the_iqm_drops_each_outer_quarter_and_is_resampled_within_worlds():
    assert statistics.iqm([[0, 1, 2, 3, 4, 5, 6, 100]]).value == 3.5
    assert statistics.iqm([[0] * 4, [1] * 4]) == (0.5, (0.5, 0.5))
    assert statistics.iqm([[7]]) == (7, None)


def test_improvement_counts_a_tie_as_a_half_and_is_a_mean_over_worlds():
    assert statistics.improvement([[1, 2]], [[2, 0]]).value == 0.625
    assert statistics.improvement([[1, 2], [9, 9]], [[2, 0], [0, 0]]).value == 0.8125
