"""Small experiments, and a plugin from outside that can fail, die or dawdle on request."""

import csv
from pathlib import Path

from shell import fake_package

HEAD = 'seeds = 2\nrules = "own"\ncount = 10\n[budget]\ninstances = 300\n[worlds.blocks]\nsizes = [1, 2]\n'
ARMS = '[[arms]]\nname = "economy"\n[[arms]]\nname = "chance"\nlearner = "random"\n'
SAME_BYTES = (
    "runs.csv",
    "scores.csv",
    "curves.csv",
    "tables.md",
    "tables.tex",
    "figures/1-blocks-curves.svg",
)

STRANGER = """
import os
from pathlib import Path

import attrs
import hayek
from hayek.core.economy.learner import Economy


@attrs.frozen
class Options(Economy.Options):
    mishap: str = hayek.setting("none", "What befalls seed 2.")
    flag: str = hayek.setting("", "A file that is made when it dies once.")


class Stranger(Economy):
    name, Options = "stranger", Options

    def __init__(self, setup, seed, start, memory=None):
        super().__init__(setup, seed, start, memory)
        self.mishap = setup.options.mishap if seed.startswith("training 2 ") else "none"

    def train(self, explore=True):
        super().train(explore)
        if self.mishap == "raise":
            raise ValueError("out of <b>luck</b>")
        if self.mishap == "die" or (self.mishap == "die once" and not Path(self.rules.flag).exists()):
            Path(self.rules.flag or "died").touch()
            os.kill(os.getpid(), 9)


@hayek.hookimpl
def hayek_learners():
    return [Stranger]
"""


def experiment(text=HEAD + ARMS, name="experiment.toml"):
    Path(name).write_text(text)
    return name


def install_stranger(folder):
    fake_package(folder, "hayek-stranger", STRANGER)
    return folder


def rows(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def results(folder):
    return {name: Path(folder, name).read_bytes() for name in SAME_BYTES}
