"""Whole training beside a prototype in C, the cost of a birth, and how time grows with agents."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median
from time import process_time
from typing import NamedTuple

import click

import hayek
from benchmarks.bidding import ours, solvent
from benchmarks.populations import EXAMPLES, RECORDS, evolved, repeated
from hayek.cli.output import print_table
from hayek.core.economy.learner import Economy

LANGUAGES = ("sexpr", "post", "production")
BIRTHS, LITTERS = 20, 1000
CROWD = range(400, 601)

# Each side's name for the same rules. Instances a second mean nothing unless the instances are alike.
RECIPE = "WFORV=0 STACKARG=1 WSEQ=4 PX=.15 PROBE=.3 SIMP=1 HW=20 SECOND=3 MAXS=100 PSWAP=.2 PACT=.9 NOREP=1"
RECIPE += " TIE=5 LR=.03 VB=1"
SAME_RULES = RECORDS | {"replay": 0, "quiet_share": 0.3, "action_share": 0.9, "patience": 0}


class Moment(NamedTuple):
    seconds: float
    instances: float
    level: float
    agents: float


def our_moments(seconds: int, seed: int) -> list[Moment]:
    with tempfile.TemporaryDirectory() as scratch:
        run = hayek.train(settings=SAME_RULES, seed=seed, cpu_seconds=seconds, out=scratch)
        return [Moment(*(row[name] for name in Moment._fields)) for row in run.metrics]


def their_moments(source: Path, seconds: int, seed: int) -> list[Moment]:
    variables = dict(word.split("=") for word in f"{RECIPE} SECS={seconds} SEED={seed}".split())
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["gcc", "-O3", "-march=native", "-o", f"{scratch}/c", source, "-lm"], check=True)
        log = subprocess.check_output(f"{scratch}/c", env=variables, text=True)
    return [Moment(*map(float, row)) for row in re.findall(r"t *(\d+) T *(\d+) m *(\d+) pop *(\d+)", log)]


def pace(moments: list[Moment]) -> list[str]:
    """Over the whole run, and while there are about 500 agents."""
    last, crowded = moments[-1], [moment for moment in moments if moment.agents in CROWD]
    cells = [f"{last.instances / last.seconds:.0f}", f"{last.level:.0f}", f"{last.agents:.0f}"]
    if len(crowded) < 2:
        return [*cells, "", ""]
    seconds, instances, *_ = (end - start for start, end in zip(crowded[0], crowded[-1], strict=True))
    return [*cells, f"{instances / seconds:.0f}", f"{median(moment.level for moment in crowded):.0f}"]


def birth_microseconds(language: str) -> Iterator[float]:
    """Varying an evolved program; and the whole birth, which also encodes it and opens its account."""
    snapshot = hayek.load(EXAMPLES / f"{language}.hayek")
    programs, tongue, rng = (
        [agent.program for agent in snapshot.agents],
        snapshot.setup.languages[0],
        Random(0),
    )
    began = process_time()
    for birth in range(BIRTHS * LITTERS):
        tongue.mutate(programs[birth % len(programs)], rng, lambda: rng.choice(programs))
    yield (process_time() - began) * 1e6 / BIRTHS / LITTERS

    economy, spent = Economy(snapshot.setup, "births", snapshot.population), 0.0
    slots = list(economy.market.slots().values())
    for _ in range(LITTERS // 10):
        began = process_time()
        for slot in rng.choices(slots, k=10 * BIRTHS):
            economy.nursery.breed(0, slot, slot)
        spent += process_time() - began
        while economy.market.floor.population > len(slots):
            economy.market.dismiss(len(slots))
    yield spent * 1e6 / BIRTHS / LITTERS


@click.command(help=__doc__)
@click.option("--seconds", default=60, show_default=True, help="For each run beside the prototype.")
@click.option("--seeds", default=2, show_default=True)
@click.option(
    "--prototype", type=click.Path(exists=True, path_type=Path), help="The C source, sexpr_blocks.c."
)
def main(seconds: int, seeds: int, prototype: Path | None) -> None:
    rows = [[name, *(f"{time:.1f}" for time in birth_microseconds(name))] for name in LANGUAGES]
    print_table(["microseconds", "to vary", "a birth"], rows, left=["microseconds"])

    snapshot = evolved("sexpr", 300)
    rates = {count: ours(solvent(repeated(snapshot, count)), 50, 2) for count in (300, 3000, 30_000)}
    print_table(
        ["agents", "nanoseconds a bid"], [[count, f"{1e9 / rate:.0f}"] for count, rate in rates.items()]
    )

    if prototype:
        rows = []
        for seed in range(101, 101 + seeds):
            rows += [[f"hayek, seed {seed}", *pace(our_moments(seconds, seed))]]
            rows += [[f"C, seed {seed}", *pace(their_moments(prototype, seconds, seed))]]
        columns = ["", "instances a second", "last level", "agents", "at 500 agents", "level then"]
        print_table(columns, rows, left=[""])


if __name__ == "__main__":
    main()
