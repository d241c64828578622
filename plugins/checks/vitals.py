"""Why a sound plugin may still not learn."""

from collections.abc import Iterator
from random import Random
from statistics import fmean
from typing import Any

from hayek.core.kernels.linking import link_world
from hayek.core.state import MOVES, POINTS, RUNNING, STATUS, State
from hayek.core.world import World
from hayek.plugins.checks.bench import Bench
from hayek.plugins.checks.checkup import Vital

SAMPLES = 1500
TURNS = 10


def language_vitals(bench: Bench) -> Iterator[Vital]:
    language, rng = bench.language, Random(0)
    trials = [(language.random(rng), bench.deal(1, rng)) for _ in range(SAMPLES)]
    outcomes = [bench.run(program, state) for program, state in trials]
    yield Vital(
        "of random programs act",
        fmean(outcome.state[MOVES] > 0 for outcome in outcomes),
        0.03,
        "make actions likelier, conditions looser, and arguments mostly valid.",
    )
    yield Vital(
        "of random programs bid",
        fmean(outcome.bid is not None for outcome in outcomes),
        0.03,
        "few bids are 0 or more. A negative bid abstains.",
    )
    yield Vital(
        "of random programs earn a reward alone, at size 1",
        fmean(_earns(bench, program, state) for program, state in trials),
        1 / SAMPLES,
        "an economy starts with its first reward. Let short random programs reach one.",
    )
    parents = [
        program for (program, _), outcome in zip(trials, outcomes, strict=True) if outcome.bid is not None
    ]
    yield Vital(
        "of mutants behave unlike their parent",
        fmean([_mutant_differs(bench, parent, rng) for parent in parents[:150]] or [0]),
        0.15,
        "most births are wasted. Aim mutations at code that runs.",
    )


def world_vitals(world: World) -> Iterator[Vital]:
    call, rng, earned = link_world(world.vocabulary), Random(0), []
    for _ in range(SAMPLES):
        state = world.deal(1, rng)
        for move in rng.choices(world.vocabulary.moves, k=TURNS):
            number, a, b, c = move.encoded
            call(number, state, a, b, c)
        earned.append(state[POINTS] > 0)
    advice = (
        "an economy starts with its first reward. Make size 1 easier, and add to state[POINTS] on success."
    )
    yield Vital(f"of instances of size 1 pay after {TURNS} random moves", fmean(earned), 0.005, advice)


def _earns(bench: Bench, program: Any, state: State) -> bool:
    for _ in range(TURNS):
        bid, later = bench.run(program, state)
        if bid is None:
            break
        state, later[MOVES] = later, 0
        if state[STATUS] != RUNNING:
            break
    return state[POINTS] > 0


def _mutant_differs(bench: Bench, parent: Any, rng: Random) -> bool:
    child = bench.language.mutate(parent, rng, lambda: rng.choice(bench.programs))
    return any(bench.run(parent, state) != bench.run(child, state) for state in bench.states)
