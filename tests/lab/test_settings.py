import re
import tomllib
from itertools import product
from pathlib import Path

import attrs
import pytest
from experiments import HEAD, experiment
from shell import cli, refusal

import hayek
from hayek.lab import presets
from hayek.lab.populations.reading import read_population
from hayek.lab.runs.settings_file import read_settings, write_settings
from hayek.lab.settings import Settings
from hayek.plugins.registry import installed

POST, SEXPR = ("learner", "economy", "post"), ("learner", "economy", "sexpr")


def test_each_language_of_a_mixed_market_has_the_terms_that_suit_it():
    mixed = Settings.of(languages=["sexpr", "post"])
    assert (mixed.sections[SEXPR].breeding, mixed.sections[POST].breeding) == ("rich", "steady")
    assert mixed.setup().options.ties == "cautious"
    assert Settings.of(languages=["post"]).setup().options.ties == "oldest"


def test_a_bare_key_sets_every_section_and_a_qualified_one_wins_in_its_own():
    sections = Settings.of(languages=["sexpr", "post"]).revised({"post.tax": "0.5", "TAX": "1e-3"}).sections
    assert (sections[SEXPR].tax, sections[POST].tax) == (1e-3, 0.5)


def test_the_paper_preset_reaches_the_economy_and_the_language():
    setup = Settings.of().with_preset("paper").setup()
    assert (setup.options.revisits, setup.options.ties, setup.languages[0].options.graft) == (
        True,
        "oldest",
        0,
    )


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("colors", 3, "did you mean 'colours'"),
        ("sexpr.taxx", 3, "did you mean 'sexpr.tax'"),
        ("colours", "2.5", "must be a whole number"),
        ("colours", 1, "must be from 2 to"),
        ("tax", "nan", "must be a number"),
        ("revisits", "maybe", "true or false"),
        ("ties", "oldst", "did you mean 'oldest'"),
    ],
)
def test_a_bad_setting_names_its_cause(key, value, cause):
    with pytest.raises(hayek.HayekError, match=cause):
        Settings.of().revised({key: value})


def test_settings_read_back_from_toml():
    settings = Settings.of(languages=["post", "sexpr"]).revised({"post.tax": 1 / 3, "colours": 5, "seed": 8})
    assert read_settings(write_settings(settings), "settings.toml") == settings


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[training]", "[trainig]", "did you mean 'training'"),
        ("seed = 0", "seed = ", "not TOML"),
        ("t = 1", "t = 9", "9"),
    ],
)
def test_a_bad_settings_file_is_named(old, new, cause):
    with pytest.raises(hayek.HayekError, match=rf"settings\.toml:\d+:\d+: .*{cause}"):
        read_settings(write_settings(Settings.of()).replace(old, new, 1), "settings.toml")


def variant(kind, of, **members):
    return hayek.register(type("Mine", (installed().find(kind, of),), {"name": "mine", **members}))


@pytest.mark.parametrize(
    ("kind", "members", "cause"),
    [
        ("world", {"suits": {"patiense": 1}}, "in mine's `suits`: .* did you mean 'patience'"),
        ("world", {"suits": {"economy.taxx": 1}}, "did you mean 'tax'"),
        ("language", {"suits": {"colours": 4}}, "unknown setting 'colours'"),
        (
            "world",
            {"presets": {"vivid": {"colors": 9}}},
            "in mine's preset 'vivid': .* did you mean 'colours'",
        ),
        ("world", {"presets": {"free": {"tax": 0}}}, "unknown setting 'tax'"),
    ],
)
def test_a_name_in_suits_or_presets_that_cannot_take_effect_is_refused(kind, members, cause):
    variant(kind, {"world": "blocks", "language": "reflex"}[kind], **members)
    with pytest.raises(hayek.HayekError, match=cause):
        hayek.train(**{kind: "mine"}, instances=0)
    assert read_population(f"{kind} mine").agents == ()  # what is stored still opens


def test_suits_may_name_settings_of_plugins_that_are_not_in_use():
    variant("world", "blocks", suits={"span": 1, "absent.depth": 3, "post.tax": 0.5, "tax": 0.25})
    sections = Settings.of("mine", ["sexpr", "post"]).sections
    assert (sections[SEXPR].tax, sections[POST].tax) == (0.25, 0.5)


def test_no_built_in_plugin_misspells_a_setting():
    for offer in installed().offers:
        choice = [offer.plugin] if offer.kind == "language" else offer.plugin
        settings = Settings.of(**{"languages" if offer.kind == "language" else offer.kind: choice})
        assert offer.plugin in settings.plugins.values()


