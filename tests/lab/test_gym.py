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


def test_impossible_actions_do_not_go_on_for_ever():
    environment = hayek.environment("blocks", 1)
    environment.reset(seed=0)
    assert [environment.step(3)[3] for _ in range(101)] == [False] * 100 + [True]
