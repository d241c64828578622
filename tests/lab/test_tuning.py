"""Tuning, alone and in experiments. The archer's score is known, so no test needs to train."""

import re
import tomllib
from pathlib import Path
from random import Random

import attrs
import pytest
from experiments import HEAD, experiment, rows, without_workers
from reflex import ReflexLanguage
from samples import ROOT
from shell import cli, refusal

import hayek
from hayek.lab.experiments.job import LOST, TUNING, Outcome
from hayek.lab.experiments.tuning import rounds
from hayek.lab.experiments.tuning.preset import write_preset
from hayek.lab.experiments.tuning.search import Record, Trial
from hayek.lab.experiments.tuning.space import applied, values_of
from hayek.lab.settings import TRAINING, Settings


class Target(hayek.World):
    """Held-out instances are marked, and so is the score that a policy gets."""

    name, sizes = "target", (1,)
    vocabulary = hayek.Vocabulary([hayek.Action("shoot", lambda state: 1)])
    held_out = 0

    def deal(self, size, rng):
        return hayek.new_state([0], size=size, limit=1)

    def deal_held_out(self, size, rng):
        Target.held_out += 1
        return super().deal_held_out(size, rng)

    def measure(self, state):
        return {"closeness": state[hayek.POINTS] / 1000}


@attrs.frozen
class Aim:
    angle: float = hayek.setting(0.1, "Best at 0.7.", tune=(0, 1))
    bow: str = hayek.setting("short", "The long one is better.", tune=["short", "long"])
    breaks_at: float = hayek.setting(2.0, "The angle from which a run fails.")


@attrs.frozen
class Shot(hayek.Policy):
    aim: Aim
    work = 0

    def play(self, instance, moves=None):
        end = instance[:]
        end[hayek.POINTS] = round(800 * (1 - abs(self.aim.angle - 0.7)) + 200 * (self.aim.bow == "long"))
        return end


class Archer(hayek.Learner):
    name, Options, work = "archer", Aim, 0

    def __init__(self, setup, seed, start, memory=None):
        if setup.options.angle >= setup.options.breaks_at and seed.startswith("training"):
            raise ValueError("the string broke")

    def train(self, explore=True):
        self.work += 1

    def population(self):
        return hayek.Population()

    def memory(self):
        return None

    def report(self):
        return {}

    @classmethod
    def prepare(cls, setup):
        pass

    @classmethod
    def freeze(cls, setup, population):
        return Shot(setup.options)


ARCHERS = """
seeds = 4
rules = "own"
count = 1
budget.instances = 1
worlds = ["target"]
tuning = { trials = 10, seeds = 1, final_seeds = 2, count = 1 }
[[arms]]
name = "free"
learner = "archer"
[[arms]]
name = "short"
learner = "archer"
settings.bow = "short"
"""
TUNE = ["tune", "--world", "target", "--learner", "archer", "--instances", 1, "--seeds", 1]


@pytest.fixture
def performed(monkeypatch):
    hayek.register(Target)
    hayek.register(Archer)
    return without_workers(monkeypatch)


def aim_of(job):
    return job.settings.sections["learner", "archer"]


def test_tune_finds_good_values_and_train_takes_its_preset(performed):
    printed = cli(*TUNE, "--trials", 25).stdout
    values = tomllib.loads(Path("target-sexpr.toml").read_text())
    assert (values["angle"], values["bow"]) == (pytest.approx(0.7, abs=0.08), "long")
    assert "Verdict: tuned is better." in printed
    cli(*printed.rpartition("To use it: hayek ")[2].split(), "--instances", 1, "--out", "run")
    assert hayek.Run("run").score.mean > 0.93
    assert "already exists" in refusal(*TUNE)


def test_what_is_given_is_held_and_only_narrows_the_search(performed):
    common = {"learner": Archer, "instances": 1, "trials": 4, "final_seeds": 0, "check_seeds": 1}
    held = hayek.tune(Target, settings={"angle": 0.25}, out="held.toml", **common)
    assert {aim_of(job).angle for job in performed} == {0.25}
    assert tomllib.loads(Path(held).read_text())["angle"] == 0.25
    narrow = hayek.tune(Target, only="angle", out="narrow.toml", **common)
    assert {key for trial in narrow.trials for key in trial.values} == {"learner.archer.angle"}


def test_each_arm_gets_the_same_budget_on_seeds_and_instances_that_are_not_reported(performed):
    file = experiment(ARCHERS)
    assert "to tune 2 arms, up to 32 runs" in cli("compare", file, "--dry-run").stdout
    found = hayek.compare(file, "out")
    trials = rows("out/trials.csv")
    for arm in "free", "short":
        own = [row for row in trials if row["arm"] == arm]
        assert sorted(int(row["seed"]) for row in own) == [1_000_001] * 10 + [1_000_002] * 3 + [1_000_003] * 3
        (chosen,) = {row["angle"] for row in own if row["chosen"] == "true"}
        assert {row["angle"] for row in rows("out/runs.csv") if row["arm"] == arm} == {chosen}
    assert {job.settings.training.seed for job in performed if job.test != TUNING} == {1, 2, 3, 4}
    assert {row["bow"] for row in trials if row["arm"] == "short"} == {"short"}
    assert "10 trials on seed 1000001" in found.method
    assert "10 trials on seed 1000001" in Path("out/tables.tex").read_text()
    assert "<td class=name>angle<td class=name>0 to 1" in Path("out/report.html").read_text()
    assert len(list(Path("out/presets").iterdir())) == 2

    Target.held_out = 0
    hayek.lab.experiments.job.perform(next(job for job in performed if job.test == TUNING))
    assert Target.held_out == 0


