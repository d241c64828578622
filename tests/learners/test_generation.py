"""A generation's programs play without auctions, and must end as a market would have them end."""

import math
from random import Random

import numpy as np
import pytest

from hayek.core.population import Agent, Population
from hayek.lab.settings import Settings
from hayek.learners.rivals.evolution import GeneticProgramming

PROGRAMS = 120  # since most random Post systems do nothing


def searching(world, language, **settings):
    chosen = Settings.of(world, [language], "gp").revised({"compiled": False, "cases": 1} | settings)
    return GeneticProgramming(chosen.setup(), "seed", Population())


@pytest.mark.parametrize(
    ("world", "language", "size"),
    [
        ("blocks", "sexpr", 3),
        ("blocks", "post", 2),
        ("blocks", "tierra", 2),
        ("blocks", "reflex", 2),
        ("pddl", "relational", 2),
        ("forage", "sexpr", 20),
        ("gymnasium", "sexpr", 1),
        ("corridor", "guards", 2),
        ("ant", "sexpr", 5),
    ],
)
def test_each_ends_as_it_would_alone_in_a_market(world, language, size):
    learner = searching(world, language, programs=PROGRAMS)
    setup, programs, instance = learner.setup, learner.programs, learner.setup.world.deal(size, Random(1))
    ends = []
    while len(ends) < PROGRAMS:
        ends += programs.ends(instance, len(ends), PROGRAMS - len(ends), math.inf, math.inf)
    for place, end in enumerate(ends):
        alone = Population((Agent(1, language, programs[place], wealth=0.0),))
        assert learner.freeze(setup, alone).play(instance) == end
    assert len({end.tobytes() for end in ends}) > 1


@pytest.mark.parametrize("language", ["sexpr", "reflex"])
def test_children_come_from_their_parents_and_the_kept_stay_whole(language):
    programs = searching("blocks", language, programs=30).programs
    parents, places = [programs[place] for place in range(30)], np.arange(30)
    for _ in range(4):
        born = programs.breed(places, places[::-1], places % 2 == 0)
        children = [programs[place] for place in born]
        assert sum(child not in parents for child in children) > 10
        assert all(programs.language.parse(programs.language.format(child)) == child for child in children)
        programs.keep(np.append(7, born[1:]))
        parents = [parents[7], *children[1:]]
        assert [programs[place] for place in range(programs.floor.population)] == parents
