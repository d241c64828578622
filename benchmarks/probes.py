"""Timings that use only what 0.2.0 had too, so that either version's Python can run this file."""

import importlib
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random
from time import process_time
from typing import Any

import hayek

EXAMPLES = Path(__file__).parents[1] / "examples"


def timed(work: Callable[[], object]) -> float:
    began = process_time()
    work()
    return process_time() - began


def playing(file: str, size: int, count: int) -> dict[str, float]:
    population = hayek.load(file)
    hayek.evaluate(population, size=2, count=1)
    began, result = process_time(), hayek.evaluate(population, size=size, count=count)
    return {"seconds": process_time() - began, "solved": result.solved}


def births(language: str, count: int = 20_000) -> dict[str, float]:
    """A whole mutation of one of the example's agents, and its encoding, called from Python."""
    population, rng = hayek.load(EXAMPLES / f"{language}.hayek"), Random(0)
    own, programs = population.setup.languages[0], [agent.program for agent in population.agents]

    def breed(times: int) -> None:
        for _ in range(times):
            own.encode(own.mutate(rng.choice(programs), rng, lambda: rng.choice(programs)))

    breed(1000)
    return {"seconds": timed(lambda: breed(count)) / count}


def reading(file: str) -> dict[str, float]:
    return {"seconds": timed(lambda: hayek.load(file))}


def starting(language: str, world: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        return {"seconds": timed(lambda: hayek.train(world, language, instances=1, out=f"{folder}/run"))}


def scaffold(seed: int, seconds: float) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        sys.path.append(str(hayek.new("language", "fresh", folder)))
        (language,) = importlib.import_module("hayek_fresh_language").hayek_languages()
        run = hayek.train(language=language, seed=seed, cpu_seconds=seconds, out=f"{folder}/run")
        trained, untrained = (
            hayek.evaluate(each, size=20, count=500) for each in (run, run.best.untrained())
        )
        return {"trained": trained.share, "untrained": untrained.share}


def cube(seed: int, seconds: float) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        run = hayek.train(
            "rubik", seed=seed, cpu_seconds=seconds, settings={"target": 1}, out=f"{folder}/run"
        )
        trained, untrained = (hayek.evaluate(each, count=500) for each in (run, run.best.untrained()))
        return {"seconds": run.spent.cpu_seconds, "trained": trained.share, "untrained": untrained.share}


if __name__ == "__main__":
    probe: Any = globals()[sys.argv[1]]
    print(json.dumps(probe(*json.loads(sys.argv[2]))))
