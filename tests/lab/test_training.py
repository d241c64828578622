import threading
from collections import Counter
from itertools import count

import pandas
import pytest
from samples import EXAMPLES, economy
from shell import cli, contents

import hayek
from hayek.core.economy import create
from hayek.lab.settings import Settings
from hayek.lab.training.budget import Budget
from hayek.lab.training.life import Life
from hayek.lab.training.validation import Exam, Score


@pytest.mark.parametrize("language", ["sexpr", "post", "production"])
def test_a_short_seeded_run_learns(language):
    choices = {"language": language, "instances": 150_000, "settings": {"target": 0.25}}
    runs = (hayek.train(**choices, seed=seed) for seed in (1, 2, 3))  # one short run may be unlucky
    run = next((run for run in runs if hayek.evaluate(run, size=3).share > 0.7), None)
    assert run
    assert hayek.evaluate(run.best.untrained(), size=3).share < 0.1


@pytest.mark.parametrize("language", ["sexpr", "post", "production", "reflex", ["sexpr", "post"]], ids=str)
def test_resumed_equals_straight(language):
    scale = 1 if language == "reflex" else 8
    choices = {"language": language, "seed": 3, "settings": {"patience": 2e7}}
    hayek.train(**choices, instances=1500 * scale, out="straight")
    hayek.train(**choices, instances=700 * scale + 1, out="resumed")
    for more in 0, 300 * scale - 1, 500 * scale:
        hayek.resume("resumed", instances=more)
    assert contents("resumed") == contents("straight")


def test_solo_interleaved_and_many_worker_runs_agree():
    choices = {"language": "post", "instances": 9001, "attempts": 3}
    hayek.train(**choices, out="solo")
    hayek.train(**choices, jobs=2, out="workers")
    threads = [threading.Thread(target=hayek.train, kwargs={**choices, "out": out}) for out in "ab"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert contents("solo") == contents("workers") == contents("a") == contents("b")
    assert hayek.Run("workers").spent.instances == 9001
    hayek.train(**choices, seed=1, out="other")
    assert contents("other")[0] != contents("solo")[0]


def test_instances_go_to_the_attempts_that_have_had_fewest():
    assert Budget("instances", 10).quotas([0, 0, 0]) == [4, 3, 3]
    assert Budget("instances", 30).quotas([2, 20, 5]) == [5, 20, 5]


def test_a_stalled_economy_is_restarted_and_the_best_is_kept():
    run = hayek.train(language="post", instances=40_000, settings={"patience": 1e7})
    table = pandas.read_csv(run.path / "metrics.csv")
    assert table.restarts.max() >= 2
    assert table.best.is_monotonic_increasing
    assert run.score.mean == pytest.approx(table.validation.max())


def test_validation_plays_on_while_failures_are_few():
    def rounds(every):
        world, plays = hayek.load(EXAMPLES / "post.hayek").setup.world, count(1)

        class Lapsing:
            def play(self, instance):
                instance[0] = hayek.SOLVED if next(plays) % every else hayek.FAILED
                return instance

        return len(list(Exam(world, [100], 0).score(Lapsing(), 0)))

    assert [rounds(every) for every in (2, 10, 1000)] == pytest.approx([16, 80, 150], abs=1)


def test_a_solver_that_fails_when_stretched_meets_no_target_and_loses_to_one_that_does_not():
    world = hayek.load(EXAMPLES / "post.hayek").setup.world

    def score(largest, actions):
        class Limited:
            def play(self, instance):
                instance[0] = hayek.SOLVED if instance[hayek.SIZE] <= largest else hayek.FAILED
                return instance

        steps = Exam(world, [5], 0).stretched(Score({"5": 1.0}, actions), 30, Limited())
        with pytest.raises(StopIteration) as end:
            while True:
                next(steps)
        return end.value.value

    short, far = score(largest=29, actions=1), score(largest=30, actions=2)
    assert far.beats(short) and not short.beats(far)
    assert far.meets(1) and short.meets(0.99) and not short.meets(1)


def test_a_collapse_ends_a_life_sooner_than_a_plateau():
    def waits(score):
        life = Life()
        life.judge(1000, 0.8, 10, 0)
        for work in range(1100, 3000, 100):
            life.judge(work, score, 10, 0)
            if life.is_over(work, patience=200):
                return work
        return None

    assert (waits(0.1), waits(0.8)) == (1400, 1700)


def test_training_stops_at_the_target(solver):
    run = hayek.train(start=solver, instances=10**9, settings={"target": 1})
    assert (run.score.mean, run.spent.instances) == (1, 0)


def test_a_mixed_market_reports_each_languages_shares():
    table = pandas.DataFrame(hayek.train(language=["sexpr", "post"], instances=20_000).metrics)
    for share in "win_share", "wealth_share":
        shares = table[[f"sexpr_{share}", f"post_{share}"]]
        assert (shares.max() > 0).all()
        assert shares.sum(axis=1).iloc[-1] == pytest.approx(1)


def test_evaluation_training_and_validation_draw_different_instances():
    dealt = []

    class Noting(hayek.load(hayek.train(instances=0)).settings.world):
        name, sizes = "noting", (12,)

        def deal(self, size, rng):
            dealt.append(self.write(state := super().deal(12, rng)))
            return state

    run = hayek.train(Noting, instances=300)
    seen, dealt[:] = set(dealt), []
    hayek.evaluate(run)
    assert (len(seen) > 300, len(dealt), seen & set(dealt)) == (True, 100, set())


def test_a_run_hands_on_its_attempts():
    first = hayek.train(instances=10, attempts=3)
    assert {row["attempt"] for row in hayek.train(start=first, instances=10).metrics} == {0, 1, 2}


def test_the_rich_cannot_flood_one_instance(monkeypatch):
    monkeypatch.setattr(create, "BROOD", 30)
    start = "progress endowment=0.001\n" + "agent sexpr pinned wealth=1e6\n (act (go 'west)) (bid 0)\n" * 4
    learner = economy(start=start, world="forage", compiled=False, quiet_share=0)
    learner.train()
    assert learner.report()["births"] == 30


def test_the_edits_are_counted_to_the_end_of_the_run(monkeypatch):
    made, language = Counter(), Settings.of().languages[0]
    mutate = language.mutate

    def counting(self, *arguments):
        child = mutate(self, *arguments)
        made.update(name for bit, name in enumerate(self.edits) if self.last_edits >> bit & 1)
        return child

    monkeypatch.setattr(Settings.of().learner, "prepare", lambda setup: None)
    monkeypatch.setattr(language, "mutate", counting)
    printed = cli("train", "--instances", 1500, "--attempts", 2, "--seed", 1, "--out", "run").stdout
    run = hayek.Run("run")
    assert {row["edit"]: row["children"] for row in run.edits} == made
    assert made["regrow"] > sum(row.get("sexpr_regrow_children", 0) for row in run.metrics) > 0
    assert all(list(map(str, row.values())) in map(str.split, printed.splitlines()) for row in run.edits)


def test_progress_names_a_measure_that_is_not_the_share_solved():
    words = "train", "--instances", 1, "--learner", "random", "--set", "compiled=false"
    assert "(mean progress)" in cli(*words, "--world", "rubik").stderr
    assert "(mean" not in cli(*words).stderr
