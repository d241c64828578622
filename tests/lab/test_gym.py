import pickle

import pytest
from gymnasium.utils.env_checker import check_env
from samples import WORLDS

import hayek


class Blind(hayek.World):
    name, vocabulary = "blind", hayek.Vocabulary([hayek.Action("go", lambda state: 1)])

    def deal(self, size, rng):
        return hayek.new_state([rng.randrange(99)], size=size, limit=3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("world", [*WORLDS, Blind])
def test_gymnasiums_checker_passes(world):
    check_env(hayek.environment(world, render_mode="ansi").unwrapped)


def test_an_episode_pays_as_the_world_does():
    environment = hayek.environment("blocks", 2, {"colours": 2})
    environment.reset(options={"instance": "(ab)(a)(b)()"})
    moves = list(map(str, environment.unwrapped.moves))
    steps = [environment.step(moves.index(move))[1:4] for move in ("drop 1", "grab 2", "drop 1", "done")]
    assert steps == [(0, False, False)] * 3 + [(2, True, False)]


def test_a_life_that_runs_out_is_cut_and_not_ended():
    environment = hayek.environment("forage", 5)
    environment.reset(seed=0)
    assert [environment.step(4)[2:4] for _ in range(5)] == [(False, False)] * 4 + [(False, True)]


def test_the_scene_lasts_until_a_seed_is_given():
    def scene():
        return environment.unwrapped.world.scene(environment.unwrapped.state)

    environment = hayek.environment("forage", 50, {"alpha": 1})
    environment.reset(seed=0)
    first = scene()
    for _ in range(50):
        environment.step(4)
    drifted = scene()
    environment.reset()
    assert scene() == drifted != first
    environment.reset(seed=0)
    assert scene() == first


def test_a_larger_instance_is_seen_whole(caplog):
    environment = hayek.environment("blocks", 2)
    one, other = (
        environment.reset(options={"instance": f"({'a' * 9}{c})({'a' * 9}{c})()()"})[0] for c in "bc"
    )
    assert one.tolist() != other.tolist()
    assert other in environment.observation_space
    assert caplog.text.count("observations now have the shape") == 1


@pytest.mark.parametrize("world", WORLDS)
def test_a_pickled_copy_plays_on_alike_and_observations_keep_their_shape(world):
    def play(own):
        seen = []
        for number in range(200):
            observation, *rest = own.step(number * number // 7 % own.action_space.n)
            seen.append((observation.tolist(), rest))
            if rest[1] or rest[2]:
                own.reset()
        return seen

    environment = hayek.environment(world)
    shape = environment.observation_space.shape
    environment.reset(seed=0)
    assert play(pickle.loads(pickle.dumps(environment))) == play(environment)
    assert environment.observation_space.shape == shape


def test_impossible_actions_do_not_go_on_for_ever():
    environment = hayek.environment("blocks", 1)
    environment.reset(seed=0)
    assert [environment.step(3)[3] for _ in range(101)] == [False] * 100 + [True]
