"""Other people's tools on the planning competition's tasks: Fast Downward, and a validator of our plans.

It needs `pip install click unified-planning up-fast-downward`, but not hayek, so it may have its own Python.
"""

import os
import subprocess
import sys
import tempfile
from collections import Counter
from importlib.resources import files
from itertools import product
from pathlib import Path

import click
from unified_planning.engines.plan_validator import SequentialPlanValidator
from unified_planning.io import PDDLReader

FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.group(help=__doc__)
def main() -> None: ...


@main.command()
@click.argument("domains", type=FOLDER, nargs=-1)
@click.option("--seconds", default=30, show_default=True, help="Of CPU time, for each task.")
@click.option("--failures", default=10, show_default=True, help="Leave a domain after so many in a row.")
@click.option("--skip", default=0, help="Leave out so many of each domain's first tasks.")
def lama(domains: tuple[Path, ...], seconds: int, failures: int, skip: int) -> None:
    """Runs `lama-first` on every third hard task: the first of each domain, then the second, and so on."""
    failed = Counter[Path]()
    for number, home in product(range(3 + 3 * skip, 31, 3), domains):
        if failed[home] < failures:
            began, task = _children_seconds(), home / "testing" / "hard" / f"p{number:02}.pddl"
            length, code = _lama(home / "domain.pddl", task, seconds)
            failed[home] = 0 if length else failed[home] + 1
            outcome = f"{length} actions" if length else f"exit code {code}"
            click.echo(f"{home.name}\t{task.stem}\t{_children_seconds() - began:.1f} s\t{outcome}")


def _lama(domain: Path, task: Path, seconds: int) -> tuple[int, int]:
    """The length of its plan, or 0; and its exit code."""
    driver = str(files("up_fast_downward") / "downward" / "fast-downward.py")
    options = ["--overall-time-limit", f"{seconds}s", "--overall-memory-limit", "4G", "--alias", "lama-first"]
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, driver, *options, str(domain), str(task)]
        code = subprocess.run(command, cwd=scratch, capture_output=True, check=False).returncode
        lines = (line for plan in Path(scratch).glob("sas_plan") for line in plan.read_text().splitlines())
        return sum(line.startswith("(") for line in lines), code


@main.command()
@click.argument("domain", type=FOLDER)
@click.argument("plans", type=FOLDER)
@click.option("--sample", default="easy/p10 easy/p20 easy/p30 medium/p05", show_default=True)
def validate(domain: Path, plans: Path, sample: str) -> None:
    """Has unified-planning check some of the PLANS that `hayek solve --plans` wrote for DOMAIN's tests."""
    for name in sample.split():
        verdict = "no plan"
        if (plan := plans / f"{name}.plan").exists():
            reader = PDDLReader()
            task = reader.parse_problem(str(domain / "domain.pddl"), str(domain / "testing" / f"{name}.pddl"))
            verdict = SequentialPlanValidator().validate(task, reader.parse_plan(task, str(plan))).status.name
        click.echo(f"{domain.name}\t{name}\t{verdict}")


def _children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


if __name__ == "__main__":
    main()
