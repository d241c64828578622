import pytest
from samples import EXAMPLES
from shell import cli

import hayek
from hayek.lab.populations.reading import read_population
from hayek.lab.study.trials import Trials, counts
from hayek.lab.study.widening import Guard
from hayek.plugins.registry import installed

CHECKED, UNCHECKED = "(x0 x1) (x0 x1) (*) (*) -> done", "(x0 *) (x0) (*) (*) -> done"


def test_prune_keeps_what_matters_and_what_is_pinned(solver):
    spare = "\n (c c c c c c c)(*)(*)() -> grab 3\n"
    solver.write_text(solver.read_text() + f"agent 8 post bid=0{spare}agent 9 post bid=0 pinned{spare}")
    result = hayek.prune(solver, size=[5, 20], count=100)
    assert [agent.id for agent in result.pruned.agents] == [1, 2, 3, 9]
    assert result.after.share == 1
    hayek.save(result, "few.hayek")
    assert hayek.load("few.hayek").agents == result.pruned.agents


def test_a_learned_post_solver_prunes_to_a_few_rules_with_no_loss():
    result = hayek.prune(EXAMPLES / "post.hayek", size=[2, 5, 20], count=100)
    assert hayek.show(result.pruned).count("->") <= 8
    assert result.after.solved >= result.before.solved


def test_a_tolerance_shrinks_a_learned_sexpr_economy():
    original = hayek.load(EXAMPLES / "sexpr.hayek")
    result = hayek.prune(original, tolerance=0.02, size=[10, 20], count=300)
    assert len(hayek.show(result.pruned)) < len(hayek.show(original)) / 3
    assert result.after.share >= result.before.share - 0.02


def test_no_instance_that_was_seen_solved_is_lost():
    original, sizes = read_population(hayek.show(EXAMPLES / "sexpr.hayek", sort="wins", top=20)), [20, 50]
    result = hayek.prune(original, size=sizes, count=10)
    assert len(result.pruned.agents) < len(original.agents)
    tried, reported = counts(sizes, 10), dict.fromkeys(sizes, 2)
    for purpose, played in ("pruning", tried), ("checking", tried), ("evaluation", reported):
        trials = Trials(original, played, 0, purpose)
        assert min(trials.changes(trials.play(result.pruned))) >= 0


def test_a_loss_in_the_last_check_is_mended_and_admitted(monkeypatch, solver):
    """The search is made to miss the cleaner, by dealing it only instances that need no cleaning."""
    monkeypatch.setattr("hayek.lab.study.pruning.counts", lambda sizes, count: {1: count})
    output = cli("prune", solver, "--size", 6, "--count", 50, "--out", "few.hayek").stderr
    assert hayek.evaluate("few.hayek", 6, 10).share == 1
    assert "not a figure on unseen instances" in output
    assert "did not use" not in output


@pytest.mark.parametrize("more", ["", "\n  (*) (* ?) (*) (*) -> grab 1, drop 3"])
def test_a_strangers_parts_cannot_widen_a_condition(monkeypatch, solver, more):
    """The stacker outbids the closer until the goal is reached, so play never shows the lost check."""

    class Careless(installed().find("language", "post")):
        name = "careless"

        def parts(self, program):
            yield self.parse(UNCHECKED + more)

    hayek.register(Careless)
    text = "language careless max_firings=1\n" + hayek.show(solver, ids=[2] if more else [2, 3])
    text += f"agent 1 careless bid=1.5\n  {CHECKED}{more}\n"

    def closer():
        result = hayek.prune(read_population(text), size=4, count=20)
        assert result.after.share == 1
        return " ".join(hayek.show(result.pruned, ids=[1]).split())

    assert CHECKED in closer()
    monkeypatch.setattr(Guard, "widened", lambda guard, lesser: None)
    assert UNCHECKED in closer()


@pytest.mark.parametrize(
    ("lesser", "widens"),
    [
        ("(act (grab 2) (drop 1) (drop 3)) (bid 0)", True),
        ("(act (grab 2) (if (= (num-correct) 1) (drop 1)) (drop 3)) (bid 9)", True),
        ("(act (grab 2) (if (= (num-correct) 1) (drop 1)) (drop 3)) (bid 0)", False),
        ("(act (grab 2)) (bid 0)", False),
    ],
)
def test_a_smaller_program_may_do_less_but_neither_add_a_move_nor_bid_more(lesser, widens):
    program = "(act (grab 2) (if (= (num-correct) 1) (drop 1)) (drop 3)) (bid (num-correct))"
    original, smaller = (read_population(f"agent 1 sexpr\n {text}") for text in (program, lesser))
    assert (Guard(original, {}).widened(smaller.agents[0]) is not None) == widens


@pytest.mark.parametrize(
    ("hold_out", "said"), [(0, "trained-on instances, from the stock"), (0.25, "held-out inst")]
)
def test_prune_says_whether_its_cards_were_trained_on(tmp_path, hold_out, said):
    (tmp_path / "driver.hayek").write_text(
        f"world rushhour hold_out={hold_out}\nagent sexpr\n (act (move 1)) (bid 1)"
    )
    output = cli("prune", "driver.hayek", "--size", 1, "--count", 10).stderr
    assert said in output
    assert hold_out or "did not use" not in output
