"""Small experiments, and a plugin from outside that can fail, die or dawdle on request."""

import csv
import json
import pickle
import subprocess
import sys
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

from shell import fake_package, wait_for
lazy from distributed import Client, LocalCluster

from hayek.lab.experiments.job import perform_packed

HEAD = 'seeds = 2\nrules = "own"\ncount = 10\n[budget]\ninstances = 300\n[worlds.blocks]\n'
HEAD += "validation_sizes = [2, 1]\nsizes = [1, 2]\n"
ARMS = '[[arms]]\nname = "economy"\n[[arms]]\nname = "chance"\nlearner = "random"\n'
SAME_BYTES = (
    "runs.csv",
    "scores.csv",
    "curves.csv",
    "differences.csv",
    "tables.md",
    "tables.tex",
    "figures/1-blocks-curves.svg",
)

STRANGER = """
import ctypes
import os
from pathlib import Path

import attrs
import hayek
from hayek.core.economy.learner import Economy


@attrs.frozen
class Options(Economy.Options):
    mishap: str = hayek.setting("none", "What befalls seed 2, or with `always` every seed.")
    flag: str = hayek.setting("", "A file that is made when it dies once.")


class Stranger(Economy):
    name, Options = "stranger", Options

    def __init__(self, setup, seed, start, memory=None):
        super().__init__(setup, seed, start, memory)
        self.mishap = setup.options.mishap if seed.startswith("training 2 ") else "none"
        if setup.options.mishap == "always" and seed.startswith("training"):
            with open(setup.options.flag, "a") as file:
                file.write("tried\\n")
            raise ValueError(f"no luck with {seed}: " + "and so on " * 1000)

    def train(self, explore=True):
        super().train(explore)
        if self.mishap == "raise":
            raise ValueError("out of <b>luck</b>")
        if self.mishap == "dawdle":  # holding the interpreter, as compiled code does
            Path(self.rules.flag).write_text(str(os.getpid()))
            ctypes.PyDLL(None).sleep(100)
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


def without_workers(monkeypatch, figures=False):
    """Spares a test the seconds that a process and the figures take. Returns the jobs, as they are run."""

    def run(jobs, wanted):
        for job in filter(wanted, jobs):
            performed.append(job)
            yield job, perform_packed(pickle.dumps(job))

    performed = []
    monkeypatch.setattr("hayek.lab.experiments.comparing.local_runner", lambda _: nullcontext(run))
    if not figures:
        without_figures(monkeypatch)
    return performed


def without_figures(monkeypatch):
    monkeypatch.setattr("hayek.lab.experiments.writing.files.figures", lambda *_: ())


def install_stranger(folder):
    fake_package(folder, "hayek-stranger", STRANGER)
    return folder


def unlucky(mishap, flag=""):
    settings = f'settings = {{ mishap = "{mishap}", flag = "{flag}" }}'
    return f'[[arms]]\nname = "{mishap}"\nlearner = "stranger"\n{settings}\n'


def local_cluster(workers):
    return LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )


@contextmanager
def mortal_cluster():
    """The address of a scheduler with one worker, and both processes, to be killed."""

    def launch(part, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{part}", "--scheduler-file", "scheduler.json"]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", *options]
        process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        stack.callback(process.kill)
        return process

    file = Path("scheduler.json")
    with ExitStack() as stack:
        processes = {
            "scheduler": launch("scheduler", "--port", "0"),
            "worker": launch("worker", "--no-nanny", "--nthreads", "1"),
        }
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=120)
        yield address, processes


def stored(folder):
    return {path.name: path.read_bytes() for path in Path(folder, "runs").iterdir()}


def rows(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def results(folder):
    return {name: Path(folder, name).read_bytes() for name in SAME_BYTES}
