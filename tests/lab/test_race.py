"""Training races recipes, by counted work, and says what it saw if nothing takes off."""

import json
from itertools import groupby
from pathlib import Path

import pytest
from experiments import HEAD, experiment
from shell import cli, contents, refusal

import hayek
from hayek.lab.settings import Settings
from hayek.lab.training import race
from hayek.lab.training.diagnosis import diagnose
from hayek.lab.training.recipes import Recipes
from hayek.lab.training.validation import Score

TERMS = ("learner", "economy", "sexpr")


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(race, "STALL", 1)


@pytest.fixture
def scripted():
    """An economy that does no training, and whose plays succeed only under the `idle` that the test names."""
    begun = []

    class Scripted(Settings.of().learner):
        good = None
        train_many = hayek.Learner.train_many

        def __init__(self, setup, seed, start, memory=None):
            super().__init__(setup, seed, start, memory)
            self.own, self.start, self.work = setup.terms["sexpr"], start, (memory or {}).get("done", 0)
            self.fit = self.untrained(setup, 1, "").agents if self.own.idle == self.good else ()
            if seed.startswith("training"):
                begun.append(self.own)

        def train(self, explore=True):
            self.work += 10**7

        def population(self):
            return hayek.Population(self.fit if self.work else self.start.agents)

        def memory(self):
            return {**super().memory(), "done": self.work}

        @classmethod
        def freeze(cls, setup, population):
            class Playing:
                work = 0

                def play(self, instance, moves=None):
                    instance[0] = (
                        hayek.SOLVED if population.agents and instance[hayek.SIZE] < 9 else hayek.FAILED
                    )
                    return instance

            return Playing()

    Scripted.begun = begun
    return Scripted


def train(learner, instances=60, **settings):
    return hayek.train(learner=learner, instances=instances, settings={"compiled": False, **settings})


def turns(run):
    return [key for key, _ in groupby((row["restarts"], row.get("recipe")) for row in run.metrics)]


def idle_under(recipe):
    return Settings.of().with_preset(recipe).sections[TERMS].idle


def test_a_stuck_learner_gives_way_and_the_winner_goes_on(scripted):
    scripted.good = idle_under("brisk")
    run = train(scripted)
    assert turns(run)[:5] == [(0, 0), (1, 1), (2, 2), (3, 0), (1, 1)]
    assert (run.recipe, run.score.mean > 0) == ("brisk", True)
    assert "winning recipe: brisk" in cli("resume", run.path, "--instances", 1).stdout
    work = [row["work"] for row in run.metrics]
    assert work == sorted(work)
    assert work[-1] == pytest.approx(61 * 10**7, abs=5 * 10**7)

    heir = hayek.train(start=run, instances=30)
    assert (scripted.begun[-1].idle, turns(heir), heir.recipe) == (scripted.good, [(0, None)], None)
    assert "# the recipe brisk" in (heir.path / "settings.toml").read_text()


def test_what_a_user_or_a_world_sets_wins_over_every_recipe(scripted):
    world = type("Mine", (Settings.of().world,), {"name": "mine", "suits": {"random_share": 0.25}})
    settings = {"compiled": False, "tax": 1e-6, "stakes": "minted"}  # the tax is the default's own
    run = hayek.train(world, learner=scripted, instances=40, settings=settings)
    assert {own.breeding for own in scripted.begun} == {"rich", "steady"}
    assert {(own.tax, own.stakes, own.random_share) for own in scripted.begun} == {(1e-6, "minted", 0.25)}

    file = run.path / "settings.toml"
    file.write_text(file.read_text().replace("births = 0.5", "births = 0.75"))
    scripted.begun.clear()
    hayek.resume(run, instances=100)
    assert {own.breeding for own in scripted.begun} == {"rich", "steady"}
    assert {(own.tax, own.births) for own in scripted.begun} == {(1e-6, 0.75)}


