"""Which stored runs an experiment reuses, and what it says of the others."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from experiments import HEAD, experiment, rows, stored, without_workers
from samples import ROOT
from shell import cli, fake_package, run

import hayek
from hayek.lab.experiments.conditions import code_of, differing
from hayek.lab.experiments.job import Outcome
from hayek.lab.experiments.planning import UNRECORDED
from hayek.lab.experiments.store import Store, StoredRun
from hayek.lab.settings import Settings
from hayek.plugins.registry import installed

WORLD = """
import attrs
import hayek

@attrs.frozen
class Options:
    charm: int = hayek.setting(1, "It is only recorded.")

class Gift(hayek.World):
    name, Options = "gift", Options
    vocabulary = hayek.Vocabulary([hayek.Action("go", lambda state: 1)])

    def deal(self, size, rng):
        return hayek.new_state([0], size=size, limit=1)

    def measure(self, state):
        return {"gift": amount()}
"""
PACKAGE = {
    "gift/__init__.py": "",
    "gift/world.py": "from .parts.helper import amount\n" + WORLD,
    "gift/parts/helper.py": "lazy from beside import SHARE\ndef amount():\n    return SHARE\n",
    "gift/parts/rules.lark": 'start: "a"',
    "gift/README.md": "a",
    "beside.py": "SHARE = 0.25\n",
}
HOOK = "import hayek\nfrom gift.world import Gift\n@hayek.hookimpl\ndef hayek_worlds():\n    return [Gift]\n"
GIFT = (
    HEAD.replace("blocks", "gift") + '[[arms]]\nname = "a"\nlearner = "random"\nsettings.compiled = false\n'
)


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Installs the package, and edits it as if between two commands."""

    def forget():
        installed.cache_clear()
        for name in [name for name in sys.modules if name.split(".")[0] in ("gift", "beside", "hayek_gift")]:
            del sys.modules[name]

    def change(name, old, new):
        text = (site / name).read_text()
        assert old in text
        (site / name).write_text(text.replace(old, new))
        forget()

    fake_package(site := tmp_path / "site", "hayek-gift", HOOK)
    for name, text in PACKAGE.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # Python misses an edit within the second
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    forget()
    yield change
    forget()


def file_runs():
    """As `compare` would, without the time."""
    store = Store(Path("out"))
    with store.locked():
        for cell in hayek.plan(experiment(GIFT)).design.cells:
            for job in cell.jobs.values():
                store.write(job.key, StoredRun(Outcome(), job.conditions, cell.world, cell.arm), "")


def reasons(text=GIFT):
    plan = hayek.plan(experiment(text), "out")
    assert plan.missing == len(plan.reruns)
    return {rerun.reason for rerun in plan.reruns}


def test_edited_code_is_run_again_and_nothing_is_lost(edit):
    cli("compare", experiment(GIFT), "--out", "out", "--jobs", 1)
    before = stored("out")
    edit("beside.py", "0.25", "0.75")
    said = "Rerunning 2 runs of a: the code changed in beside.py."
    assert said in cli("compare", "experiment.toml", "--out", "out", "--dry-run").stdout
    assert said in cli("compare", "experiment.toml", "--out", "out", "--jobs", 1).stderr
    assert said in Path("out/report.html").read_text()
    assert [row["value"] for row in rows("out/runs.csv")] == ["0.75"] * 2
    assert [row["value"] for row in rows("out/earlier.csv")] == ["0.25"] * 2
    assert before.items() < stored("out").items()
    edit("beside.py", "0.75", "0.25")
    assert not reasons()


@pytest.mark.parametrize(
    ("name", "old", "new", "reason"),
    [
        ("gift/world.py", "limit=1", "limit=2", "the code changed in gift/world.py"),
        ("gift/parts/helper.py", "return", "return 1 -", "the code changed in gift/parts/helper.py"),
        ("gift/parts/rules.lark", '"a"', '"b"', "the code changed in gift/parts/rules.lark"),
        ("gift/world.py", "setting(1", "setting(2", "world.gift.charm changed from 1 to 2"),
        ("gift/world.py", "charm:", "lean:", "there is no longer a setting world.gift.charm"),
        ("gift/world.py", "    charm:", '    lean: int = hayek.setting(0, "New.")\n    charm:', None),
        ("gift/world.py", "import attrs", "# a comment\n\nimport attrs", None),
        ("gift/README.md", "a", "b", None),
    ],
)
def test_the_reason_is_named(edit, name, old, new, reason):
    file_runs()
    edit(name, old, new)
    assert reasons() == ({reason} if reason else set())


def test_a_run_is_reused_under_a_new_setting_only_at_its_default(edit, monkeypatch):
    without_workers(monkeypatch)
    hayek.compare(experiment(GIFT), "out", jobs=1)
    before = stored("out")
    edit("gift/world.py", "    charm:", '    lean: int = hayek.setting(0, "New.")\n    charm:')
    assert reasons(GIFT + "settings.lean = 3") == {"world.gift.lean changed from 0 to 3"}
    hayek.compare(experiment(GIFT.replace('"a"', '"renamed"')), "out", jobs=1)
    assert stored("out") == before
    assert all(Path("out", row["population"]).exists() for row in rows("out/runs.csv"))


