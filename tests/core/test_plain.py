"""Worlds in plain Python."""

import random
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import NamedTuple

import pytest
from samples import empty, scaffolded
from shell import as_json, cli

import hayek
from hayek.core.kernels import memo
from hayek.core.plain import oracle
from hayek.core.plain.digests import digest
from hayek.lab.populations.reading import read_population
from hayek.lab.stepping import Stepper

Corridor = scaffolded("world", "corridor")
PLAIN = {"compiled": False}


class Way(Enum):
    UP = 1
    DOWN = -1


@dataclass(frozen=True)
class Stair:
    height: int
    top: int
    seen: frozenset[str] = frozenset()
    bag: frozendict = frozendict(rope=Fraction(1, 2))


class Ladder(hayek.PlainWorld):
    """Each rung costs, and one in four breaks."""

    name, sizes, max_size = "ladder", (1, 2), 3

    def start(self, size, rng):
        return Stair(0, size)

    def solved(self, stair):
        return stair.height == stair.top

    def limit(self, size):
        return size

    @hayek.action(Way)
    def climb(self, stair, way):
        if stair.height + way.value < 0:
            return None
        if hayek.chance(stair, 0.25):
            return hayek.Outcome(stair, reward=-0.5, failed=True)
        return hayek.Outcome(Stair(stair.height + way.value, stair.top, stair.seen | {way.name}), reward=-0.1)

    @hayek.sense(gives=range(4))
    def height(self, stair):
        return stair.height


def changed(base, **members):
    return type("Changed", (base,), members)


def playing(world, *programs, **settings):
    agents = "".join(f"agent sexpr\n {program}\n" for program in programs)
    return read_population(agents, like=empty(world=world, **settings))


def forget():
    memo.forget()
    oracle.STATES.drop()


def test_the_marks_make_the_vocabulary():
    vocabulary = Ladder().vocabulary
    assert list(map(str, vocabulary.moves)) == ["climb up", "climb down"]
    assert vocabulary.senses[0].gives == hayek.Number(0, 3)
    assert [sense.gives for sense in Corridor().vocabulary.senses] == [hayek.BOOL, hayek.Number()]
    assert Ladder().has_chance and not Corridor().has_chance
    checkup = hayek.check_world(Ladder)
    assert not checkup.failed and not checkup.warnings


def test_remembered_throws_keep_their_chances_and_nobody_foresees_them():
    snapshot = playing(Ladder, *["(act (climb up)) (bid (height))"] * 6, **PLAIN)
    ends = [snapshot.policy.play(snapshot.setup.world.deal(2, Random(n))) for n in range(600)]
    paid = [round(end[hayek.POINTS] * snapshot.setup.world.worth(end), 9) for end in ends]
    for reward, share in {1.8: 9 / 16, -0.5: 4 / 16, -0.6: 3 / 16}.items():
        assert paid.count(reward) / 600 == pytest.approx(share, abs=0.06)


@pytest.mark.parametrize("kind", [Corridor, Ladder])
def test_a_forgotten_state_is_built_again(kind):
    world, rng = kind(), Random(0)
    stepper, kept = Stepper(world), []
    for _ in range(40):
        state = world.deal(3, rng)
        for move in rng.choices(world.vocabulary.moves[:2], k=11):
            stepper.step(state, move)
        kept.append((state, world.plain(state)))
    for state, plain in kept:
        forget()
        assert world.plain(state) == plain


def test_memory_is_bounded_and_forgetting_changes_nothing_that_is_learned(monkeypatch):
    roomy = hayek.train(Corridor, instances=1500, seed=2)
    monkeypatch.setattr(oracle, "KEPT_BYTES", 5000)
    monkeypatch.setattr(memo, "MOST_PAIRS", 16)
    monkeypatch.setattr(memo, "FEWEST_PAIRS", 16)
    forget()
    cramped = hayek.train(Corridor, instances=1500, seed=2)
    assert len(oracle.STATES) < 25 and memo.table()[memo.MASK] == 15
    assert populations(cramped) == populations(roomy) and roomy.best.agents


def populations(run):
    return [(run.path / name).read_text() for name in ("population.hayek", "best.hayek")]


def test_compiled_resumed_and_in_a_worker_it_learns_the_same():
    choices = {"settings": {"replay_sizes": "mastered"}, "attempts": 2}
    straight = hayek.train(Corridor, instances=2400, **choices)
    halves = hayek.train(Corridor, instances=1200, **choices)
    forget()
    assert populations(hayek.resume(halves, instances=1200, jobs=2)) == populations(straight)


def test_an_instance_with_no_parse_says_how_to_deal_it_again():
    world = Ladder()
    instance = world.deal(2, Random(3))
    assert world.plain(world.read(world.write(instance))) == Stair(0, 2)
    with pytest.raises(hayek.HayekError, match="has no `parse`"):
        world.read("Stair(0, 2)")


