"""`check` warns of a world that keeps dice of its own."""

from typing import NamedTuple

import pytest

import hayek
from hayek.plugins.checks.dice import own_dice

PLACE, LUCK = hayek.HEADER, hayek.HEADER + 1


def slippery(throw, luck=lambda rng: 7, scenery=lambda rng: ()):
    def step(state):
        state[PLACE] += 1 if throw(state) else -1
        return 1

    class Slippery(hayek.World):
        name = "slippery"
        vocabulary = hayek.Vocabulary(
            [hayek.Action("step", step)], [hayek.Sense("place", lambda s: s[PLACE])]
        )

        def deal(self, size, rng):
            return hayek.new_state([0, luck(rng)], size=size, limit=30, scenery=scenery(rng))

    return Slippery()


def generator(state):
    state[LUCK] = (state[LUCK] * 1103515245 + 12345) % 2**31
    return state[LUCK] >> 30


def from_a_list(state):
    state[LUCK] += 1
    return state[LUCK + state[LUCK]]


class Walk(NamedTuple):
    place: int
    luck: int


class Seeded(hayek.PlainWorld):
    name = "seeded"

    def start(self, size, rng):
        return Walk(0, 7)

    @hayek.action
    def step(self, walk):
        return Walk(walk.place + (walk.luck >> 30), (walk.luck * 1103515245 + 12345) % 2**31)


@pytest.mark.parametrize(
    "world",
    [
        slippery(generator),
        slippery(lambda state: hash((state[LUCK], state[PLACE])) % 2, lambda rng: rng.getrandbits(30)),
        slippery(from_a_list, lambda rng: 0, lambda rng: rng.choices(range(2), k=31)),
        Seeded(),
    ],
    ids=["a generator", "a seed", "thrown beforehand", "in plain Python"],
)
def test_own_dice_are_found(world):
    (warning,) = own_dice(world)
    assert "dice of its own" in warning and "hayek.roll" in warning


def test_fair_dice_and_numbers_that_decide_nothing_are_not():
    assert not list(own_dice(slippery(lambda state: hayek.roll(state, 2))))
    assert not list(own_dice(slippery(lambda state: generator(state) < 9)))


@pytest.mark.parametrize("name", ["blocks", "forage", "rushhour", "ant", "gymnasium", "corridor"])
def test_nor_are_the_built_in_worlds(name):
    assert not list(own_dice(hayek.plugins.registry.find_plugin("world", name)()))


def test_it_is_a_warning_and_no_failure():
    checkup = hayek.check_world(Seeded)
    assert not checkup.failed and "\nWARNING the world seems" in str(checkup)