def test_pinning_the_old_default_keeps_the_runs(edit):
    file_runs()
    edit("gift/world.py", "setting(1", "setting(2")
    assert not reasons(GIFT + "settings.charm = 1")
    assert "2 runs in the folder" in " ".join(
        hayek.plan(experiment(GIFT.replace('"a"', '"b"')), "out").reasons()
    )


def test_hayeks_own_code_counts_where_it_decides_outcomes():
    def touched(name):
        def read(path):
            return path.read_bytes() + b"\nedited = 1" * path.as_posix().endswith(name)

        assert (ROOT / name).exists()
        return bool(differing(code_of(settings).imported, code_of(settings, read).imported))

    settings = Settings.of("blocks", ["post"])
    deciding = [
        "core/economy/auction.py",
        "core/derived/edits.py",
        "grammars/post.lark",
        "lab/evaluation.py",
        "lab/training/attempt.py",
        "worlds/blocks/table.py",
    ]
    others = ["lab/report/page.py", "lab/experiments/statistics.py", "cli/compare.py", "worlds/rubik/cube.py"]
    assert [name for name in deciding + others if touched(name)] == deciding


SCRIPT = f"""
import enum, json, re, typing
import lark, numpy
from pathlib import Path
{WORLD}
class Kind(enum.Enum):
    PLAIN = 1

class Pair(typing.NamedTuple):
    left: int = 1

@attrs.frozen
class Box:
    share: float

PARSER, WORDS, BOX = lark.Lark('start: "a"+', parser="lalr"), {{"a", "b", "c"}}, Box(0.25)

def amount():
    assert PARSER and WORDS and Kind.PLAIN and Pair() and numpy.ones(1) and re.compile("a")
    return BOX.share * int(Path(__file__).with_name("factor.txt").read_text())

if __name__ == "__main__":
    hayek.register(Gift)
    print(json.dumps([own.reason for own in hayek.plan("experiment.toml", "out").reruns]))
    hayek.compare("experiment.toml", "out", jobs=1) if not Path("out").exists() else "only the first time"
"""


def test_a_class_in_a_script_is_followed_to_all_that_it_uses():
    def reasons(text, seed):
        Path("script.py").write_text(text)
        return set(json.loads(run(sys.executable, "script.py", PYTHONHASHSEED=seed).stdout))

    experiment(GIFT)
    Path("factor.txt").write_text("2")
    reasons(SCRIPT, 1)
    assert [row["value"] for row in rows("out/runs.csv")] == ["0.5"] * 2
    assert not reasons("import os\n" + SCRIPT.replace("jobs=1", "jobs=2"), 2)
    assert reasons(SCRIPT.replace("setting(1", "setting(2"), 3) == {"world.gift.charm changed from 1 to 2"}
    for old, new in ("0.25", "0.3"), ('"a"+', '"b"+'), ("limit=1", "limit=2"):
        assert reasons(SCRIPT.replace(old, new), 4) == {"the code changed in class Gift"}
    Path("factor.txt").write_text("3")
    assert reasons(SCRIPT, 5) == {"the code changed in factor.txt"}


def test_the_folder_of_release_0_2_0_opens_whole(monkeypatch):
    """Nothing here rests on today's settings, languages or scores."""
    without_workers(monkeypatch)
    fixtures = ROOT / "tests/fixtures/format-1"
    file, out = fixtures / "experiment.toml", shutil.copytree(fixtures / "experiment", "out")
    before, listed = (
        stored(out),
        [(r["arm"], r["seed"], r["value"], r["population"]) for r in rows("out/runs.csv")],
    )
    plan = hayek.plan(file, out)
    assert [(r.arm, str(r.seed), str(r.outcome.score("score")), r.population) for r in plan.reruns] == listed
    assert [len(hayek.load(Path(out, r.population)).agents) for r in plan.reruns] == [1, 2, 9, 4, 0, 0]

    printed = cli("compare", file, "--out", out, "--jobs", 1).stderr
    assert f"Rerunning 6 runs of S-expressions, Post, random: {UNRECORDED}" in printed
    assert before.items() < stored(out).items()
    assert [(r["arm"], r["seed"], r["value"], r["population"]) for r in rows("out/earlier.csv")] == listed
    plan = hayek.plan(file, out)
    assert (plan.missing, list(plan.reasons())) == (0, [])


def test_such_a_folder_is_spoken_of_even_if_it_was_cut_short():
    fixtures = ROOT / "tests/fixtures/format-1"
    shutil.copytree(fixtures / "experiment", "out", ignore=shutil.ignore_patterns("*.csv"))
    assert f"Of 6, {UNRECORDED}" in " ".join(hayek.plan(fixtures / "experiment.toml", "out").reasons())