@pytest.mark.parametrize(
    "choice", [{"preset": "paper"}, {"settings": {"race": False}}, {"settings": {"patience": 0}}], ids=str
)
def test_there_is_no_race_where_the_rules_are_pinned_down(scripted, choice):
    settings = {"compiled": False, **choice.get("settings", {})}
    run = hayek.train(learner=scripted, instances=60, **{**choice, "settings": settings})
    assert (turns(run), run.recipe) == ([(0, None)], None)


def test_other_learners_and_worlds_with_rules_of_their_own_are_not_raced():
    others = [Settings.of(languages=[language], learner="gp") for language in ("sexpr", "post")]
    for settings in *others, Settings.of("rubik"), Settings.of("rushhour"):
        assert not Recipes.of(settings).values


def test_an_experiment_races_only_if_it_says_so_and_notices_a_changed_recipe():
    def jobs(tax):
        Path("mine.toml").write_text(f"tax = {tax}")
        arms = '[[arms]]\nname = "a"\n[[arms]]\nname = "b"\nsettings = { race = "default, mine.toml" }'
        return [cell.jobs[1] for cell in hayek.plan(experiment(HEAD + arms)).design.cells]

    (plain, raced), (same, changed) = jobs(0), jobs(0.5)
    assert (plain.recipes.values, list(raced.recipes.values)) == ({}, ["default", "mine.toml"])
    assert (plain.key == same.key, raced.key == changed.key) == (True, False)


def test_a_race_resumes_exactly_even_while_the_leader_waits_and_its_file_is_gone(hasty):
    Path("mine.toml").write_text('breeding = "steady"')
    choices = {"seed": 2, "settings": {"race": "default,steady,mine.toml"}}
    straight = hayek.train(**choices, instances=12_000, out="straight")
    hayek.train(**choices, instances=0, out="resumed")
    Path("mine.toml").unlink()
    waits = []
    for _ in range(12):
        hayek.resume("resumed", instances=1000)
        waits.append(
            json.loads(Path("resumed/state.json").read_text())["run"]["attempts"][0]["race"]["leader"]
        )
    assert any(waits)
    assert len(turns(straight)) > len(set(turns(straight))) > 3  # a leader has come back
    assert contents("resumed") == contents("straight")


def test_an_edited_population_calls_the_race_off(scripted):
    run = train(scripted, 10)
    with (run.path / "population.hayek").open("a") as file:
        file.write("\nagent sexpr\n (act (done)) (bid 0)\n")
    before = turns(run)
    hayek.resume(run, instances=60)
    assert turns(run) == before
    assert len(before) > 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--set=race=default,stedy"], "did you mean 'steady'"),
        (["--set=race=paper"], "a recipe may change only how the learner trains"),
        (["--set=race=default,creators", "--language=reflex"], "creation"),
    ],
)
def test_a_bad_race_is_refused_before_it_starts(words, cause):
    assert cause in refusal("train", "--instances=1", "--out=run", *words)
    assert not Path("run").exists()


@pytest.mark.parametrize(
    ("payoffs", "agents", "seen"),
    [
        ([0] * 9, 3, "no reward was earned"),
        ([1] * 3 + [0] * 6, 0, "collapsed"),
        ([1] * 9, 1, "held every auction"),
        ([1] * 9, 30, "larger instances stayed out of reach"),
    ],
)
def test_a_run_that_does_not_take_off_says_what_was_seen(payoffs, agents, seen):
    rows = [{"restarts": life, "payoff": each, "agents": agents} for life in (0, 1) for each in payoffs]
    said = diagnose(Score({"1": 1.0, "5": 0.05}, 1), [rows])
    assert "in 2 of 2 tries" in said
    assert seen in said
    assert not diagnose(Score({"1": 1.0, "5": 0.5}, 1), [rows])


def test_train_says_that_a_world_never_paid():
    class Miserly(Settings.of().world):
        name, sizes = "miserly", (30,)

        def deal(self, size, rng):
            return super().deal(30, rng)

    hayek.register(Miserly)
    assert "no reward was earned" in cli("train", "--world=miserly", "--instances=1500").stderr