def test_every_pair_and_every_built_in_suits_takes_effect(caplog):
    def together(*names):
        kinds = {name: kind for kind in ("world", "learner", "language") for name in installed().names(kind)}
        chosen = {kinds[name]: name for name in names}
        return Settings.of(languages=[chosen.pop("language")] if "language" in chosen else [], **chosen)

    for name, values in presets.pairs().items():
        for key, value in values.items():
            settings = together(name, key.partition(".")[0])
            assert settings.revised({key: value}) == settings
    for world, learner in product(installed().names("world"), installed().names("learner")):
        together(world, learner).warn_of_bare_names()
    assert not caplog.text


def test_a_bare_name_in_suits_does_not_reach_a_strangers_option(caplog):
    @attrs.frozen
    class Options:
        invert: bool = hayek.setting(False, "Something else altogether.")
        max_moves: int = hayek.setting(7, "So is this.")
        action_share: float = hayek.setting(0.5, "And this.")

    stranger = type("Stranger", (installed().find("language", "reflex"),), {"name": "x", "Options": Options})
    variant("world", "blocks", suits={"invert": 0.9, "x.max_moves": 2, "colours": 4, "tax": 0, "patience": 5})
    for world in "rubik", "rushhour", "forage":
        assert Settings.of(world, [stranger]).sections["language", "x"] == Options()
    settings = Settings.of("mine", [stranger])
    assert settings.sections["language", "x"] == Options(max_moves=2)
    assert (settings.training.patience, settings.sections["learner", "economy", "x"].tax) == (5, 0)
    assert settings.sections["world", "mine"].colours == 4
    settings.warn_of_bare_names()
    assert [record.getMessage() for record in caplog.records] == [
        "in mine's `suits`, `invert` reaches only training and the learner; write `x.invert`"
    ]


def origins(run):
    """By setting; the last section that has it counts."""
    lines = Path(run, "settings.toml").read_text().splitlines()
    return {line.split()[0]: line.partition("  # ")[2] for line in lines if "  # " in line}


def test_a_run_says_where_each_value_came_from():
    Path("mine.toml").write_text("GRACE = 7\ntax = 0.5\nhidden = 3\n[post]\nmax-rules = 2\n")
    words = "train", "--instances", 0, "--set", "compiled=false"
    cli(*words, "--world=rubik", "--language=post", "--preset=mine.toml", "--set=tax=0", "--out=run")
    expected = {
        "epsilon": "the default",
        "window": "what suits post",
        "fertility": "what suits rubik",
        "max_moves": "what suits rubik with post",
        "grace": "the preset mine.toml",
        "max_rules": "the preset mine.toml",
        "tax": "given by you",
    }
    assert origins("run").items() >= expected.items()
    terms = tomllib.loads(Path("run/settings.toml").read_text())["learner"]["economy"]["post"]
    assert (terms["grace"], terms["tax"]) == (7, 0)

    cli(*words, "--from=run", "--preset=steady", "--out=next")
    later = origins("next")
    assert later["grace"].startswith("carried over")
    assert (later["window"], later["random_share"]) == ("what suits post", "the preset steady")


def test_a_runs_settings_serve_as_a_preset_and_a_path_counts_from_its_folder():
    settings = Settings.of("rushhour", ["post", "sexpr"]).revised({"post.tax": 0.3, "senses": False})
    Path("far").mkdir()
    Path("far/all.toml").write_text(write_settings(settings))
    assert Settings.of("rushhour", ["post", "sexpr"]).with_preset(Path("far/all.toml")) == settings
    Path("far/deck.txt").write_text("ooooooooooooAAoooooooooooooooooooooo\n")
    Path("far/deck.toml").write_text('puzzles = "deck.txt"')
    assert len(Settings.of("rushhour").with_preset("far/deck.toml").make_world().cards) == 1


@pytest.mark.parametrize(
    ("preset", "text", "cause"),
    [
        ("stedy", "", "did you mean 'steady'"),
        ("absent.toml", "", "there is no file absent.toml"),
        ("mine.toml", "taxx = 1", "mine.toml: .* did you mean 'tax'"),
        ("mine.toml", "[sexp]\ntax = 1", "did you mean 'sexpr'"),
        ("mine.toml", "tax = [1, 2]", "tax must be one number"),
        ("mine.toml", "tax = -1", "mine.toml: tax must be from 0"),
        ("mine.toml", "tax: 1", "mine.toml: .*line 1"),
        ("mine.toml", "hidden = 1", "has no setting for blocks, economy, sexpr"),
    ],
)
def test_a_bad_preset_names_its_cause(preset, text, cause):
    Path("mine.toml").write_text(text)
    assert re.search(cause, refusal("train", "--instances=0", "--preset", preset))


def test_an_experiment_takes_a_preset_from_beside_its_file():
    Path("far").mkdir()
    Path("far/mine.toml").write_text("tax = 0.25")
    arm = '[[arms]]\nname = "a"\ngrid = { preset = ["mine.toml", "steady"] }'
    cells = hayek.plan(experiment(HEAD + arm, "far/experiment.toml")).design.cells
    assert [cell.settings.sections[SEXPR].tax for cell in cells] == [0.25, 1e-5]
