from random import Random

from hayek.core.curriculum import Curriculum
from hayek.core.economy.rules import Rules
from hayek.worlds.blocks.world import Blocks


def teach(curriculum, solves_up_to):
    rng = Random(0)
    for _ in range(20_000):
        size = curriculum.draw(rng).topic
        curriculum.record(size, size <= solves_up_to)
    return curriculum.level


def test_the_level_follows_what_is_solved_up_and_down():
    curriculum = Curriculum(Rules(), Blocks(), 1)
    assert teach(curriculum, 12) == 12
    assert teach(curriculum, 5) == 6


def test_no_instance_is_larger_than_max_size():
    curriculum, rng = Curriculum(Rules(max_size=9), Blocks(), 1), Random(0)
    teach(curriculum, 100)
    assert max(curriculum.draw(rng).topic for _ in range(500)) == 9


def test_skew_deals_small_instances_more_often_and_still_the_largest():
    curriculum, rng = Curriculum(Rules(reach=4, skew=3), Blocks(), 10), Random(0)
    sizes = sorted(curriculum.draw(rng).topic for _ in range(2000))
    assert 5 <= sizes[1000] <= 7  # an eighth of the range
    assert sizes[-1] == 42