def test_tuning_cut_short_goes_on_to_the_same_end_and_is_then_kept(performed):
    def interrupt(done, runs):
        if done == 13:
            raise KeyboardInterrupt

    hayek.compare(experiment(ARCHERS), "straight")
    runs = len(performed)
    with pytest.raises(KeyboardInterrupt):
        hayek.compare("experiment.toml", "out", watch=interrupt)
    hayek.compare("experiment.toml", "out")
    assert len(performed) == 2 * runs
    assert Path("out/trials.csv").read_text() == Path("straight/trials.csv").read_text()

    performed.clear()
    hayek.compare(experiment(ARCHERS.replace("count = 1\n", "count = 2\n")), "out")
    assert [bool(job.trained) for job in performed] == [True] * 8
    plan = hayek.plan(experiment(ARCHERS.replace("trials = 10", "trials = 12")), "out")
    assert list(plan.reasons()) == ["Tuning free, short again: the number of trials changed."]


def searched(cell, score):
    """The record of a search whose runs score as `score` says."""
    search, outcomes = rounds._search(cell, cell.search), None
    with pytest.raises(StopIteration) as end:
        while True:
            jobs = search.send(outcomes)
            outcomes = {job.key: Outcome(measures={"1": {"score": score(job)}}, curve=[0]) for job in jobs}
    return end.value.value


@pytest.mark.parametrize("untuned_is_lucky", [True, False])
def test_the_luckiest_trials_lose_to_one_that_does_well_again(performed, untuned_is_lucky):
    def score(job):
        untuned = values_of(job.settings) | {"training.seed": 1} == values_of(cell.settings)
        lucky = untuned == untuned_is_lucky
        return 0.6 if not lucky else 0.9 if job.settings.training.seed == 1_000_001 else 0.1

    cell, _ = hayek.plan(experiment(ARCHERS)).design.cells
    assert searched(cell, score).best.score == pytest.approx(0.6)


def test_proposals_change_from_a_few_settings_to_all_and_do_not_crowd_the_ends_of_their_ranges():
    (cell,) = tuned_cells(["post"])
    ranges, trials = cell.search.ranges, searched(cell, lambda job: 0.5).trials
    changes = [trial.values for trial in trials if not trial.start]  # at equal scores, to the untuned arm
    assert min(map(len, changes)) < len(ranges) / 4 < max(map(len, changes)) == len(ranges)
    shares = [own[key] / 0.6 for own in changes if (key := "learner.economy.replay") in own]
    assert sum(0.1 < share < 0.9 for share in shares) > len(shares) / 2


def test_a_trial_that_fails_is_reported_and_never_chosen(performed):
    found = hayek.compare(experiment("settings.breaks_at = 0.4\n" + ARCHERS), "out")
    assert not found.failed
    assert all(float(row["angle"]) < 0.4 for row in rows("out/runs.csv"))
    assert "of the trials failed. The first: ValueError: the string broke" in " ".join(found.cautions())


def test_if_no_starting_point_runs_tuning_stops_and_writes_no_preset(performed):
    assert "no preset was written: tuning failed: ValueError" in refusal(*TUNE, "--set", "breaks_at=0")
    assert sum(job.test == TUNING for job in performed) < 4
    assert not Path("target-sexpr.toml").exists()


def test_an_arm_that_lost_a_trial_with_its_cluster_is_not_reported_as_tuned(performed, monkeypatch):
    monkeypatch.setattr("experiments.perform_packed", lambda _: (Outcome(LOST + "gone"), ""))
    assert hayek.compare(experiment(ARCHERS), "out").failed == 8
    assert len(hayek.plan("experiment.toml", "out").searches) == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--set", "angel=1"], "Error: unknown setting 'angel'; did you mean 'angle'"),
        (["--learner", "random"], "nothing to tune"),
        (["--set", "angle=0", "--only", "angle"], "is held at one value"),
        (["--only", "angel"], "did you mean 'angle'"),
        (["--cpu-seconds", 1], "one budget"),
        (["--out", "far/away.toml"], "there is no folder"),
        (["--check-seeds", 0], "check_seeds must be"),
    ],
)
def test_a_mistake_is_named_before_any_run(performed, words, cause):
    assert cause in refusal(*TUNE, *words)
    assert not performed


class Plain(ReflexLanguage):
    name, suits = "plain", {}


