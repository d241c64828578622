"""Runs the command line, in this process or in a new one."""

import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from click.testing import CliRunner

from hayek.cli import main

HAYEK = [sys.executable, "-m", "hayek.cli"]


def cli(*words, stdin=None, fails=False):
    result = CliRunner().invoke(main, list(map(str, words)), input=stdin, catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result


def as_json(*words):
    return json.loads(cli(*words, "--json").stdout)


def refusal(*words):
    return cli(*words, fails=True).stderr


def run(*command, fails=False, cwd=None, **variables):
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=cwd, env=environment)
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done


def start(*words):
    command = [*HAYEK, *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def contents(folder):
    """A run's files, timings aside."""
    folder = Path(folder)
    with (folder / "metrics.csv").open() as file:
        rows = [{**row, "seconds": None} for row in csv.DictReader(file)]
    return rows, [
        (folder / name).read_bytes() for name in ("best.hayek", "population.hayek", "settings.toml")
    ]


def fake_package(folder, package, source):
    """Lays out an installed package with one entry point, to be found through PYTHONPATH."""
    module = package.replace("-", "_")
    info = Path(folder, f"{module}-1.0.dist-info")
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[hayek]\n{module} = {module}\n")
    Path(folder, f"{module}.py").write_text(source)
