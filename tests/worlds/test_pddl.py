"""The PDDL world against sets of facts, its stock of tasks, and the commands on it."""

import json
import re
import shutil
from itertools import product
from pathlib import Path
from random import Random

import pytest
from planning import GARDEN, GARDENER, GENERATOR, ODD, ODD_TASK, planner, saved
from samples import ROOT, empty
from shell import as_json, cli, refusal

import hayek
from hayek.core.journal import ROOM, running_hash
from hayek.core.kernels.linking import link_world
from hayek.core.relations import BANNED, GOAL, NOW, UNWANTED, WANTED, WRONG, bookmark, rewind
from hayek.core.state import LIMIT
from hayek.worlds.pddl import own
from hayek.worlds.pddl.model import Atom, holds
from hayek.worlds.pddl.replay import replay
from hayek.worlds.pddl.tasks import read_tasks


def garden_task(size):
    return saved(f"p{size}.pddl", GENERATOR["task"](f"garden-{size}", size, Random(size)))


def successor(domain, task, facts, operator, objects):
    """By the textbook; None if the action is impossible."""
    values = dict(zip(operator.parameters, objects, strict=True))

    def filled(atoms):
        return [Atom(tuple(values.get(word, word) for word in fact), negated) for fact, negated in atoms]

    typed = all(domain.is_a(task.objects[values[name]], kind) for name, kind in operator.parameters.items())
    if not typed or not all(holds(atom, facts) for atom in filled(operator.precondition)):
        return None
    effect = filled(operator.effect)
    return facts - {fact for fact, negated in effect if negated} | {fact for fact, no in effect if not no}


def test_actions_and_every_aspect_agree_with_sets_of_facts_and_can_be_undone():
    world = planner(saved("odd.pddl", ODD)).setup.world
    view, call, domain, rng = (
        world.vocabulary.relations,
        link_world(world.vocabulary),
        world.domain,
        Random(0),
    )
    (task,), state = read_tasks(domain, ODD_TASK, "small"), world.read(ODD_TASK)
    names, facts, state[LIMIT] = list(task.objects), set(task.facts), 10**6
    goal, banned = ({fact for fact, negated in task.goals if negated == sign} for sign in (False, True))

    def seen(aspect):
        return {
            (predicate.name, *(names[thing] for thing in things))
            for number, predicate in enumerate(view.predicates)
            if not predicate.static
            for things in view.facts(state, number, aspect)
        }

    hashes, taken = {}, set()
    for _ in range(250):
        number, operator = rng.choice(list(enumerate(domain.operators)))
        tries = (
            rng.choices(range(len(names)), k=len(operator.parameters)) for _ in range(rng.choice([1, 3000]))
        )
        for objects in tries:
            if (after := successor(domain, task, facts, operator, [names[at] for at in objects])) is not None:
                break
        mark, before, key = bookmark(state), running_hash(state), view.kernels.change(state, number, objects)
        receipt = view.kernels.take(call, state, number, objects)
        assert bool(receipt) == (after is not None)
        if receipt:
            assert running_hash(state) == before ^ key
            taken.add(number)
            if rng.random() < 0.3 or not world.open_goals(state):
                view.kernels.undo(state, number, objects, receipt)
                rewind(state, mark)
            else:
                facts = after
        aspects = [NOW, GOAL, WANTED, WRONG, BANNED, UNWANTED]
        assert list(map(seen, aspects)) == [facts, goal, goal - facts, facts - goal, banned, banned & facts]
        assert view.kernels.met(state) == len(goal & facts) + len(banned - facts)
        assert hashes.setdefault(running_hash(state), facts) == facts
    assert len(taken) == len(domain.operators)
    assert len(hashes) == len(set(map(frozenset, hashes.values()))) > 20


def test_a_journal_gives_the_plan_that_copying_does():
    """Each agent knows a part of the work, so the auctions are many."""
    rules = GARDENER.split("\n")
    agents = ("\n".join(rules[at] for at in part) for part in [(0, 7), (2, 3, 4, 5), (1, 6), (3, 4)])
    snapshot = planner(GARDEN, *agents)
    journaled = snapshot.setup.world.read(Path(garden_task(120)).read_text())
    copied, one, other = journaled[:], [], []
    copied[ROOM] = 0
    assert journaled[ROOM] > 0
    end = snapshot.policy.play(journaled, one)
    assert len(snapshot.policy.buyers()) > 3
    assert snapshot.setup.world.open_goals(snapshot.policy.play(copied, other)) == []
    assert one == other
    assert end[hayek.STATUS] == hayek.SOLVED


def test_solve_answers_in_order_and_writes_plans_as_planners_do():
    hayek.save(planner(GARDEN, GARDENER), "mine.hayek")
    tasks = [garden_task(9), garden_task(2), garden_task(900)]
    lines = list(
        map(json.loads, cli("solve", "mine.hayek", *tasks, "--json", "--plans", "out").stdout.splitlines())
    )
    assert [(line["instance"], line["solved"]) for line in lines] == [
        (f"garden-{n}", True) for n in (9, 2, 900)
    ]
    for task, line in zip(tasks, lines, strict=True):
        cost = sum(1 + action.startswith("(walk") for action in line["actions"])
        written = Path("out", task).with_suffix(".plan").read_text().splitlines()
        assert written == [*line["actions"], f"; cost = {cost} (general cost)"]


def test_another_plan_is_never_overwritten():
    hayek.save(planner(GARDEN, GARDENER), "mine.hayek")
    saved("out/p2.plan", "(a planner's)")
    assert "already holds another plan" in refusal("solve", "mine.hayek", garden_task(2), "--plans", "out")
    assert Path("out/p2.plan").read_text() == "(a planner's)"


