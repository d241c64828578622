from collections import Counter
from random import Random

import pytest
from samples import bench, outcome

import hayek
from hayek.core.state import EXHAUSTED, LIMIT, POINTS, SPENT, STATUS


def play(instance, actions, **changes):
    own = bench("sexpr", **changes)
    return own.run(own.language.parse(f"(act {actions}) (bid 0)"), own.world.read(instance)).state


def test_done_pays_the_size_only_when_stack_1_is_the_goal():
    solved = play("(ab)()(b)(a)", "(grab 3) (drop 1) (grab 2) (drop 1) (done)")
    wrong = play("(ab)()(b)(a)", "(grab 2) (drop 1) (grab 3) (drop 1) (done)")
    assert (solved[STATUS], solved[POINTS], wrong[STATUS], wrong[POINTS]) == (
        hayek.SOLVED,
        2,
        hayek.FAILED,
        0,
    )


def test_an_impossible_action_does_nothing_and_is_not_counted():
    assert play("(a)()(a)()", "(drop 1) (grab 0) (grab 1) (grab 9) (grab 2) (grab 2) (drop 0)")[SPENT] == 1


def test_the_limit_allows_exactly_ten_actions_a_block():
    idling = "(grab 2) (drop 2) " * 4
    assert play("(a)()(a)()", idling + "(grab 2) (drop 1) (done)")[STATUS] == hayek.SOLVED
    late = play("(a)()(a)()", idling + "(grab 2) (drop 2) (grab 2) (drop 1) (done)")
    assert (late[STATUS], late[POINTS]) == (EXHAUSTED, 0)


@pytest.mark.parametrize(("colours", "limit"), [(3, 500), (9, 1000), (2, 315), (20, 1363)])
def test_the_limit_grows_with_the_logarithm_of_the_colours(colours, limit):
    assert bench("sexpr", colours=colours).world.deal(50, Random(0))[LIMIT] == limit


def test_colours_and_stacks_are_dealt_evenly_and_in_any_order():
    world, rng = bench("sexpr").world, Random(0)
    deals = Counter(world.write(world.deal(2, rng)) for _ in range(27_000))
    assert deals["(ab)(a)(b)()"] == pytest.approx(27_000 / 81, rel=0.2)
    assert deals["(ab)()()(ba)"] == pytest.approx(27_000 / 162, rel=0.25)
    assert len(deals) == 3 * 6 + 6 * 12


def test_num_correct_counts_from_the_bottom_and_can_be_turned_off():
    assert outcome("sexpr", "(act (grab 2) (drop 1)) (bid (num-correct))", "(abca)(a)(ab)(c)")[0] == 2
    with pytest.raises(hayek.TextError, match="unknown word 'num-correct'"):
        outcome("sexpr", "(act) (bid (num-correct))", "(a)(a)()()", num_correct=False)


def test_partial_reward_is_not_paid_twice_for_one_block():
    twice = "(grab 2) (drop 1) (grab 1) (drop 1)"
    assert play("(ab)()(a)(b)", twice, partial_reward=True)[POINTS] == 1
    assert play("(ab)()(a)(b)", twice)[POINTS] == 0


def test_top_and_hand():
    rule = "if top 2 = b, top 1 = empty, hand = empty -> grab 2\nif hand = b -> drop 3"
    assert outcome("production", rule, "(ab)()(ab)()", top_senses=True) == (0, "(ab)()(a)(b)")


def test_more_colours_than_letters():
    world = bench("sexpr", colours=100).world
    state = world.deal(40, Random(0))
    assert world.read(world.write(state)) == state


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("(ab)(a)()", "expected 4 stacks, found 3"),
        ("ab a b", "in brackets"),
        ("(ab)(a)(a)()", "the goal has 1 of colour a, but stacks 1 to 3 have 2"),
        ("(z)(z)()()", "unknown colour 'z'"),
        ("()()()()", "from 1 to 10000 blocks"),
    ],
)
def test_a_bad_instance_names_its_cause(line, cause):
    with pytest.raises(hayek.HayekError, match=cause):
        bench("sexpr").world.read(line)


def test_the_world_may_say_done():
    own = bench("sexpr", auto_done=True)
    assert "done" not in own.world.vocabulary.named
    _, state = own.run(own.language.parse("(act (grab 2) (drop 1)) (bid 0)"), own.world.read("(ab)(a)(b)()"))
    assert (state[hayek.STATUS], state[hayek.POINTS]) == (hayek.SOLVED, 2)