class Pampered(ReflexLanguage):
    name, suits = "pampered", {"births": 7, "patience": 5}


def tuned_cells(languages, world="blocks", rules="own"):
    text = "tuning.trials = 30\n" + HEAD.replace("own", rules).replace("blocks", world)
    return hayek.plan(experiment(f'{text}[[arms]]\nname = "a"\ngrid.language = {languages}')).design.cells


@pytest.mark.parametrize("rules", ["own", "shared"])
def test_every_arm_is_offered_the_rules_that_suit_any_language_and_the_recipes(rules):
    def offered(cell):
        every = (values_of(applied(cell.settings, values)) for values in cell.search.starts.values())
        return {
            frozenset(
                (key.rpartition(".")[2], value) for key, value in own.items() if key.startswith("learner.")
            )
            for own in every
        }

    hayek.register(Plain)
    hayek.register(Pampered)
    plain, pampered, post = cells = tuned_cells(["plain", "pampered", "post"], rules=rules)
    assert offered(plain) == offered(pampered) == offered(post)
    assert {"what suits post", "what suits sexpr", "the recipe brisk"} < plain.search.starts.keys()
    assert plain.search.starts["what suits pampered"]["training.patience"] == 5
    assert not any(cell.search.job.recipes.values for cell in cells)


def test_what_a_world_turns_off_stays_off_and_help_for_one_pair_is_stated():
    sexpr, _ = tuned_cells(["sexpr", "post"], "rubik")
    assert "language.sexpr.invert" in sexpr.search.ranges
    assert "language.sexpr.splice" not in sexpr.search.ranges
    assert "chosen for them there: post.invert" in " ".join(hayek.plan("experiment.toml").design.cautions())


def test_under_shared_rules_no_language_begins_with_help_that_names_it():
    for cell in tuned_cells(["sexpr", "post"], "rushhour", "shared"):
        assert not any(" with " in origin for origin in cell.settings.origins.values())
        assert cell.settings.sections["learner", "economy"].merge_after == 10  # which is for all
    assert "chosen for them" not in " ".join(hayek.plan("experiment.toml").design.cautions())


def test_the_rules_that_a_world_names_for_one_language_are_offered_to_all_but_minted_money_is_not():
    class Partial(Target):
        name, suits = "partial", {"pampered.rebid": 0.25}

    for plugin in Partial, Plain, Pampered:
        hayek.register(plugin)
    text = 'tuning.trials = 30\nseeds = 2\nrules = "shared"\nbudget.instances = 1\nworlds = ["partial"]\n'
    arms = '[[arms]]\nname = ""\ngrid.language = ["plain", "pampered"]'
    for cell in hayek.plan(experiment(text + arms)).design.cells:
        starts, rebid = cell.search.starts, f"learner.economy.{cell.languages[0].name}.rebid"
        assert values_of(cell.settings)[rebid] != starts["what suits pampered"][rebid] == 0.25
        assert not any("minted" in values.values() for values in starts.values())


def test_a_worlds_range_may_not_change_the_instances():
    @attrs.frozen
    class Options:
        distance: int = hayek.setting(1, "How far.", tune=(1, 9))

    class Moving(Target):
        name = "moving"

        def deal(self, size, rng):
            return hayek.new_state([self.options.distance], size=size, limit=1)

    Moving.Options = Options
    with pytest.raises(hayek.HayekError, match=r"world\.moving\.distance would change the instances"):
        hayek.tune(Moving, learner=Archer)


@pytest.mark.parametrize("rules", ["own", "shared"])
def test_a_preset_gives_train_the_very_settings_that_were_tuned(rules):
    rng = Random(0)
    for cell in tuned_cells(["tierra", ["post", "sexpr"]], "rubik", rules):
        search = cell.search
        values = {key: rng.choice(span) for key, span in search.ranges.items()}
        for own in [*search.starts.values(), values]:
            record = Record(search.job.conditions, {}, "", "", [Trial("", own)], 0)
            tuned = cell.tuned({search.key: record})
            Path("mine.toml").write_text(write_preset(tuned))
            trained = Settings.of("rubik", cell.settings.languages).with_preset("mine.toml")
            assert trained.changing(TRAINING, {"seed": 1}) == tuned.settings


@pytest.mark.parametrize(
    ("tune", "cause"),
    [
        ((1, 1), "two rising numbers"),
        ((0, 9), "does not allow"),
        ([1], "two values"),
        ((0.5, 2), "whole number"),
    ],
)
def test_a_range_that_cannot_be_searched_is_refused(tune, cause):
    with pytest.raises(hayek.HayekError, match=cause):
        hayek.setting(1, "A count.", high=5, tune=tune)


def test_the_manuals_samples_work():
    page = (ROOT / "docs/tuning.md").read_text()
    toml, python = (re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("toml", "python"))
    assert len(hayek.plan(experiment(toml)).searches) == 6
    exec(python, names := {"__name__": "sample"})
    assert attrs.fields(names["Options"]).reverse.metadata["tune"] == (0.04, 1)
