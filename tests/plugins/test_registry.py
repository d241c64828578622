import json

import pytest
from shell import HAYEK, fake_package, run

import hayek

WORLD = """
import hayek
from hayek.worlds.blocks.world import Blocks

class Mine(Blocks):
    name = "{name}"

@hayek.hookimpl
def {hook}():
    return [Mine]
"""


def test_broken_plugins_are_listed_and_stop_nothing_else(tmp_path, solver):
    sources = {
        "crashes": "1 / 0",
        "exits": "raise SystemExit(3)",
        "misspelt": WORLD.format(name="mine", hook="hayek_world"),
        "miskind": WORLD.format(name="mine", hook="hayek_languages"),
        "silent": "",
        "sound": WORLD.format(name="mine", hook="hayek_worlds"),
    }
    for package, source in sources.items():
        fake_package("site", package, source)
    listing = json.loads(run(*HAYEK, "plugins", "--json", PYTHONPATH="site").stdout)
    errors = {error["name"]: error["error"] for error in listing["errors"]}
    assert {"blocks", "mine"} <= {world["name"] for world in listing["worlds"]}
    assert errors.keys() == sources.keys() - {"sound"}
    assert "ZeroDivisionError" in errors["crashes"]
    assert "did you mean 'hayek_worlds'" in errors["misspelt"]
    assert "not a subclass of hayek.Language" in errors["miskind"]
    assert "agent 3" in run(*HAYEK, "show", solver, PYTHONPATH="site").stdout


def test_a_name_taken_twice_names_both_packages():
    fake_package("site", "rival-blocks", WORLD.format(name="blocks", hook="hayek_worlds"))
    message = run(*HAYEK, "train", fails=True, PYTHONPATH="site").stderr
    assert "both offer a world named 'blocks'" in message
    assert {"hayek", "rival-blocks"} <= set(message.split())


def test_a_third_party_plugin_reaches_worker_processes():
    source = (hayek.new("language", "stranger") / "hayek_stranger_language.py").read_text()
    fake_package("site", "stranger", source)
    words = ["train", "--language=stranger", "--instances=400", "--attempts=2", "--jobs=2", "--out=run"]
    run(*HAYEK, *words, PYTHONPATH="site")
    assert {row["attempt"] for row in hayek.Run("run").metrics} == {0, 1}


def test_an_unfinished_class_is_told_what_it_lacks():
    class Unfinished(hayek.Language):
        name = "unfinished"

    with pytest.raises(hayek.HayekError, match="must define format, mutate, random, transformer"):
        hayek.register(Unfinished)


def test_an_optional_hook_of_another_version_is_passed_over():
    later = "\n@hayek.hookimpl(optionalhook=True)\ndef hayek_gadgets():\n    return [1 / 0]\n"
    fake_package("site", "ahead", WORLD.format(name="mine", hook="hayek_worlds") + later)
    listing = json.loads(run(*HAYEK, "plugins", "--json", PYTHONPATH="site").stdout)
    assert listing["errors"] == []
    assert "mine" in [world["name"] for world in listing["worlds"]]
