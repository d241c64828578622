from pathlib import Path

import numpy as np
import pytest
from experiments import experiment, rows
from shell import cli, contents, refusal

import hayek
from hayek.lab.populations.reading import read_population
from hayek.learners.parenting.breeding import children, couples
from hayek.learners.parenting.cohort import COHORT, Cohort
from hayek.learners.parenting.life import NOISES, boltzmann
from hayek.learners.parenting.options import ParentingOptions

SMALL = {"width": 5, "height": 4, "patches": "0.4 0.8", "lifetime": 500, "tested": 20, "cooling": 0.97}
SMALL["mutations"] = 0.5  # its tables have a twentieth as many genes


def train(instances, **changes):
    return hayek.train("forage", learner="parenting", settings=SMALL | changes, instances=instances)


def family(genes, mother, father, delta):
    """One agent on a 2 by 2 grid, which takes the same move whatever it perceives."""
    table = "".join(
        f" ate={ate}, y={y}: {genes * 2} {mother * 2} {father * 2}\n"
        for ate in ("false", "true")
        for y in (0, 1)
    )
    return f"world forage width=2 height=2 patches=1\nlearner parenting delta={delta}\nagent tables\n{table}"


def small_cohort(delta):
    setup = read_population(family("e", "e", "e", delta)).setup
    return Cohort(setup, setup.languages[0].memories(1))


def lives(delta, heritage):
    cohort = small_cohort(delta)
    cohort.episode.open(cohort.episode.world.read("1 0 rounds=99"))
    return cohort.live(heritage, 1)


@pytest.mark.parametrize("delta", ["1,0,0", "0,1,0", "0.7,0,0.3"])
def test_it_learns_to_eat(delta):
    run = train(450, delta=delta)
    assert hayek.evaluate(run, 500).score > 0.4  # a random walk gets 0.06
    assert run.metrics[-1]["lambda"] > run.metrics[-1]["mean_rate"]


def test_delta_picks_among_the_genes_and_the_two_parents():
    (solution,) = hayek.solve(read_population(family("e", "s", "h", "0.5,0,0.5")), ["0 0 rounds=4000"])
    shares = [solution.actions.count(way) / 4000 for way in ("east", "south", "halt")]
    assert shares == pytest.approx([0.5, 0.25, 0.25], abs=0.03)


def test_a_parent_advises_the_move_after_which_it_ate_most():
    east_then_stay = np.array([[4, 0] * 4, [2, 0] * 4, [2, 0] * 4], np.uint8)
    _, (advice,) = lives("0.5,0,0.5", east_then_stay[None])
    assert advice[1] == 0


def test_agents_that_live_in_step_fare_as_each_would_alone():
    cohort = np.random.default_rng(0).integers(5, size=(COHORT, 3, 8), dtype=np.uint8)
    points = lives("1,0,0", cohort)[0].tolist()
    assert points == [lives("1,0,0", own[None])[0][0] for own in cohort]
    assert len(set(points)) > 1


def test_exploration_follows_boltzmanns_distribution():
    mind = small_cohort("0,1,0").episode.books
    for move, value in enumerate([0, 1, 2, 0, -9]):
        mind.values[move] = value
    counts = np.bincount([boltzmann(mind, 0, 5, 2.0, noise) for noise in range(NOISES)], minlength=5)
    wanted = np.exp(np.array([0, 1, 2, 0, -9]) / 2)
    assert counts / NOISES == pytest.approx(wanted / wanted.sum(), abs=0.02)


def test_mating_rights_go_by_eating_rate_and_children_share_out_their_parents_genes():
    rng = np.random.default_rng(0)
    assert np.bincount(couples(np.array([0, 5, 5, 5, 5, 10]), rng).ravel()).tolist() == [0, 1, 1, 1, 1, 2]
    (twins,) = children(
        np.array([[[0] * 50, [1] * 50]], np.uint8), 5, ParentingOptions(mutations=0, crossovers=9), rng
    )
    assert (twins.sum(axis=0) == 1).all()
    assert 0 < twins[0].sum() < 50


@pytest.mark.parametrize("memory", [1, 2])
def test_it_resumes_exactly_and_is_the_same_uncompiled(memory):
    changes = {"memory": memory, "alpha": 0.01, "lifetime": 50}
    straight = train(12, **changes)
    assert contents(hayek.resume(train(5, **changes), instances=7)) == contents(straight)
    plain = hayek.load(straight.path / "population.hayek")
    uncompiled = hayek.Snapshot.empty(plain.settings.revised({"compiled": False})).holding(plain.population)
    assert hayek.evaluate(uncompiled, 200, 5).sizes == hayek.evaluate(plain, 200, 5).sizes


def test_the_commands_take_its_run_and_edited_tables_are_trained_on():
    run = train(3)
    for command in "eval", "show", "check", "fmt", "report":
        cli(command, run.path)
    Path("mine.hayek").write_text(family("H", "h", "h", "1,0,0"))
    assert " hh hh hh" in hayek.show(hayek.train(start="mine.hayek", instances=0))
    Path("mine.hayek").write_text(family("q", "h", "h", "1,0,0"))
    assert "mine.hayek:4:2: 'q' is no move" in refusal("check", "mine.hayek")


def test_it_works_in_another_small_world():
    run = hayek.train("rushhour", learner="parenting", instances=20)
    assert hayek.evaluate(run, 1, 20).share > 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--world", "forage", "--set", "delta=0.5,0.4,0.2"], "must sum to 1, but '0.5,0.4,0.2' sums to 1.1"),
        (["--world", "forage", "--set", "delta=1,0"], "three weights"),
        (["--world", "forage", "--set", "memory=9"], "memory=9 is too long"),
        (["--world", "blocks"], "perception is too large"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_runs(words, cause):
    assert cause in refusal("train", "--learner", "parenting", *words, "--out", "run")
    assert not Path("run").exists()


def test_a_sweep_is_scored_by_lambda_and_draws_the_triangle():
    deltas = ["1,0,0", "0,1,0", "0,0,1", "0.5,0.5,0", "0,0.5,0.5", "0.5,0,0.5"]
    text = (
        'seeds = 1\nrules = "own"\nmetric = "lambda"\ncount = 1\nbudget.instances = 2\n'
        "settings.lifetime = 900\n"
        f'worlds.forage.sizes = [9]\n[[arms]]\nname = ""\nlearner = "parenting"\ngrid.delta = {deltas}'
    )
    hayek.compare(experiment(text), "out", jobs=1)
    assert any(float(row["value"]) for row in rows("out/runs.csv"))
    assert "delta=0,0,1" in Path("out/figures/1-forage-triangle.svg").read_text()
