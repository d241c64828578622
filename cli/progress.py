"""Training's progress: a live bar in a terminal, and a line now and then elsewhere."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import BarColumn, TextColumn
from rich.progress import Progress as Bar

from hayek.cli.output import print_table
from hayek.core.errors import printable
from hayek.lab.evaluation import measure_of
from hayek.lab.runs.run import Run
from hayek.lab.training.loop import Progress, Watcher

LINE_EVERY = 5  # seconds, or a twentieth of the time so far


def watched(train: Callable[[Watcher], Run]) -> None:
    console = Console(stderr=True)
    with _bar(console) if console.is_terminal else _lines() as watch:
        run = train(watch)
    spent, score = run.spent, run.score
    click.echo(f"{run.path}: {spent.instances:,} instances in {spent.seconds:.0f} s")
    if score:
        world = run.best.setup.world
        measure = measure_of(world)
        sizes = ", ".join(f"{share:.0%} at {size}" for size, share in score.sizes.items())
        named = sizes if measure == "solved" else f"mean {measure}, not the share solved: {sizes}"
        label = ", on trained-on instances" if world.has_stock else ""
        click.echo(f"best validation score {score.mean:.3f} ({named}){label}")
    if recipe := run.recipe:
        click.echo(f"winning recipe: {printable(recipe)}")
    if edits := run.edits:
        click.echo()
        print_table(list(edits[0]), (list(row.values()) for row in edits), left=("language", "edit"))
    if aftermath := run.aftermath:
        click.echo("\n".join(["", *aftermath.lines]))
    if diagnosis := run.diagnosis:
        click.echo(diagnosis, err=True)


def _describe(progress: Progress) -> str:
    attempts = progress.attempts
    leader = max(attempts, key=lambda status: status.score.mean if status.score else 0)
    words = [f"{progress.seconds:3.0f} s", f"{sum(status.instances for status in attempts):,} instances"]
    words += [f"{name} {leader.latest[name]:.0f}" for name in ("level", "agents") if name in leader.latest]
    if restarts := sum(status.restarts for status in attempts):
        words.append(f"restarts {restarts}")
    if leader.recipe:
        words.append(f"recipe {printable(leader.recipe)}")
    named = "" if progress.measure == "solved" else f" (mean {progress.measure})"
    return "  ".join([*words, f"best score {leader.score.mean if leader.score else 0:.3f}{named}"])


@contextmanager
def _bar(console: Console) -> Iterator[Watcher]:
    with Bar(
        BarColumn(bar_width=14), TextColumn("{task.description}"), console=console, transient=True
    ) as bar:
        task = bar.add_task("compiling; a few seconds the first time", total=None)
        yield lambda now: bar.update(task, description=_describe(now), completed=now.share, total=1)


@contextmanager
def _lines() -> Iterator[Watcher]:
    due = 0.0

    def watch(progress: Progress) -> None:
        nonlocal due
        if progress.seconds >= due:
            due = progress.seconds + max(LINE_EVERY, progress.seconds / 20)
            click.echo(_describe(progress), err=True)

    yield watch
