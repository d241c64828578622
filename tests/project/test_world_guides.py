"""The pages on bringing a problem run as they are written."""

import re
import runpy
import shlex
import sys
from pathlib import Path

from samples import ROOT
from shell import cli, run

import hayek
from hayek.plugins.registry import installed

WITHOUT_GYMNASIUM = """
import sys
sys.modules["gymnasium"] = sys.modules["minigrid"] = None
import hayek
assert hayek.train("hanoi", instances=5, settings={"compiled": False}).spent.instances == 5
print(hayek.list_plugins())
hayek.train("gymnasium", instances=1)
"""


def blocks(page):
    return re.findall(r'```(\w+)(?: title="(.+)")?\n((?s:.*?))```', (ROOT / "docs" / page).read_text())


def test_the_tutorial_runs_as_written():
    source, printed = "", {}
    for kind, file, text in blocks("own-world.md"):
        if kind == "python":
            Path(file).write_text(source := source + text)
            installed.cache_clear()
            for world in runpy.run_path(file)["hayek_worlds"]():
                hayek.register(world)
        for program, *words in map(shlex.split, text.splitlines() if kind == "sh" else []):
            if program == "echo":
                Path(words[-1]).write_text(words[0])
            elif program == "hayek":
                printed[words[0], words[-1]] = cli(*words).stdout
    trained, untrained = (
        hayek.evaluate(own, 4, 20).share for own in ("sorter", hayek.load("sorter").untrained())
    )
    assert trained > 0.5 > untrained and "swap" in printed["solve", "rows.txt"]
    assert "WARNING" not in printed["check", "sorting"] + printed["check", "sticky"]


def test_the_gymnasium_script_works():
    exec(blocks("gymnasium.md")[0][2], names := {})
    assert hayek.evaluate(names["run"]).share == 1


def test_only_the_gymnasium_world_needs_gymnasium():
    done = run(sys.executable, "-c", WITHOUT_GYMNASIUM, fails=True)
    assert "hanoi" in done.stdout and "pip install 'hayek[gym]'" in done.stderr
