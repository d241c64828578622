"""A run's past: its earlier populations, its agents' forebears, and what became of an edit."""

import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from shell import cli, refusal

import hayek
from hayek.core.ancestry import Birth, forgetting, line_of
from hayek.core.population import SEED
from hayek.lab.runs.ancestry import births_of
from hayek.lab.training.keeping import MOST_KEPT, Earlier, is_due, keeping

INSTANCES = 40_000


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return hayek.train(instances=INSTANCES, seed=3, out=tmp_path_factory.mktemp("run"))


@pytest.fixture
def run(trained):
    return Path(shutil.copytree(trained.path, "run"))


def test_every_earlier_population_opens_and_is_as_listed(run):
    earlier = hayek.history(run).earlier
    assert len(earlier) > 1
    assert [each.file for each in earlier] == sorted(map(str, run.glob("history/*")))
    assert [len(hayek.load(each.file).agents) for each in earlier] == [each.agents for each in earlier]
    assert earlier[-1].file in cli("history", run).stdout
    assert "It solves" in cli("explain", earlier[-1].file, "--size", 2, "--count", 3).stdout
    assert "has no history" in refusal("history", run / "best.hayek")


def test_the_series_stays_bounded_and_spread():
    kept = []
    for instances in range(100, 10**7, 100):
        if is_due(kept, instances):
            kept = keeping(kept, Earlier(instances, 0, 0, 0, 0))
    assert len(kept) == MOST_KEPT
    assert kept[0].instances == 100
    assert kept[-1].instances > 8 * 10**6
    assert max(new.instances / old.instances for old, new in pairwise(kept)) < 5


@pytest.mark.parametrize("name", ["best.hayek", "population.hayek"])
def test_every_survivor_goes_back_to_seed_with_an_edit_at_each_step(run, name):
    snapshot = hayek.load(run / name)
    births, language = births_of(snapshot), snapshot.setup.languages[0]
    lines = [list(line_of(births, agent.id)) for agent in snapshot.agents]
    assert {(line[-1].forebear, line[-1].edit) for line in lines} == {(SEED, "random code")}
    steps = [birth for line in lines for birth in line[:-1]]
    assert {edit for birth in steps for edit in birth.edit.split(", ")} <= {*language.edits, "mutation"}
    assert {birth.id for birth in steps} - {agent.id for agent in snapshot.agents}, "the dead are there too"


def test_explain_prints_an_ancestry(run):
    births = births_of(snapshot := hayek.load(run))
    line = max((list(line_of(births, agent.id)) for agent in snapshot.agents), key=len)
    printed = cli("explain", run, "--agent", line[0].id, "--size", 2, "--count", 3, "--all").stdout
    assert " <- ".join([*(str(birth.id) for birth in line), "Seed"]) in printed
    assert all(f"; edit: {birth.edit}\n" in printed for birth in line)


def test_forgotten_generations_are_counted():
    births = {number: Birth(number, number - 1, number, "graft", "") for number in range(1, 6)}
    line = line_of(forgetting(births, {2, 3}), 5)
    assert [(birth.id, birth.forebear, birth.skipped) for birth in line] == [
        (5, 4, 0),
        (4, 1, 2),
        (1, SEED, 0),
    ]


def test_resume_says_what_became_of_an_edit(run):
    with (run / "population.hayek").open("a") as file:
        file.write("agent 900001 sexpr pinned\n (act (grab 0)) (bid 0)\n")
        file.write("agent 900002 sexpr wealth=50 stake=50\n (act (grab 1) (done)) (bid 1000)\n")
    printed = cli("resume", run, "--instances", 200).stdout
    assert "Agent 900001 is alive: it has won 0 auctions" in printed
    assert "Agent 900002 has died" in printed
    assert [fate.id for fate in hayek.history(run).edit.fates] == [900001, 900002]


def test_it_says_whether_the_best_is_still_the_edit(solver):
    kept = hayek.train(start=solver, instances=50)
    assert (kept.aftermath.best, hayek.history(kept).kept_at) == ("the edit", None)
    Path("poor.hayek").write_text("# a bad idea\nagent 1 sexpr\n (act (grab 0)) (bid 0)")
    beaten = hayek.train(start="poor.hayek", instances=4000, seed=3)
    assert beaten.aftermath.best == "later"
    assert "no longer the edit" in cli("history", beaten.path).stdout
