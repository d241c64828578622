"""Plugins, programs and populations for tests."""

import atexit
import importlib
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path
from random import Random

import hayek
from hayek.lab.populations.reading import read_population
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.settings import Settings
from hayek.plugins.checks.bench import Bench
from hayek.plugins.registry import installed

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
DATA = ROOT.parent / "shared" / "data"  # public data that is not part of the project

# Those that suit every world with senses or text. The relational language has tests of its own.
BUILT_IN = [name for name in installed().names("language") if name != "relational"]
LANGUAGES = [*BUILT_IN, "tierra", "linear", "reflex", "guards"]
WORLDS = [*installed().names("world"), "corridor"]


@cache
def scaffolded(kind, name, kernels=False):
    parent = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, parent, ignore_errors=True)
    sys.path.append(str(hayek.new(kind, name, parent, kernels=kernels)))
    (plugin,) = getattr(importlib.import_module(f"hayek_{name}_{kind}"), f"hayek_{kind}s")()
    return plugin


def empty(*languages, world="blocks", **changes):
    return Snapshot.empty(Settings.of(world, languages or ["sexpr"]).revised(changes))


def bench(language, world="blocks", **changes):
    setup = empty(language, world=world, **changes).setup
    return Bench(setup.world, setup.languages[0])


def economy(*languages, seed="0", start="format 1", world="blocks", **changes):
    snapshot = read_population(start, like=empty(*languages, world=world, **changes))
    return snapshot.settings.learner(snapshot.setup, seed, snapshot.population)


def trained(instances, *languages, **choices):
    learner = economy(*languages, **choices)
    for _ in range(instances):
        learner.train()
    return learner


def outcome(language, text, instance, **changes):
    """One program's bid, and the state that it reaches."""
    own = bench(language, **changes)
    bid, state = own.run(own.language.parse(text), own.world.read(instance))
    return bid, own.world.write(state)


def evolved(own, count, seed=0):
    return own.breed(Random(seed), families=count // 8)


def faults(language, text, **changes):
    try:
        bench(language, **changes).language.parse(text)
    except hayek.TextError as error:
        return [(fault.line, fault.column, fault.cause) for fault in error.faults]
    return []
