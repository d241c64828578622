"""What `explain` finds, on populations whose workings are known."""

from math import inf

import numpy as np
import pytest
from samples import EXAMPLES
from shell import cli

import hayek
from hayek.lab.populations.reading import read_population
from hayek.lab.study.trimming import UNFINISHED

LAMPS = "world pddl\nagent relational\n (light ?lamp)\n toward (walk ?from ?to) if wanted (lit ?to)\n"


def flat(text):
    return " ".join(text.split())


def test_it_opens_with_the_bid_that_agents_share_however_they_write_it():
    bids = ["(- (num-correct) (- 4 1))", "(+ -3 (num-correct))", "(/ (- (* 2 (num-correct)) 6) 2)", "n"]
    text = (
        hayek.show(EXAMPLES / "hand-written.hayek")
        .replace("bid=", "bid=100")
        .replace("firings=0", "firings=1")
    )
    text += "".join(f"agent sexpr\n (act (grab 3)) (bid {bid})\n" for bid in bids)
    found = hayek.explain(read_population(text), size=[8, 12], count=10)
    assert found.facts[0] == "It solves 20 of 20 instances, of size 8 to 12."
    assert found.facts[1].startswith("3 of 7 agents share one bid, num-correct - 3.")
    assert [shared.formula for shared in found.bids] == ["num-correct - 3", "n"]


def test_the_loss_without_an_agent_is_what_evaluation_finds(solver):
    sizes, found = [1, 2, 6], hayek.explain(solver, size=[1, 2, 6], count=30, effort=inf)
    assert [each.id for each in found.ranking] == [1, 2, 3]
    for each in found.ranking:
        rest = hayek.evaluate(hayek.without(solver, each.id), sizes, 30)
        assert each.loss.by_size == pytest.approx({own.size: 1 - own.score for own in rest.sizes})
        assert (each.loss.mean, each.loss.error) == pytest.approx((1 - rest.score, 0))
    assert 0 < found.ranking[2].loss.mean < 1


def test_a_busy_agent_with_a_stand_in_ranks_below_a_rare_one_with_none(solver):
    text = solver.read_text() + hayek.show(solver, ids=[2]).replace(
        "agent 2 post bid=2", "agent 4 post bid=1.5"
    )
    found = hayek.explain(read_population(text), size=4, count=20, effort=inf)
    assert [(each.id, each.loss.mean > 0) for each in found.ranking] == [(1, True), (3, True), (2, False)]
    assert found.ranking[2].wins > found.ranking[1].wins
    assert found.idle == [4]


def test_too_little_time_shows_as_doubt_and_is_admitted(solver):
    found = hayek.explain(solver, effort=1e-3)
    assert "fewer instances were played" in found.shortfall
    assert found.shortfall in " ".join(found.basis)
    assert any(each.loss.error > 0 and each.loss.replayed < each.loss.involved for each in found.ranking)
    with pytest.raises(hayek.HayekError, match="effort must be above 0"):
        hayek.explain(solver, effort=0)


def test_each_rule_has_a_role(solver):
    never = "\n  (c c c c c c c c c) (*) (*) (*) -> grab 1\n\n# The cleaner"
    solver.write_text(solver.read_text().replace("\n\n# The cleaner", never))
    rules = hayek.explain(solver, 2, size=8, count=20).agent.rules
    assert [rule.role for rule in rules] == ["building", "building", "rearranging", "rearranging", "idle"]
    assert sum(rule.share for rule in rules) == pytest.approx(1)
    assert rules[0].text == "(x0 y0 *) (x0) (*) (* y0) -> grab 3, drop 1"


def test_a_planning_policy_is_measured_by_its_goals():
    found = hayek.explain(read_population(LAMPS), count=5)
    assert found.progress == "goals met"
    assert {rule.text: rule.role for rule in found.rules} == {
        "(light ?lamp)": "building",
        "toward (walk ?from ?to) if wanted (lit ?to)": "rearranging",
    }
    assert found.roles[0].conduct.actions.keys() == {"walk", "light"}


