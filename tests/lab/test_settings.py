import pytest

import hayek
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
        ("seed = 0", "seed = ", "line"),
        ("t = 1", "t = 9", "9"),
    ],
)
def test_a_bad_settings_file_is_named(old, new, cause):
    with pytest.raises(hayek.HayekError, match=rf"settings\.toml: .*{cause}"):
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
