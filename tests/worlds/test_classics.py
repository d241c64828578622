"""Towers of Hanoi and the artificial ant."""

from itertools import islice
from random import Random

import pytest
from samples import empty

import hayek
from hayek.core.state import LIMIT, POINTS, SIZE, SOLVED, SPENT, STATUS
from hayek.lab.populations.reading import read_population
from hayek.lab.stepping import Stepper
from hayek.worlds.ant import Ant, AntOptions
from hayek.worlds.hanoi import Hanoi, HanoiOptions

# It looks to each side before it steps over a gap.
WALKER = """agent sexpr
  (act (if (food-ahead) (move) (do (left) (if (food-ahead) (move)
       (do (right) (right) (if (food-ahead) (move) (do (left) (move))))))))
  (bid 0)"""


def tower(discs, source=0, target=2):
    if discs:
        yield from tower(discs - 1, source, 3 - source - target)
        yield source, target
        yield from tower(discs - 1, 3 - source - target, target)


@pytest.mark.parametrize("size", range(1, 7))
def test_the_recursive_solution_moves_the_tower(size):
    world = Hanoi()
    state, stepper = world.deal(size, Random(0)), Stepper(world)
    assert all(stepper.step(state, world.vocabulary.use(0, *move))[0] for move in tower(size))
    assert (state[STATUS], state[SPENT], state[POINTS]) == (SOLVED, 2**size - 1, size)


def test_no_disc_goes_onto_a_smaller():
    world = Hanoi()
    state = world.read("(b) (a) ()")
    assert not Stepper(world).step(state, world.vocabulary.use(0, 0, 1))[0]
    assert world.write(state) == "(b)(a)()"


def test_scattered_discs_take_every_unsolved_position():
    world, rng = Hanoi(HanoiOptions(scattered=True)), Random(0)
    assert len({world.write(world.deal(3, rng)) for _ in range(500)}) == 26


@pytest.mark.parametrize(
    ("world", "line", "cause"),
    [
        (Hanoi, "(ab)()", "three pegs"),
        (Hanoi, "(ba)()()", "on a smaller"),
        (Hanoi, "(a)(a)()", "each once"),
        (Hanoi, "(ac)()()", "first few"),
        (Hanoi, "()()()", "first few"),
        (Ant, "oo.", "ends in o"),
        (Ant, "oRoRoRo", "its own square"),
        (Ant, "o" * 40, "its own square"),
    ],
)
def test_an_impossible_instance_is_refused(world, line, cause):
    with pytest.raises(hayek.HayekError, match=cause):
        world().read(line)


def test_the_santa_fe_trail_has_its_known_figures():
    world = Ant()
    state = world.deal(89, Random(0))
    assert state == world.read("santa-fe")
    assert (state[SIZE], state[LIMIT], world.draw(state).count("o")) == (89, 600, 89)
    assert sum(map(world.write(state).count, "o.")) == 144
    assert sum(map(world.write(state).count, "LR")) == 21


def test_a_careful_ant_eats_every_trail():
    snapshot = read_population(WALKER, like=empty(world="ant", compiled=False))
    assert hayek.evaluate(snapshot, count=8).share == 1
    assert hayek.evaluate(snapshot, 89, 1, trained_on=True).share == 1


def test_evaluation_never_deals_what_training_does():
    world = Ant()
    for size in 1, 3, 89:
        held_out = set(map(world.write, islice(world.deal_held_out(size, Random(0)), 20)))
        assert world.write(world.deal(size, Random(0))) not in held_out and len(held_out) > 3


def test_training_may_take_generated_trails():
    world, rng = Ant(AntOptions("generated")), Random(0)
    assert len({world.write(world.deal(10, rng)) for _ in range(10)}) > 5


def test_the_last_action_keeps_what_was_eaten():
    world = Ant()
    state, stepper = world.read("oRo"), Stepper(world)
    while state[STATUS] == hayek.RUNNING:
        stepper.step(state, world.vocabulary.use(0))
    assert (state[STATUS], state[SPENT], world.score(state)) == (hayek.FAILED, state[LIMIT], 0.5)


def test_training_may_take_the_whole_trail_alone():
    world = Ant(AntOptions("whole"))
    assert world.course(1).easiest(Random(0)).instance == world.read("santa-fe") and world.sizes == (89,)
