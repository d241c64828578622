"""Other people's tools on the planning competition's tasks: Fast Downward, and a validator of our plans.

It needs `pip install click unified-planning up-fast-downward`, but not hayek, so it may have its own Python.
"""

import os
import subprocess
import sys
import tempfile
from importlib.resources import files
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
def lama(domains: tuple[Path, ...], seconds: int) -> None:
    """Runs `lama-first` on every third hard task: the first of each domain, then the second, and so on."""
    driver = str(files("up_fast_downward") / "downward" / "fast-downward.py")
    limits = ["--overall-time-limit", f"{seconds}s", "--overall-memory-limit", "4G"]
    for tasks in zip(*(sorted(home.glob("testing/hard/*.pddl"))[2::3] for home in domains), strict=True):
        for home, task in zip(domains, tasks, strict=True):
            with tempfile.TemporaryDirectory() as scratch:
                began, plan = _children_seconds(), Path(scratch, "sas_plan")
                command = [
                    sys.executable,
                    driver,
                    *limits,
                    "--alias",
                    "lama-first",
                    str(home / "domain.pddl"),
                ]
                code = subprocess.run(
                    [*command, task], cwd=scratch, capture_output=True, check=False
                ).returncode
                outcome = (
                    f"{plan.read_text().count('\n(') + 1} actions" if plan.exists() else f"exit code {code}"
                )
                click.echo(f"{home.name}\t{task.stem}\t{_children_seconds() - began:.1f} s\t{outcome}")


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
