"""What a released version wrote still opens, plays the same moves, and resumes.

Release 0.2.0 wrote each run under fixtures/format-1/runs, and the moves.json beside it. Never renew them.
"""

import json
import shutil
from pathlib import Path

import pytest
from samples import ROOT

import hayek

RUNS = sorted((ROOT / "tests/fixtures/format-1/runs").iterdir())

pytestmark = pytest.mark.parametrize("stored", RUNS, ids=lambda path: path.name)


def test_it_plays_the_same_moves(stored):
    for name, plays in json.loads((stored / "moves.json").read_text()).items():
        solutions = hayek.solve(stored / name, list(plays))
        assert [", ".join(solution.actions) for solution in solutions] == list(plays.values())


def test_it_plays_the_same_moves_once_formatted(stored):
    shutil.copy(stored / "population.hayek", "population.hayek")
    hayek.fmt("population.hayek")
    plays = json.loads((stored / "moves.json").read_text())["population.hayek"]
    solutions = hayek.solve("population.hayek", list(plays))
    assert [", ".join(solution.actions) for solution in solutions] == list(plays.values())


def test_it_resumes_whole(stored):
    run = hayek.Run(shutil.copytree(stored, "run"))
    metrics, spent, living = run.metrics, run.spent.instances, hayek.load("run/population.hayek").agents
    hayek.resume(run, instances=0)
    assert [(agent.id, agent.wealth) for agent in hayek.load("run/population.hayek").agents] == [
        (agent.id, agent.wealth) for agent in living
    ]
    hayek.resume(run, instances=100)
    assert run.spent.instances == spent + 100 * run.best.settings.learner.learns
    assert all(row in run.metrics for row in metrics)
    assert not Path("run/edits").exists()
