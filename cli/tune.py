import shlex
from typing import Any

import click

import hayek
from hayek.cli import options
from hayek.cli.compare import print_progress, workers
from hayek.cli.output import print_table
lazy from hayek.lab.experiments.writing.tables import meaning


@click.command("tune")
@click.option("--world", help="[default: blocks]")
@click.option("--language", multiple=True, help="Repeat it for a mixed market. [default: as for train]")
@click.option("--learner", help="[default: economy]")
@click.option("--preset", metavar="NAME|FILE", help="A group of settings to hold fixed.")
@options.settings
@click.option(
    "--from", "start", type=click.Path(), metavar="RUN", help="Begin each run with this population."
)
@click.option("--only", multiple=True, metavar="NAME", help="Tune just this setting; may be repeated.")
@click.option("--trials", type=int, help="Sets of values to try. [default: 20]")
@click.option("--seeds", type=int, help="Runs of each trial. [default: 2]")
@click.option("--final-seeds", type=int, help="Further runs of the three finalists. [default: 3]")
@click.option("--check-seeds", type=int, help="Fresh runs with the result, and without. [default: 5]")
@click.option("--cpu-seconds", type=float, help="CPU time for each run. [default: 5]")
@click.option("--instances", type=int, help="Instances for each run; repeats exactly.")
@options.sizes
@click.option("--out", type=click.Path(), help="A new preset file. [default: WORLD-LANGUAGE.toml]")
@workers
def command(**arguments: Any) -> None:
    """Search for good settings, and write them as a preset.

    What --set and --preset give is held fixed. The trials are kept in a folder beside the preset, so the
    same command goes on after Ctrl-C.
    """
    tuning = hayek.tune(
        **{key: own for key, own in arguments.items() if own is not None}, watch=print_progress
    )
    check, rows = tuning.check, []
    for runs in check.runs:
        mean = f"{tuning.scores[runs.cell.arm]:.3f}" if runs.scores else "failed"
        rows.append([runs.cell.arm, mean, " ".join(f"{score:.3f}" for score in runs.scores)])
    click.echo(f"On fresh seeds, with {check.design.budget} each. {meaning(check)}")
    print_table(["settings", "mean", "each run"], rows, left=["settings", "each run"])
    verdict = check.verdicts[0].words if tuning.best.values else "no trial beat the untuned settings"
    failures = [f"Failed: {failure.error}" for failure in check.failures]
    click.echo("\n".join(["", f"Verdict: {verdict}.", *failures, *check.cautions()]))
    if tuning.scores.get("tuned", 0) < tuning.scores.get("untuned", 0):
        click.echo(
            "The preset scored lower than no tuning. With more --seeds, luck has less say in the choice."
        )

    settings = check.runs[-1].cell.settings
    words = [word for kind, name in settings.plugins for word in (f"--{kind}", name)]
    task = {key: own for key, own in arguments["settings"].items() if settings.has(f"world.{key}")}
    words += [word for key, value in task.items() for word in ("--set", f"{key}={value}")]
    words += ["--from", arguments["start"]] if arguments["start"] else []
    click.echo(f"report: {tuning.folder / 'report.html'}")
    click.echo(f"To use it: hayek train {shlex.join([*words, '--preset', str(tuning.path)])}")
