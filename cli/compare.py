import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
lazy from attrs import evolve

import hayek
from hayek.cli.output import print_table
lazy from hayek.core.errors import printable
lazy from hayek.lab.experiments.writing.tables import failures, main_tables, meaning

CAUSES_SHOWN = 10


def workers[F: Callable[..., Any]](command: F) -> F:
    command = click.option(
        "--wait", default=60.0, show_default=True, help="Seconds to wait for a cluster that has no workers."
    )(command)
    command = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")(command)
    return click.option("--jobs", type=int, help="Processes to run at once. [default: one a core]")(command)


@click.command("compare")
@click.argument("experiment", type=click.Path())
@click.option("--out", type=click.Path(), help="The experiment's folder: a new one, or one to go on with.")
@workers
@click.option("--dry-run", is_flag=True, help="List the runs and their cost, and run nothing.")
def command(
    experiment: str, out: str | None, jobs: int | None, scheduler: str | None, wait: float, dry_run: bool
) -> None:
    """Run an experiment, and report on its arms.

    Run again, it does only what is missing, or was made with other code or settings. If a run failed, it
    writes the report and exits with status 1.
    """
    if dry_run:
        _print_plan(experiment, out)
        return
    if out is None:
        raise click.UsageError("give --out DIR, or --dry-run")
    found = hayek.compare(experiment, out, jobs=jobs, scheduler=scheduler, wait=wait, watch=print_progress)

    click.echo(f"{printable(found.spec.title)}: {found.method}\n{printable(meaning(found))}")
    for table in main_tables(found):
        click.echo(f"\n{table.title}")
        print_table(table.columns, table.rows, left=table.columns[: table.names])
    causes = failures(found).rows
    for runs, cause in causes[:CAUSES_SHOWN]:
        click.echo(f"\nFailed: {runs}\n  {cause}")
    if len(causes) > CAUSES_SHOWN:
        click.echo(f"\nThe report lists {len(causes) - CAUSES_SHOWN} more causes.")
    click.echo("\n".join(["", *found.cautions(), f"report: {Path(out, 'report.html')}"]))
    sys.exit(bool(found.failed))


def print_progress(done: int, runs: int) -> None:
    if sys.stderr.isatty():
        click.echo(f"\r{done} of {runs} runs", err=True, nl=done == runs)
    elif done == runs or done % max(1, runs // 20) == 0:
        click.echo(f"{done} of {runs} runs", err=True)


def _print_plan(experiment: str, out: str | None) -> None:
    plan = hayek.plan(experiment, out)
    design, rows = plan.design, []
    for cell in design.cells:
        seeds = [
            str(seed) for seed, job in cell.jobs.items() if cell.awaits_tuning or job.key not in plan.done
        ]
        rows.append([cell.world, cell.arm, len(cell.jobs) - len(seeds), " ".join(seeds)])
    print_table(["world", "arm", "done", "seeds to run"], rows, left=["world", "arm", "seeds to run"])
    lines = [*plan.reasons(), _cost(plan.trainings, design.budget)]
    if tests := plan.missing - plan.trainings:
        lines.append(f"{tests} runs that only evaluate")
    if design.allowance and plan.searches:
        tuning = _cost(len(plan.searches) * design.allowance.runs, design.allowance.budget)
        lines.append(f"First, to tune {len(plan.searches)} arms, up to {tuning}")
    click.echo("\n".join([*lines, *design.cautions()]))


def _cost(runs: int, budget: Any) -> str:
    return f"{runs} runs of {budget}: {evolve(budget, amount=budget.amount * runs)} in all"