def test_with_no_measure_of_progress_a_win_is_known_by_what_it_changes():
    text = "world gymnasium id=Taxi-v4\nlanguage production max_firings=1\n"
    text += (
        "agent 1 production bid=2\n if row != 0 -> take north\nagent 2 production bid=1\n if * -> take east"
    )
    found = hayek.explain(read_population(text), count=10, effort=0.1)
    assert (found.roles[0].name, found.roles[0].members) == ("changing row", [1])


def test_a_plan_is_shown_without_the_steps_that_never_happen(solver):
    steps = "(grab 0) (grab 1) (grab 2) (drop 0) (drop 3) " + "(drop 2) " * 20
    text = hayek.show(solver, ids=[1, 2]) + f"agent 3 sexpr\n (act {steps}) (bid (/ (for true) 100))"
    snapshot = read_population(text)
    plain = hayek.explain(snapshot, 3, size=6, count=20).agent.plain
    assert flat(plain) == "agent 3 sexpr (act (grab 1) (grab 2) (drop 3)) (bid (* 0.01 n))"
    assert UNFINISHED in hayek.explain(snapshot, 3, size=6, count=20, effort=1e-9).agent.plain


def test_the_cube_is_explained_by_stage():
    text = "world rubik scheme=1\n" + "".join(
        f"agent sexpr\n (act (turn {face}{prime})) (bid (num-correct))\n"
        for face in "UDLRFB"
        for prime in ("", "'")
    )
    found = hayek.explain(read_population(text), size=1, count=30)
    assert sum(stage.wins for stage in found.stages) == found.wins == 30
    assert all(stage.advancing == 1 for stage in found.stages)
    assert {macro.moves for macro in found.stages[0].macros} <= {"U", "U'", "L", "L'", "B", "B'"}
    assert found.stages[0].name == "place ULB"
    assert all("to ULB, and moves 7 others" in macro.change for macro in found.stages[0].macros)


@pytest.mark.parametrize(
    ("moves", "change"),
    [
        ("R U' R U R U R U' R' U' R2", "cycles UL > UF > UR"),  # the permutation that cubers call Ua
        ("R U R' U' " * 6, "moves no cubie"),
        ("R' D' R D " * 2 + "U " + "R' D' R D " * 4 + "U'", "twists UBR; twists URF"),
    ],
)
def test_a_macros_change_is_named_by_places(moves, change):
    world = read_population("world rubik").setup.world
    assert world.write_change(world.read("R R'"), world.read(moves)) == change


def test_numpys_integers_and_arrays_are_sizes(solver):
    two, both = np.int64(2), np.array([2, 3])
    assert hayek.evaluate(solver, both, np.int32(5), two) == hayek.evaluate(solver, [2, 3], 5, 2)
    assert hayek.evaluate(solver, np.array(2), 5) == hayek.evaluate(solver, two, 5)
    assert hayek.explain(solver, two, size=both, count=two).sizes == [2, 3]
    assert hayek.trace(solver, size=two, seed=two) == hayek.trace(solver, size=2, seed=2)
    assert [type(each.size) for each in hayek.diff(solver, solver, size=both, count=two).success] == [
        int,
        int,
    ]
    with pytest.raises(hayek.HayekError, match="size must be a whole number"):
        hayek.evaluate(solver, np.array([2.5]))


def test_without_works_wherever_a_population_is_played(solver):
    solver.with_name("one.txt").write_text("(ab)(b)(a)()\n")
    few = "--size", 3, "--count", 10, "--without", 1
    assert " 0/10 " in cli("eval", solver, *few).stdout
    assert "It solves 0 of 10" in cli("explain", solver, *few).stdout
    assert "100.0% to 0.0%" in cli("diff", solver, solver, *few).stdout
    assert "not solved" in cli("solve", solver, "one.txt", "--without", 1).stdout
    assert "not solved" in cli("trace", solver, "--size", 3, "--without", 1).stdout
    assert "solves none" in cli("prune", solver, *few, fails=True).stderr
    assert "has no agent 9" in cli("eval", solver, "--without", 9, fails=True).stderr
