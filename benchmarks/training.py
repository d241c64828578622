"""Whole training beside the prototypes in C; or else the cost of a birth, and how time grows with agents."""

import math
import os
import re
import resource
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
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
from hayek.core.economy.create import breed
from hayek.core.economy.learner import Economy
from hayek.core.economy.turn import LoopBooks
from hayek.lab.settings import Settings

LANGUAGES = ("sexpr", "post", "production")
BIRTHS, LITTERS = 20, 1000
CROWD = range(400, 601)

# Each side's name for the same rules. Instances a second mean nothing unless the instances are alike.
RECIPE = "WFORV=0 STACKARG=1 WSEQ=4 PX=.15 PROBE=.3 SIMP=1 HW=20 SECOND=3 MAXS=100 PSWAP=.2 PACT=.9 NOREP=1"
RECIPE += " TIE=5 LR=.03 VB=1"
SAME_RULES = RECORDS | {"replay": 0, "quiet_share": 0.3, "action_share": 0.9}
SAME_RULES |= {"thrift": 0, "cushion": 0, "shift": 1}
POST_RULES = {"max_rules": 3, "births": 0.5, "idle": 1500, "tax": 1e-4, "action_tax": 0.003, "replay": 0}
RULES: dict[str, Mapping[str, object]] = {
    "sexpr": SAME_RULES,
    "post": POST_RULES | {"revisits": True, "shift": 1},
}
LINE = re.compile(r"t[ =]+\d+ (?:T +|inst=)(\d+)(k?) .*?m[ =]+(\d+) pop[ =]+(\d+)")
SOURCE = click.Path(exists=True, path_type=Path)


class Moment(NamedTuple):
    seconds: float
    instances: float
    level: float
    agents: float


def our_moments(language: str, seconds: int, seed: int) -> list[Moment]:
    """The learner alone, as the prototypes neither validate nor save."""
    setup = Settings.of(languages=[language]).revised(RULES[language]).setup()
    Economy.prepare(setup)
    economy, instances, moments = Economy(setup, str(seed), hayek.Population()), 0, list[Moment]()
    began = process_time()
    while (spent := process_time() - began) < seconds:
        instances += economy.train_many(True, math.inf, math.inf, math.inf)
        if spent > len(moments) / 4:
            report = economy.report()
            moments.append(Moment(spent, instances, report["level"], report["agents"]))
    return moments


def their_moments(language: str, source: Path, seconds: int, seed: int) -> list[Moment]:
    """Each line is timed as it comes, since the prototypes print whole seconds."""
    variables = dict(word.split("=") for word in f"{RECIPE} SECS={seconds} SEED={seed}".split())
    words = f"maxrules=3 rep=0.25 final=0 secs={seconds} seed={seed}".split() * (language == "post")
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["gcc", "-O3", "-march=native", "-o", f"{scratch}/c", source, "-lm"], check=True)
        command, moments = ["stdbuf", "-oL", f"{scratch}/c", *words], []
        with subprocess.Popen(
            command, env=os.environ | variables, stdout=subprocess.PIPE, text=True
        ) as process:
            for line in process.stdout or ():
                if found := LINE.match(line):
                    spent = int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e9
                    instances = int(found[1]) * (1000 if found[2] else 1)
                    moments.append(Moment(spent, instances, int(found[3]), int(found[4])))
    return moments


def pace(moments: list[Moment]) -> list[str]:
    """Over the whole run, and while there are about 500 agents."""
    last, crowded = moments[-1], [moment for moment in moments if moment.agents in CROWD]
    cells = [f"{last.instances / last.seconds:.0f}", f"{last.level:.0f}", f"{last.agents:.0f}"]
    if len(crowded) < 2:
        return [*cells, "", ""]
    seconds, instances, *_ = (end - start for start, end in zip(crowded[0], crowded[-1], strict=True))
    return [*cells, f"{instances / seconds:.0f}", f"{median(moment.level for moment in crowded):.0f}"]


@hayek.kernel
def _birth(books: LoopBooks, slot: int) -> int:
    return breed(books, 0, slot, slot)


def birth_microseconds(language: str) -> Iterator[float]:
    """Varying an evolved program; and the whole birth, which also encodes it and opens its account."""
    snapshot = hayek.load(EXAMPLES / f"{language}.hayek")
    programs, own, rng = (
        [agent.program for agent in snapshot.agents],
        snapshot.setup.languages[0],
        Random(0),
    )
    began = process_time()
    for number in range(BIRTHS * LITTERS):
        own.mutate(programs[number % len(programs)], rng, lambda: rng.choice(programs))
    yield (process_time() - began) * 1e6 / BIRTHS / LITTERS

    economy, spent = Economy(snapshot.setup, "births", snapshot.population), 0.0
    economy.train(explore=False)
    slots, birth = list(economy.market.slots().values()), economy.market.bind(_birth)
    for _ in range(LITTERS // 10):
        began = process_time()
        for slot in rng.choices(slots, k=10 * BIRTHS):
            birth(slot)
        spent += process_time() - began
        while economy.market.floor.population > len(slots):
            economy.market.dismiss(len(slots))
    yield spent * 1e6 / BIRTHS / LITTERS


@click.command(help=__doc__)
@click.option("--seconds", default=60, show_default=True, help="For each run beside the prototype.")
@click.option("--seeds", default=2, show_default=True)
@click.option("--sexpr-prototype", type=SOURCE, help="The C source, sexpr_blocks.c.")
@click.option("--post-prototype", type=SOURCE, help="The C source, post_blocks.c.")
def main(seconds: int, seeds: int, sexpr_prototype: Path | None, post_prototype: Path | None) -> None:
    sources = {"sexpr": sexpr_prototype, "post": post_prototype}
    if not any(sources.values()):
        costs()
    for language, source in sources.items():
        if source:
            race(language, source, seconds, seeds)


def costs() -> None:
    rows = [[name, *(f"{time:.1f}" for time in birth_microseconds(name))] for name in LANGUAGES]
    print_table(["microseconds", "to vary", "a birth"], rows, left=["microseconds"])

    snapshot = evolved("sexpr", 300)
    rates = {count: ours(solvent(repeated(snapshot, count)), 50, 2) for count in (300, 3000, 30_000)}
    print_table(
        ["agents", "nanoseconds a bid"], [[count, f"{1e9 / rate:.0f}"] for count, rate in rates.items()]
    )


def race(language: str, source: Path, seconds: int, seeds: int) -> None:
    rows = []
    for seed in range(101, 101 + seeds):
        rows += [[f"hayek, seed {seed}", *pace(our_moments(language, seconds, seed))]]
        rows += [[f"C, seed {seed}", *pace(their_moments(language, source, seconds, seed))]]
    columns = [language, "instances a second", "last level", "agents", "at 500 agents", "level then"]
    print_table(columns, rows, left=[language])
    print(f"hayek's peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
