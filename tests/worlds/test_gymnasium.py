"""Gymnasium's environments as worlds, held against the environments themselves."""

import pickle
from itertools import islice
from random import Random

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from samples import empty
from shell import cli

import hayek
from hayek.core.state import RUNNING, SCENERY, STATUS
from hayek.lab.populations.reading import read_population
from hayek.lab.stepping import Stepper
from hayek.plugins.registry import as_world
from hayek.worlds.gymnasium.making import make
from hayek.worlds.gymnasium.stepping import Stepped

PLAIN = {"compiled": False}
WAYS = ("left", "down", "right", "up")


def opened(name, **options):
    return empty(world="gymnasium", id=name, **options).setup.world


def around(env):
    kind, settings = as_world(env)
    return empty(world=kind, **settings, **PLAIN)


def readings(world, state):
    return {str(use): use.word.kernel(state, *use.arguments) for use in world.vocabulary.readings}


class Guess(gymnasium.Env):
    """Name the throw of a die, in either of two tries. It throws with a generator of its own."""

    action_space = spaces.Discrete(2, start=5)
    observation_space = spaces.Dict(
        {"Was Right": spaces.Discrete(2), "more": spaces.Tuple([spaces.MultiBinary(2), spaces.Box(-1, 1)])}
    )

    def reset(self, *, seed=None, options=None):
        self.parts = {"dice": Random(seed), "owner": self}
        return self.see(False), {}

    def step(self, action):
        right = action == 5 + self.parts["dice"].randrange(2)
        return self.see(right), float(right), True, False, {}

    def see(self, right):
        return {"Was Right": int(right), "more": (np.array([0, 1]), np.array([-0.25]))}


@pytest.mark.parametrize(
    "name", ["Taxi-v4", "CliffWalking-v1", "CartPole-v1", "MountainCar-v0", "MiniGrid-Empty-Random-5x5-v0"]
)
def test_an_episode_ends_and_pays_as_in_gymnasium(name):
    world, rng = opened(name, limit=60), Random(0)
    stepper, env = Stepper(world), make(name, "", 60)
    for _ in range(6):
        state = world.deal(1, rng)
        if isinstance(world._inner, Stepped):
            env.reset(seed=Random(int(world.write(state).rpartition("=")[2])).getrandbits(31))
        else:
            env.reset()
            env.unwrapped.s = state[state[SCENERY] - 1]
        total, over = 0, False
        while not over:
            assert state[STATUS] == RUNNING
            action = rng.randrange(env.action_space.n if "Mini" not in name else 3)
            _, reward, terminated, truncated, _ = env.step(action)
            stepper.step(state, world.vocabulary.moves[action])
            total, over = total + reward, terminated or truncated
        assert state[STATUS] != RUNNING
        assert world.measure(state)["return"] == pytest.approx(total, abs=2e-4)
        assert world.score(state) == (truncated if name == "CartPole-v1" else terminated)


def test_taxi_has_named_words_and_stopping_early_is_no_saving():
    world = opened("taxi-v4")
    state = world.read("328")
    assert world.write(state) == "328 # row=3 column=1 passenger=yellow destination=red"
    assert str(world.vocabulary.moves[4]) == "take pickup"
    assert world.measure(state) == {"solved": 0, "return": -200} and world.trained_on


def test_on_the_slippery_lake_nobody_passes_the_optimum():
    """Before each step these agents see a slip of their own, and bid on where it takes them."""
    bid = "(if (or (= (row) 3) (= (column) 3)) (* 3 (row)) (+ (row) (column)))"
    seers = "".join(f"agent sexpr\n (act (take {way})) (bid {bid})\n" for way in WAYS * 3)
    best = [WAYS[int(way)] for way in "0333" + "0000" + "3100" + "0210"]
    tests = (f"(and (= (row) {at // 4}) (= (column) {at % 4}))" for at in range(16))
    optimal = "".join(
        f"agent sexpr\n (act (if {t} (take {w}))) (bid 0)\n" for t, w in zip(tests, best, strict=True)
    )
    shares = [
        hayek.evaluate(read_population(agents, like=empty(world="gymnasium")), count=4000).share
        for agents in (seers, optimal)
    ]
    assert shares[0] < 0.5 and shares[1] == pytest.approx(0.74, abs=0.02)


