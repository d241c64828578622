from pathlib import Path
from random import Random

import pytest
from samples import BUILT_IN, bench
from shell import cli, contents, refusal

import hayek

EASY = {"auto_done": True}


@pytest.mark.parametrize(
    ("learner", "settings", "instances"),
    [
        ("gp", {}, 100_000),
        ("gp", {"mate": "random"}, 100_000),
        ("hillclimb", {}, 100_000),
        ("td", {}, 4000),
        ("maxexpr", {}, 4000),
    ],
)
def test_a_rival_learns(learner, settings, instances):
    def gain(seed):
        run = hayek.train(learner=learner, settings=EASY | settings, instances=instances, seed=seed)
        return hayek.evaluate(run, (3, 5)).share - hayek.evaluate(run.best.untrained(), (3, 5)).share

    assert any(gain(seed) > 0.1 for seed in (1, 2, 3))  # one short run may be unlucky


@pytest.mark.parametrize(
    ("learner", "language"),
    [("gp", "sexpr"), ("gp", "post"), ("hillclimb", "tierra"), ("td", ()), ("maxexpr", "sexpr")],
)
def test_a_rival_resumes_exactly(learner, language):
    settings = EASY | ({"cases": 7} if learner in ("gp", "hillclimb") else {})
    straight = hayek.train("blocks", language, learner=learner, settings=settings, instances=3000)
    halved = hayek.train("blocks", language, learner=learner, settings=settings, instances=1700)
    assert contents(hayek.resume(halved, instances=1300)) == contents(straight)


@pytest.mark.parametrize("learner", ["gp", "td", "maxexpr", "random"])
def test_the_commands_take_a_rivals_run(learner):
    cli("train", "--learner", learner, "--set", "auto_done=true", "--instances", 2000, "--out", "run")
    for command in "eval", "show", "check", "fmt", "simplify", "report":
        cli(command, "run")
    cli("diff", "run", "run/population.hayek", "--size", 2)
    world = hayek.load("run").setup.world
    (solution,) = hayek.solve("run", ["(ab)()(a)(b)"])
    state, moves = world.read("(ab)()(a)(b)"), {str(move): move for move in world.vocabulary.moves}
    for move in map(moves.get, solution.actions):
        assert move.word.kernel(state, *move.arguments)
    assert world.write(state) == repr(solution.end)


def test_a_network_can_be_edited_and_a_slip_is_named():
    text = hayek.show(hayek.train(learner="td", instances=1))
    Path("net.hayek").write_text(text.replace("num-correct:", "num-correct: 1"))
    assert "a weight for each hidden unit, found 21" in refusal("check", "net.hayek")


@pytest.mark.parametrize("language", BUILT_IN)
def test_crossover_takes_from_both_and_reads_back(language):
    own, rng = bench(language), Random(0)
    pairs = list(zip(own.programs, own.programs[::-1], strict=True))
    children = [own.language.crossover(one, other, rng) for one, other in pairs]
    assert all(own.language.parse(own.language.format(child)) == child for child in children)
    assert sum(child not in pair for child, pair in zip(children, pairs, strict=True)) > len(pairs) / 4