def test_an_unsolved_task_names_its_limit_and_its_open_goals_and_gets_no_plan():
    hayek.save(planner(GARDEN, "(walk ?from ?to)", revisits=True), "mine.hayek")
    line = cli("solve", "mine.hayek", garden_task(3), "--plans", "out").stdout
    assert re.search(
        r"not solved \(it passed the limit on actions: \d+ actions\); open goals: .*plant1", line
    )
    assert len(as_json("solve", "mine.hayek", garden_task(3))["open_goals"]) == 3
    assert not Path("out").exists()
    (late,) = hayek.solve(planner(GARDEN, GARDENER), garden_task(2000), seconds=1e-9)
    assert (late.solved, late.limit) == (False, "1e-09 CPU seconds")


def test_a_task_that_is_solved_as_it_stands_has_an_empty_plan():
    task = saved("t.pddl", "(define (problem t) (:domain garden) (:init (at shed)) (:goal (at shed)))")
    (solution,) = hayek.solve(planner(GARDEN, GARDENER), task)
    assert (solution.solved, solution.actions) == (True, [])


def test_a_plan_is_replayed_before_it_is_called_solved(monkeypatch):
    snapshot = planner(GARDEN, GARDENER)
    world, task = snapshot.setup.world, garden_task(4)
    (solution,), (read,) = hayek.solve(snapshot, task), read_tasks(world.domain, Path(task).read_text(), task)
    with pytest.raises(hayek.HayekError, match="does not reach"):
        replay(world.domain, read, solution.actions[:-1])
    monkeypatch.setattr(world, "write_moves", lambda *_: ["(store plant1)", *solution.actions])
    with pytest.raises(hayek.HayekError, match=r"fails at step 1: \(store plant1\) needs"):
        hayek.solve(snapshot, task)


def test_tasks_are_ordered_and_split_whatever_their_names():
    GENERATOR["generate"](Path("garden"))
    for number, path in enumerate(sorted(Path("garden/small").iterdir(), reverse=True)):
        saved(f"renamed/{number:03}.PDDL", path.read_text())
    saved("renamed/domain.pddl", GARDEN.read_text())
    one, other = (
        empty("relational", world="pddl", domain=str(GARDEN), tasks=folder).setup.world
        for folder in ("garden/small", "renamed")
    )
    assert one.tasks == other.tasks
    sizes, rng = [len(task.goals) for task in one.tasks.training], Random(0)
    assert sizes == sorted(sizes)
    course = one.course(1000)
    lessons = {one.title(course.draw(rng).instance) for _ in range(150)}
    validated = {one.title(state) for size in one.sizes for state in one.sample(size, rng)}
    tested = {one.title(next(one.deal_held_out(size, rng))) for size, _ in product(one.sizes, range(20))}
    assert {task.name for task in one.tasks.validation} <= validated - lessons != set()
    assert tested
    assert not tested & (lessons | validated)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A run whose domain and tasks have been deleted, and which has been moved."""
    home = tmp_path_factory.mktemp("street")
    for name, text in {"domain": own.DOMAIN, **own.tasks()}.items():
        saved(home / "files" / f"{name}.pddl", text)
    settings = {"domain": str(home / "files/domain.pddl"), "tasks": str(home / "files")}
    hayek.train("pddl", settings=settings, instances=200, out=home / "first")
    shutil.rmtree(home / "files")
    return (home / "first").rename(home / "run")


def test_a_policy_from_small_tasks_solves_a_large_one_that_an_untrained_one_cannot():
    GENERATOR["generate"](Path("garden"))
    snapshot = hayek.load(
        hayek.train("pddl", settings={"domain": str(GARDEN), "tasks": "garden/small"}, instances=2000)
    )
    assert [hayek.solve(each, garden_task(100))[0].solved for each in (snapshot, snapshot.untrained())] == [
        True,
        False,
    ]
    assert "(water ?plant ?place)" in hayek.show(snapshot)


@pytest.mark.parametrize(
    "line",
    [
        "eval run --untrained --failures failed.pddl",
        "explain run",
        "trace run",
        "report run --out page.html",
        "prune run --out pruned.hayek",
        "simplify run --out plain.hayek",
        "check run",
        "diff run run/population.hayek",
        "resume run --instances 20",
    ],
)
def test_every_command_works_on_the_runs_folder_alone(trained, line):
    shutil.copytree(trained, "run")
    assert cli(*line.split()).output


@pytest.mark.parametrize("learner", ["gp", "hillclimb"])
def test_a_rival_learns_to_light_the_street(learner):
    run = hayek.train("pddl", learner=learner, instances=20_000)
    assert run.metrics[-1]["best"] > 0.9
    hayek.resume(run, instances=10)


def test_pairs_that_cannot_work_are_refused():
    train = ["train", "--instances", 1, "--world"]
    assert "try the relational language" in refusal(*train, "pddl", "--language", "sexpr")
    assert "needs a world with relations" in refusal(*train, "rubik", "--language", "relational")
    assert "merit needs a world with relations" in refusal(
        *train, "hanoi", "--learner", "gp", "--set", "merit=true"
    )
    assert "needs a world with senses" in refusal(*train, "pddl", "--learner", "td")


def test_the_guides_language_in_plain_python_solves_a_task():
    page = (ROOT / "docs/planning.md").read_text()
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names := {})
    hayek.register(names["Greedy"])
    snapshot = empty("greedy", world="pddl")
    task = "(define (problem t) (:domain street) (:objects a b) (:init (at a) (beside a b)) (:goal (lit b)))"
    agent = hayek.Agent(1, "greedy", snapshot.setup.languages[0].parse("light walk"), 1.0, 0.5)
    assert hayek.solve(snapshot.with_agents([agent]), [task])[0].actions[-2:] == ["(walk a b)", "(light b)"]
