"""What `compare` adds to its runs: two workers against one, and the cost of each of many tiny runs."""

import tempfile
from pathlib import Path
from time import perf_counter

import click

import hayek
from hayek.lab.experiments.job import perform

EXPERIMENT = """
seeds = {seeds}
rules = "own"
count = 1
budget.instances = {instances}
worlds.blocks = {{ sizes = [2], validation_sizes = [2] }}
settings = {{ programs = {programs}, cases = {cases} }}
arms = [{{ name = "gp", learner = "gp" }}]
"""


def seconds(folder: Path, name: str, jobs: int, **values: int) -> float:
    file = folder / f"{name}.toml"
    file.write_text(EXPERIMENT.format(**values))
    began = perf_counter()
    hayek.compare(file, folder / name, jobs=jobs)
    return perf_counter() - began


@click.command(help=__doc__)
@click.option("--runs", default=12, show_default=True, help="Of a few seconds each.")
def main(runs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, tiny = Path(scratch), {"instances": 1, "programs": 2, "cases": 1}
        seconds(folder, "compiling", 1, seeds=1, **tiny)
        one, two = (
            seconds(folder, f"on-{jobs}", jobs, seeds=runs, instances=400_000, programs=200, cases=30)
            for jobs in (1, 2)
        )
        click.echo(
            f"{runs} runs: {one:.1f} s on one worker, {two:.1f} s on two: {one / two:.2f} times as fast"
        )

        whole, jobs = (
            seconds(folder, "tiny", 1, seeds=1000, **tiny),
            hayek.plan(folder / "tiny.toml").design.jobs,
        )
        perform(next(iter(jobs.values())))
        began = perf_counter()
        for job in jobs.values():
            perform(job)
        bare = perf_counter() - began
        click.echo(f"1,000 tiny runs: {whole:.1f} ms each in all, of which the run itself is {bare:.1f} ms")


if __name__ == "__main__":
    main()