def test_the_commands_work():
    Path("walker.hayek").write_text(
        "world corridor\nagent sexpr\n (act (if (goal-lies left) (step left) (if (goal-lies right) "
        "(step right) (done)))) (bid 1)"
    )
    Path("goals.txt").write_text("2\n-1\n")
    solutions = hayek.solve("walker.hayek", "goals.txt")
    assert [own.actions for own in solutions] == [["step right", "step right", "done"], ["step left", "done"]]
    assert as_json("eval", "walker.hayek", "--size", "7")["share"] == 1
    assert "step" in cli("trace", "walker.hayek").stdout and cli("explain", "walker.hayek").stdout
    with pytest.raises(hayek.HayekError, match=r"(?s)'far' is no instance.*size must be from 1"):
        hayek.solve("walker.hayek", ["far", "0"])


class Point(NamedTuple):
    x: object
    y: int = 0


def test_a_digest_goes_by_contents():
    values = [0, -1, -2, "0", (0,), Point(0), Point(Way.UP), Point(Way.DOWN), Stair(0, 1), Stair(1, 0)]
    values += [Fraction(1, 2), Fraction(1, 3), frozendict(a=1, b=2), frozendict(a=2, b=1), frozenset("ab")]
    assert len({digest(value)[0] for value in values}) == len(values)
    assert digest(frozendict(a=1, b=2)) == digest(frozendict(b=2, a=1))
    assert digest(Point(frozenset([0, 8, Way.UP]))) == digest(Point(frozenset([Way.UP, 8, 0])))


class Loose:
    pass


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({"x": 1}, "the state is a dict; use a frozendict"),
        (Point([1]), r"the state\['x'\] is a list; use a tuple"),
        (Stair(0, 1, {"a"}), r"the state\['seen'\] is a set; use a frozenset"),
        (Loose(), "compare by value"),
        (Point(Random(0)), "compare by value"),
        (None, "returned None"),
    ],
)
def test_a_state_that_could_change_is_refused(state, cause):
    with pytest.raises(hayek.HayekError, match=f"in `start`.*{cause}"):
        hayek.train(changed(Ladder, start=lambda *_: state), instances=1, settings=PLAIN)


def test_an_exception_comes_through_compiled_code_with_its_line():
    @hayek.sense
    def nearness(self, walk):
        return 1 // (3 - abs(walk.place))

    with pytest.raises(hayek.HayekError, match=r"(?s)`nearness` on Walk\(place=-?3.*ZeroDivision.*1 // \(3"):
        hayek.train(changed(Corridor, nearness=nearness), instances=3000)
    assert hayek.train(Corridor, instances=50).spent.instances == 50


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"climb": hayek.action(lambda _, stair: Stair(random.randrange(99), 100))}, "two different results"),
        ({"start": lambda *_: Stair(random.randrange(10**9), -1)}, "two states for one seed"),
        ({"climb": hayek.action(lambda _, stair: vars(stair).update(top=stair.top + 9))}, "in place"),
        ({"climb": hayek.action(lambda _, stair: hayek.Outcome(stair, float("nan")))}, "a reward must be"),
        ({"height": hayek.sense(lambda _, stair: 0.5)}, "returned 0.5, not a whole number"),
        ({"height": hayek.sense(gives=("low", "high"))(lambda _, stair: "mid")}, "not one of"),
        ({"height": hayek.sense(lambda _, stair, rung: 0)}, "a type for each"),
        ({"height": hayek.sense(int)(lambda _, stair, rung: 0)}, "rung must be bool, a range"),
        ({"has_chance": False}, "has_chance = True"),
        ({"climb": None}, "has 0 moves"),
        ({"limit": lambda *_: 0}, r"`limit\(\d\)` must be"),
        ({"solved": lambda *_: True}, "already solved"),
        ({"text": lambda *_: ["x"]}, "not in the world's `alphabet`"),
    ],
)
def test_a_mistake_is_named(members, cause):
    with pytest.raises(hayek.HayekError, match=cause):
        world = changed(Ladder, **members)()
        for use in *world.vocabulary.readings, *world.vocabulary.moves:
            use.word.kernel(world.deal(2, Random(0)), *use.arguments)


def test_a_word_may_not_hide_a_member():
    with pytest.raises(hayek.HayekError, match="Call this method `draw_`"):
        changed(Ladder, draw=hayek.action(lambda _, stair: stair))
    assert "draw" in changed(Ladder, draw_=hayek.action(lambda _, stair: stair))().vocabulary.named


def test_two_worlds_of_one_name_and_code_keep_their_own_answers():
    def tall(table):
        return changed(Ladder, height=hayek.sense(lambda _, stair: table["height"]))()

    worlds = tall({"height": 1}), tall({"height": 2})
    assert [own.vocabulary.senses[0].kernel(own.deal(1, Random(0))) for own in worlds * 2] == [1, 2, 1, 2]


def test_training_keeps_to_the_sizes_that_are_validated():
    assert empty(world=Ladder).setup.options.max_size == 2
    assert empty(world=changed(Ladder, sizes=(1, 3), suits={})).setup.options.max_size == 200


def test_validation_is_taken_for_dear_where_large_instances_do_not_repeat():
    scattered = changed(Ladder, start=lambda _, size, rng: Stair(-rng.randrange(10**6), size))
    assert Ladder().validation_cost == 1 < scattered().validation_cost