def test_an_object_gets_named_senses_and_its_own_dice_are_not_foreseen():
    snapshot = around(Guess())
    world = snapshot.setup.world
    assert list(map(str, world.vocabulary.moves)) == ["take a5", "take a6"]
    assert readings(world, world.deal(1, Random(0))) == {
        "was-right": 0,
        "more-0 0": 0,
        "more-0 1": 1,
        "more-1 0": -25,
    }
    seers = "".join(f"agent sexpr\n (act (take {side})) (bid (was-right))\n" for side in ("a5", "a6"))
    assert 0.4 < hayek.evaluate(read_population(seers, like=snapshot), count=300).share < 0.6
    assert pickle.loads(pickle.dumps(type(world))).name == world.name == "gym-guess"


def test_an_object_that_gymnasium_made_is_kept_as_settings():
    env = gymnasium.make("FrozenLake-v1", is_slippery=False, max_episode_steps=30)
    run = hayek.train(env, instances=20, settings=PLAIN)
    assert "world gymnasium " in hayek.show(run)
    options = run.best.setup.world.options
    assert (options.id, options.arguments, options.limit) == ("FrozenLake-v1", "is_slippery=False", 30)
    env.unwrapped.P[14][2] = [(1.0, 15, 7.0, True)]
    assert as_world(env)[1] == {}


def test_a_wrapper_that_changes_rewards_is_obeyed():
    world = around(gymnasium.wrappers.TransformReward(gymnasium.make("Taxi-v4"), lambda r: 2 * r)).setup.world
    state = world.deal(1, Random(0))
    Stepper(world).step(state, world.vocabulary.moves[0])
    assert state[hayek.POINTS] * world.worth(state) == -2


def test_minigrid_shows_its_view_and_comes_back_to_a_state():
    world = opened("MiniGrid-Empty-5x5-v0")
    state = world.deal(1, Random(0))
    start, seen = world.identify(state), readings(world, state)
    assert (seen["direction"], seen["on-left"], seen["object 5 4"]) == (0, 2, 8)  # east, a wall, the goal
    for move in world.vocabulary.moves[:2]:
        Stepper(world).step(state, move)
    assert world.identify(state) == start and ">>" in world.draw(state)


@pytest.mark.parametrize("name", ["Taxi-v4", "Blackjack-v1"])
def test_it_conforms(name):
    assert "WARNING" not in cli("check", "--world", "gymnasium", "--set", f"id={name}").stdout


def broken(**members):
    return type("Broken", (Guess,), members)()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"id": "Pendulum-v1"}, "its actions are a Box"),
        ({"id": "Taxy-v4"}, "did you mean 'Taxi-v4'"),
        ({"id": "Taxi-v1"}, "Taxi-v4"),
        ({"arguments": "slippery=False"}, "unexpected keyword argument 'slippery'"),
        ({"arguments": "desc=open('x')"}, "arguments must be like"),
        (broken(observation_space=spaces.Box(0, 255, (84, 84, 3), np.uint8)), "21168 numbers"),
        (broken(observation_space=spaces.Sequence(spaces.Discrete(2))), "is a Sequence"),
        (broken(step=lambda *_: 1 / 0), "it raised ZeroDivisionError"),
        (broken(step=lambda self, _: (self.see(0), np.random.random(), True, False, {})), "two results"),
        (
            broken(reset=lambda self, **_: vars(self).update(to_do=(n for n in "ab")) or Guess.reset(self)),
            "copied",
        ),
        (42, "a name, a class or one Gymnasium environment"),
    ],
)
def test_anything_else_is_refused_with_the_reason(given, cause):
    with pytest.raises(hayek.HayekError, match=cause):
        world, settings = ("gymnasium", given) if isinstance(given, dict) else (given, {})
        hayek.train(world, instances=1, settings=settings | PLAIN)


def test_few_starts_are_all_in_the_stock_and_evaluation_deals_its_own():
    world, rng = opened("MiniGrid-Empty-Random-5x5-v0"), Random(0)
    fresh = list(islice(world.deal_held_out(1, rng), 100))
    dealt = [world.deal(1, rng) for _ in range(400)]
    assert world.trained_on and set(map(world.identify, fresh)) <= set(map(world.identify, dealt))
    assert set(map(world.write, fresh)).isdisjoint(map(world.write, dealt))
