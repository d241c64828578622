"""A run outlives changes to its plugins."""

import json
from pathlib import Path
from random import Random

import attrs
import pytest
from shell import refusal

import hayek
from hayek.core.lessons import origin, recall
from hayek.lab import migrations
from hayek.lab.runs.checkpoint import read_checkpoint
from hayek.lab.settings import Settings


def counting(padding=0, readable=False, **fields):
    """Registers a world of one counter. `padding` moves its cell, and any other layout fails the test."""
    at = hayek.HEADER + padding

    @hayek.kernel
    def down(state):
        assert len(state) > at and state[at + 1] == -7
        state[at] -= 1
        if state[at] == 0 and state[hayek.SIZE] < 3:
            state[hayek.STATUS], state[hayek.POINTS] = hayek.SOLVED, 1
        return True

    @hayek.register
    class Counting(hayek.World):
        name, sizes = "counting", (1, 3)
        Options = attrs.make_class("Options", fields, frozen=True)
        vocabulary = hayek.Vocabulary([hayek.Action("down", down, [])], [])

        def deal(self, size, rng):
            return hayek.new_state([0] * padding + [size, -7], size=size, limit=size * (rng.random() < 0.7))

        def write(self, state):
            return str(state[at])

        def read(self, line):
            return self.deal(int(line), Random(1)) if readable else super().read(line)

    return Counting


def train(learner="economy", instances=50, **settings):
    settings = {"compiled": False, **settings}
    return hayek.train(
        "counting", "reflex", learner=learner, instances=instances, settings=settings, out="run"
    )


def replace(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def test_a_retired_setting_is_dropped_renamed_or_translated_in_every_file(monkeypatch):
    counting(**{name: hayek.setting(1, "") for name in ("gone", "old", "double")})
    train(old=5, double=8)
    Path("alone.hayek").write_text(Path("run/best.hayek").read_text())
    counting(new=hayek.setting(1, ""), half=hayek.setting(1, ""))
    retired = {"gone": None, "old": "new", "double": lambda text: {"half": int(text) // 2}}
    monkeypatch.setitem(migrations.RETIRED, 1, {f"counting.{name}": heir for name, heir in retired.items()})
    for source in "alone.hayek", hayek.train(start="run", instances=0), hayek.resume("run", instances=50):
        assert attrs.asdict(hayek.load(source).setup.world.options) == {"new": 5, "half": 4}


def test_no_retired_name_is_in_use_and_every_heir_is():
    for name, heir in migrations.RETIRED[migrations.FORMAT].items():
        plugin, kinds = name.partition(".")[0], hayek.list_plugins()
        named = {
            kind: plugin for kind in ("world", "learner") if plugin in [p["name"] for p in kinds[f"{kind}s"]]
        }
        settings = Settings.of(**named, languages=[] if named or plugin == "training" else [plugin])
        assert not settings.has(name)
        assert not isinstance(heir, str) or settings.has(f"{plugin}.{heir}")


def test_a_run_outlives_a_setting_that_its_plugin_dropped_but_a_misspelling_is_refused(caplog):
    counting(gone=hayek.setting(1, ""), kept=hayek.setting(1, ""))
    train(kept=4)
    counting(kept=hayek.setting(1, ""))
    assert hayek.load("run").setup.world.options.kept == 4
    assert "counting no longer has the setting gone" in caplog.text
    hayek.train(start="run", instances=10)
    assert hayek.resume("run", instances=50).spent.instances == 100
    for name in "settings.toml", "population.hayek":
        replace(f"run/{name}", "kept", "kpet")
        assert "did you mean 'kept'" in refusal("resume", "run")
        replace(f"run/{name}", "kpet", "kept")
    replace("run/settings.toml", "kept = 4", "kept = 6")
    assert hayek.resume("run", instances=50).best.setup.world.options.kept == 6


def test_a_setting_that_a_run_never_had_takes_its_unwritten_value():
    counting()
    train()
    counting(added=hayek.setting(2, "", unwritten=1), plain=hayek.setting(2, ""))
    hayek.resume("run", instances=50)
    assert "world counting added=1 plain=2" in Path("run/population.hayek").read_text()


@pytest.mark.parametrize("readable", [False, True])
@pytest.mark.parametrize("learner", ["economy", "gp", "hillclimb"])
def test_cells_of_another_layout_never_reach_a_kernel(learner, readable):
    counting(readable=readable)
    train(learner, 2000, **({"replay_sizes": "mastered", "quiet_share": 0.5} if learner == "economy" else {}))
    memory = read_checkpoint(Path("run/state.json"))[0].attempts[0].memory
    assert memory["failures"]["instances"] if learner == "economy" else memory["cases"]
    counting(padding=3, readable=readable)
    assert hayek.resume("run", instances=500).spent.instances == 2500


def test_instances_are_kept_where_the_world_vouches_for_them():
    def kept(world, saved):
        return len(recall(world, saved, [(3, world.deal(3, Random(1)).tolist())]))

    mute, reading = counting()(), counting(readable=True)()
    saved = json.loads(json.dumps(origin(mute)))
    earlier = saved | {"layout": "unknown"}
    assert [kept(mute, saved), kept(mute, earlier), kept(reading, earlier)] == [1, 0, 1]
    assert kept(reading, saved | {"world": "Options(other=1)"}) == 0
