"""Trains on small worlds that have no `suits`: with the race, and with each of its recipes alone.

A score is the share of fresh instances solved, over all the world's sizes but the smallest, which may fall to
luck. A run has taken off if that is at least 0.2 above the score of as many untrained agents.
"""

import tempfile
from itertools import product
from statistics import fmean
from typing import NamedTuple

import click

import hayek
from benchmarks.worlds import DEVELOPMENT, UNSEEN
from hayek.cli.output import print_table
from hayek.lab.settings import Settings
from hayek.lab.training.recipes import PLAIN, Recipes

TAKE_OFF = 0.2
WORLDS = {world.name: world for world in (*DEVELOPMENT, *UNSEEN)}
LANGUAGES = ("sexpr", "post", "production")


class Trial(NamedTuple):
    score: float
    untrained: float


def trial(world: str, language: str, recipe: str | None, seed: int, cpu_seconds: float) -> Trial:
    """With no `recipe`, it races. A perfect validation cannot be beaten, so a run may end there."""
    settings: dict[str, object] = {"target": 1, "seed": seed} | ({"race": ""} if recipe else {})
    preset = None if recipe == PLAIN else recipe
    with tempfile.TemporaryDirectory() as out:
        best = hayek.train(
            WORLDS[world], language, preset=preset, settings=settings, cpu_seconds=cpu_seconds, out=out
        ).best
    return Trial(
        *(hayek.evaluate(each, WORLDS[world].sizes[1:], 50).score for each in (best, best.untrained()))
    )


def summary(trials: list[Trial]) -> str:
    flown = sum(score >= untrained + TAKE_OFF for score, untrained in trials)
    return f"{flown}/{len(trials)}, {fmean(each.score for each in trials):.2f}"


@click.command(help=__doc__)
@click.option("--world", "worlds", multiple=True, type=click.Choice(WORLDS), help="[default: all]")
@click.option("--language", "languages", multiple=True, help="[default: the built-in ones]")
@click.option("--cpu-seconds", default=5.0, show_default=True)
@click.option("--seeds", default=10, show_default=True)
@click.option("--seeds-alone", default=10, show_default=True, help="For each recipe alone.")
@click.option("--first-seed", default=101, show_default=True)
def main(
    worlds: tuple[str, ...],
    languages: tuple[str, ...],
    cpu_seconds: float,
    seeds: int,
    seeds_alone: int,
    first_seed: int,
) -> None:
    rows = []
    for world, language in product(worlds or WORLDS, languages or LANGUAGES):
        recipes = Recipes.of(Settings.of(WORLDS[world], [language])).values if seeds_alone else ()
        trials = {
            recipe: [
                trial(world, language, recipe, first_seed + number, cpu_seconds)
                for number in range(seeds_alone if recipe else seeds)
            ]
            for recipe in (None, *recipes)
        }
        raced = trials.pop(None)
        alone = "; ".join(f"{recipe} {summary(own)}" for recipe, own in trials.items())
        rows.append([world, language, summary(raced), alone, f"{fmean(own.untrained for own in raced):.2f}"])
        click.echo("  ".join(rows[-1]), err=True)
    print_table(["world", "language", "raced: take-offs, score", "each recipe alone", "untrained"], rows)


if __name__ == "__main__":
    main()
