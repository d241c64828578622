"""How soon the command line answers once warm, and how much memory a long run takes."""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from statistics import median
from time import perf_counter

import click

import hayek
from hayek.cli import options
from hayek.cli.output import print_table
from hayek.lab.training.loop import Progress

HAYEK = [sys.executable, "-m", "hayek.cli"]
PARTS = 6


def timed(action: Callable[[], object], times: int = 5) -> float:
    def once() -> float:
        began = perf_counter()
        action()
        return perf_counter() - began

    return median(once() for _ in range(times))


def train_one_instance() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [*HAYEK, "train", "--instances", "1", "--out", scratch], capture_output=True, check=True
        )


@click.command(help=__doc__)
@click.option("--seconds", default=120.0, show_default=True, help="The length of the long run.")
@click.option("--world", default="blocks", show_default=True, help="Of the long run.")
@click.option("--learner", default="economy", show_default=True, help="Of the long run.")
@options.settings
def main(seconds: float, world: str, learner: str, settings: dict[str, object]) -> None:
    train_one_instance()
    times = {
        "python, doing nothing": timed(lambda: subprocess.run([sys.executable, "-c", ""], check=True)),
        "hayek --help": timed(lambda: subprocess.check_output([*HAYEK, "--help"])),
        "hayek train --instances 1, to its end": timed(train_one_instance),
    }
    print_table(["", "seconds"], [[name, f"{time:.2f}"] for name, time in times.items()], left=[""])

    peaks = {}

    def watch(progress: Progress) -> None:
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            2**20 if sys.platform == "darwin" else 2**10
        )
        instances = sum(attempt.instances for attempt in progress.attempts)
        peaks[min(int(progress.share * PARTS), PARTS - 1)] = (
            f"{progress.seconds:.0f}",
            instances,
            f"{megabytes:.0f}",
        )

    with tempfile.TemporaryDirectory() as scratch:
        hayek.train(world, learner=learner, settings=settings, seconds=seconds, out=scratch, watch=watch)
    print_table(["seconds", "instances", "peak MB"], peaks.values())


if __name__ == "__main__":
    main()
