"""What an experiment's file means, and its mistakes."""

from pathlib import Path

import pytest
from experiments import ARMS, HEAD, experiment
from reflex import ReflexLanguage
from samples import EXAMPLES
from shell import refusal

import hayek
from hayek.lab.experiments.design import played_on


class Plain(ReflexLanguage):
    name, suits = "plain", {}


def cells(text):
    return hayek.plan(experiment(text)).design.cells


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("seeds = 2", "seeds = = 2", "line 1"),
        ("seeds = 2", "seed = 2", "did you mean 'seeds'"),
        ("seeds = 2", 'seeds = "two"', "seeds must be a whole number or a list"),
        ("seeds = 2", "seeds = [1, 1]", "the seed '1' is there 2 times"),
        ("seeds = 2", "seeds = 0", "there is no seed"),
        ("seeds = 2", "seeds = 1000000000000", "the limit is"),
        ('rules = "own"', "", "`rules` is missing"),
        ("count = 10", 'metric = "solve"', "did you mean 'solved'"),
        ("count = 10", 'baseline = "econmy"', "did you mean 'economy'"),
        ("count = 10", "settings = { taxx = 1 }", "did you mean 'tax'"),
        ("count = 10", "settings = { seed = 1 }", "use `seeds`"),
        ("instances = 300", "instances = 300\nactions = 5", "one budget"),
        ("instances = 300", "instances = 0", "above 0"),
        ("worlds.blocks", "worlds.block", "did you mean 'blocks'"),
        ("[1, 2]", "[1, 20000]", "size must be from 1"),
        ('"chance"', '"economy"', "the arm 'economy' is there 2 times"),
        (
            'learner = "random"',
            "",
            "'economy' in 'blocks' and 'chance' in 'blocks' have the same configuration",
        ),
        ('learner = "random"', "grid = { colours = [3] }", "the same configuration"),
        (
            "[1, 2]",
            '[1, 2]\n[worlds.b]\nworld = "blocks"\nsizes = [2, 1]\nvalidation_sizes = [1, 2]',
            "the same configuration",
        ),
        ('"chance"', '"a\\nb"', "on one line"),
        ('learner = "random"', 'language = "sexp"', "arm 'chance': unknown language"),
        ('learner = "random"', 'worlds = ["rubik"]', "arm 2: unknown world"),
        ('learner = "random"', "grid = { tax = [0, -1] }", "arm 'chance tax=-1': tax must be"),
        ('learner = "random"', "grid = { tax = 1 }", "must be a list"),
        ('learner = "random"', "settings = { tax = [1, 2] }", "belongs under an arm's `grid`"),
        ('learner = "random"', "settings = { colours = 9 }", "change the instances"),
        ("[2, 1]", "[0]", "size must be from 1"),
        ("count = 10", 'controls = ["revisit"]', "did you mean 'revisits'"),
        (
            'learner = "random"',
            'language = "tierra"\ncontrols = ["search"]',
            "cannot be parted from the plan",
        ),
        ('learner = "random"', 'start = "lost.hayek"', "lost.hayek: there is no such run or file"),
        ('learner = "random"', 'tune = "no"', "tune must be true or false"),
        ("count = 10", "tuning.trails = 3", "did you mean 'trials'"),
        ("count = 10", "tuning.trials = 0", "trials must be from 1 to 1000"),
        ("count = 10", "tuning = { trials = 1000, seeds = 1000 }", "the limits are"),
        ("count = 10", "tuning.first_seed = 2", "the seed 2 would be tuned on and then reported on"),
        ("count = 10", "tuning.budget.seconds = 2", "tuning: budget: unknown key"),
        ("count = 10", 'tuning.only = ["taxx"]', "did you mean 'tax'"),
        ("count = 10", 'tuning.only = ["colours"]', "`colours` declares no range"),
        ('learner = "random"', 'learner = "td"\nlanguage = "post"', "takes no language"),
        ('learner = "random"', 'learner = "maxexpr"\nlanguage = "post"', "compute a bid"),
    ],
)
def test_a_mistake_is_named_before_any_run(old, new, cause):
    assert cause in refusal("compare", experiment((HEAD + ARMS).replace(old, new)), "--out", "out")
    assert not Path("out").exists()


@pytest.mark.parametrize(("rules", "breeding"), [("own", "steady"), ("shared", "rich")])
def test_languages_have_their_own_rules_or_share_them(rules, breeding):
    (cell,) = cells(HEAD.replace("own", rules) + '[[arms]]\nname = "a"\nlanguage = "post"')
    assert cell.settings.sections["learner", "economy", "post"].breeding == breeding


@pytest.mark.parametrize(
    ("arms", "said"),
    [
        ('"post", "plain"', "suit them: post. Without rules of their own here: plain."),
        ('"plain"', "No language has rules of its own"),
    ],
)
def test_only_a_language_with_rules_of_its_own_is_said_to_have_them(arms, said):
    hayek.register(Plain)
    text = HEAD + f'[[arms]]\nname = "a"\ngrid.language = [{arms}]'
    assert said in hayek.plan(experiment(text)).design.rules


@pytest.mark.parametrize(("share", "title"), [(0.25, "Held-out"), (0, "Trained-on")])
def test_scores_on_cards_that_were_trained_on_are_called_so(share, title):
    text = HEAD.replace("blocks", "rushhour") + f"settings.hold_out = {share}\n" + ARMS
    design = hayek.plan(experiment(text)).design
    assert played_on(design.cells) == title
    assert f"In rushhour, {title.lower()} figures" in next(design.cautions())


def test_a_grid_covers_mixes_and_settings_and_an_arm_has_the_last_word():
    arm = '[[arms]]\nname = "g"\ngrid = { language = ["post", ["post", "sexpr"]], post.tax = [0.5, 1] }'
    last = cells("settings = { tax = 0.25 }\n" + HEAD + arm)[-1]
    assert last.arm == "g language=post+sexpr post.tax=1"
    assert [terms.tax for terms in last.settings.setup().terms.values()] == [1, 0.25]


@pytest.mark.parametrize(("budget", "flagged"), [("cpu_seconds", True), ("instances", False)])
def test_cpu_time_against_an_uncompiled_arm_is_flagged(budget, flagged):
    text = HEAD.replace("instances", budget) + ARMS + '[[arms]]\nname = "plain"\nlanguage = "reflex"'
    assert (
        any("not compiled: plain" in line for line in hayek.plan(experiment(text)).design.cautions())
        == flagged
    )


@pytest.mark.parametrize(
    "path", sorted((EXAMPLES / "experiments").glob("*.toml")), ids=lambda path: path.stem
)
def test_the_examples_are_sound(path):
    assert hayek.plan(path).missing
