"""CPU seconds that each reading command takes on default settings, in each built-in world."""

import resource
import subprocess
import tempfile
from itertools import cycle, islice
from pathlib import Path
from random import Random

import attrs
import click

import hayek
from benchmarks.populations import EXAMPLES
from benchmarks.startup import HAYEK
from hayek.cli.output import print_table

WORLDS: dict[str, dict[str, object]] = {
    **{name: {} for name in ("blocks", "rubik", "rushhour", "forage", "hanoi", "ant", "pddl")},
    "gymnasium": {"id": "Taxi-v4"},
}
COMMANDS = ("show", "check", "simplify", "eval", "diff", "trace", "trace --failing", "explain", "report")
TRAINING = 5  # CPU seconds
POOR = 1e-3


def trained(world: str, folder: Path) -> hayek.Snapshot:
    if world == "blocks":
        return hayek.load(EXAMPLES / "sexpr.hayek")
    if not (run := folder / world).exists():
        hayek.train(world, settings=WORLDS[world], cpu_seconds=TRAINING, seed=101, out=run)
    return hayek.load(run)


def grown(snapshot: hayek.Snapshot, count: int) -> hayek.Snapshot:
    """Copies make it dear to play. Mutants make it dear to read, and are too poor to spoil its play."""
    rng, agents = Random(0), list(snapshot.agents[:count])
    first = 1 + max(agent.id for agent in agents)
    for number, agent in enumerate(islice(cycle(snapshot.agents), count - len(agents)), first):
        if rng.random() < 0.5:
            language = snapshot.setup.language(agent.language)
            mutant = language.mutate(agent.program, rng, lambda: rng.choice(snapshot.agents).program)
            agent = attrs.evolve(agent, program=mutant, wealth=POOR, stake=0.0)
        agents.append(attrs.evolve(agent, id=number))
    return snapshot.with_agents(agents)


def cpu_seconds(command: str, file: Path) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before, files = used(), [str(file)] * (1 + (command == "diff"))
    done = subprocess.run([*HAYEK, *command.split(), *files], capture_output=True, text=True)
    if done.returncode and "found no failing instance" not in done.stderr:
        raise click.ClickException(f"{command} {file}: {done.stderr}")
    return used() - before


@click.command(help=__doc__)
@click.option("--world", "worlds", multiple=True, default=list(WORLDS), type=click.Choice(list(WORLDS)))
@click.option("--agents", "counts", multiple=True, default=[300, 3000], show_default=True)
@click.option("--command", "commands", multiple=True, default=COMMANDS, show_default=True)
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the populations in this folder.")
def main(worlds: list[str], counts: list[int], commands: list[str], keep: Path | None) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        for world in worlds:
            hayek.evaluate(snapshot := trained(world, folder), snapshot.setup.world.sizes[0], 1)  # compiles
            for count in counts:
                if not (file := folder / f"{world}-{count}.hayek").exists():
                    hayek.save(grown(snapshot, count), file)
                rows.append([world, count, *(f"{cpu_seconds(each, file):.1f}" for each in commands)])
                click.echo(" ".join(map(str, rows[-1])), err=True)
    print_table(["world", "agents", *commands], rows, left=["world"])


if __name__ == "__main__":
    main()
