"""No instance, however long, outlasts the budget or Ctrl-C."""

import os
import signal
import subprocess
from itertools import count
from pathlib import Path
from random import Random

import pytest
from samples import economy, empty
from shell import HAYEK, fake_package, wait_for

import hayek
from hayek.core.deadline import OutOfTime, check_deadline, deadline
from hayek.core.economy import auction
from hayek.core.economy.audit import audit
from hayek.lab.experiments import job
from hayek.lab.settings import Settings
from hayek.lab.training import loop, team
from hayek.lab.training.budget import Budget
from hayek.lab.training.recipes import Recipes
from hayek.learners.parenting import life
from hayek.learners.rivals import lookahead

WALKER = "agent sexpr pinned\n (act (go 'west)) (bid 0)"

STUCK = """
import hayek

@hayek.kernel
def spin(state):
    if state[hayek.SIZE] == 2:
        print("stuck")
        while state[hayek.SIZE]:
            state[hayek.HEADER] = (state[hayek.HEADER] * 5 + 1) % 1000
    return True

class Stuck(hayek.World):
    name, sizes = "stuck", (1, 2)
    vocabulary = hayek.Vocabulary([hayek.Action("spin", spin, [])], [])

    def deal(self, size, rng):
        return hayek.new_state([0], size=size, limit=3)

@hayek.hookimpl
def hayek_worlds():
    return [Stuck]
"""


@pytest.mark.parametrize("learner", ["economy", "gp", "td", "maxexpr", "random", "parenting"])
def test_play_pauses_by_work_and_ends_the_same(learner, monkeypatch):
    settings = Settings.of("forage", learner=learner).revised({"compiled": False, "width": 6, "height": 6})
    setup = settings.setup()
    population = settings.learner.untrained(setup, 3, "any")
    if learner in ("economy", "gp"):
        population = economy(start=WALKER, world="forage").population()

    def play(work):
        for module in auction, lookahead, life:
            monkeypatch.setattr(module, "WORK_PER_CALL", work)
        looks, moves = count(), []
        policy, instance = settings.learner.freeze(setup, population), setup.world.deal(60, Random(0))
        with deadline(lambda: next(looks) < 0):
            end = policy.play(instance)
        assert policy.play(instance, moves) == end
        return next(looks), end, moves

    (unpaused, *straight), (pauses, *paused) = play(10**9), play(20)
    assert (unpaused, paused) == (0, straight)
    assert pauses >= 9


@pytest.mark.parametrize("learner", ["td", "maxexpr", "parenting"])
def test_pauses_do_not_change_what_is_learned(learner, monkeypatch):
    changes = {"compiled": False, "width": 6, "height": 6, "stint": 30}
    settings = Settings.of("forage", learner=learner).revised(changes)
    settings = settings.revised({"lifetime": 30} if learner == "parenting" else {})

    def learned(work):
        for module in lookahead, life:
            monkeypatch.setattr(module, "WORK_PER_CALL", work)
        pupil = settings.learner(settings.setup(), "any", hayek.Population())
        for _ in range(5):
            pupil.train()
        return pupil.population(), pupil.memory()

    assert learned(20) == learned(10**9)


def test_an_instance_that_is_cut_short_leaves_the_books_whole(monkeypatch):
    monkeypatch.setattr(auction, "WORK_PER_CALL", 20)
    learner = economy(start=f"progress endowment=1\n{WALKER}", world="forage", compiled=False, quiet_share=0)
    looks = count()
    with deadline(lambda: next(looks) > 10), pytest.raises(OutOfTime):
        learner.train()
    assert learner.market.floor.auctions < 100
    assert not any(account.won or account.steps for account in learner.market.accounts())
    learner.train()
    assert audit(learner.market) == pytest.approx(0, abs=1e-6)


def endless_world():
    class Endless(empty(world="forage").settings.world):
        name, sizes = "endless", (10**6,)

    return hayek.register(Endless)


@pytest.mark.parametrize("budget", [{"seconds": 0.1}, {"cpu_seconds": 0.1}], ids=str)
def test_the_budget_ends_a_validation_in_mid_instance(budget, monkeypatch):
    monkeypatch.setattr(team, "GRACE", 0)
    world, ends = endless_world(), []
    monkeypatch.setattr(world, "measure", lambda self, state: ends.append(state) or {"rate": 0.0})
    run = hayek.train(world, learner="random", settings={"compiled": False}, **budget)
    assert (ends, run.score) == ([], None)


def test_an_experiments_cpu_budget_cuts_an_instance_short(monkeypatch):
    monkeypatch.setattr(job, "GRACE", 0)
    endings = []

    class Dawdler(Settings.of().learner):
        name = "dawdler"
        prepare = staticmethod(lambda setup: None)

        def train(self, explore=True):
            endings.append("cut short")
            for _ in range(10**8):
                check_deadline()
            endings[-1] = "finished"

    settings = Settings.of(learner=Dawdler).revised({"compiled": False})
    job.perform(job.Job(settings, Budget("cpu_seconds", 0.5), (1,), 1, None, Recipes(), (1,)))
    assert endings == ["cut short"]


def test_jobs_keep_to_the_cores_that_this_process_may_use(monkeypatch):
    asked, workers = [], loop.workers
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "process_cpu_count", lambda: 3)
    monkeypatch.setattr(loop, "workers", lambda count: asked.append(count) or workers(0))
    hayek.train(instances=0, attempts=8, jobs=8, settings={"compiled": False})
    assert asked == [2]


def test_one_signal_that_arrives_twice_still_saves():
    def watch(_):
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        hayek.train(seconds=600, settings={"compiled": False}, watch=watch, out="run")
    assert hayek.Run("run").spent.seconds > 0


def test_a_second_ctrl_c_stops_a_kernel_that_never_returns():
    fake_package("site", "stuck", STUCK)
    environment = {**os.environ, "PYTHONPATH": "site", "PYTHONUNBUFFERED": "1"}
    for words in ["train", "--world=stuck", "--learner=random", "--out=run"], ["eval", "run"]:
        with subprocess.Popen(
            [*HAYEK, *words], env=environment, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                assert process.stdout.readline() == "stuck\n"
                saved = Path("run/state.json").read_bytes()
                wait_for(lambda: process.send_signal(signal.SIGINT) or process.poll() is not None)
            finally:
                process.kill()
        assert process.returncode == -signal.SIGKILL
        assert Path("run/state.json").read_bytes() == saved
        assert hayek.Run("run").spent.instances == 0
