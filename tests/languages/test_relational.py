"""Relational rules: what they mean, how they print, and how they vary."""

from itertools import product
from pathlib import Path
from random import Random

import pytest
from planning import GARDEN, GARDENER, GENERATOR, ODD, ODD_TASK, planner, saved
from samples import bench, empty, faults

import hayek
from hayek.core.relations import ASPECTS
from hayek.core.state import LIMIT, MOVES
from hayek.languages.relational import spelling
from hayek.languages.relational.matching import ANY

STREET = "(beside a b) (beside b a) (beside b c) (beside c b) (beside c d) (beside d c) (beside d e)"


def street(facts, goals):
    return f"(define (problem t) (:domain street) (:objects a b c d e) (:init {facts}) (:goal (and {goals})))"


def plan(rules, task, domain="own", **changes):
    """The first auction's."""
    snapshot = planner(domain, rules, **changes)
    sale = next(snapshot.policy.sales(start := snapshot.setup.world.read(task)))
    return " ".join(snapshot.setup.world.write_moves(start, sale.moves))


def applies(view, state, parts):
    """By trying every binding. A variable is bound outside any `not`, and a `*` inside it."""
    schema, objects = view.schemas[parts.schema], range(view.kernels.objects(state))
    tests = [*(spelling.Test("now", *literal) for literal in schema.precondition), *parts.tests]
    tests += [spelling.Test("now", kind, (place,), False) for place, kind in enumerate(schema.takes)]
    facts = [set(view.facts(state, test.predicate, ASPECTS.index(test.claim))) for test in tests]
    count = 1 + max((term for test in tests for term in test.terms if term != ANY), default=-1)

    def passes(test, own, values):
        choices = [objects if term == ANY else [values[term] if term >= 0 else ~term] for term in test.terms]
        return own.isdisjoint(product(*choices)) == test.negated

    return any(
        all(passes(test, own, values) for test, own in zip(tests, facts, strict=True))
        and view.kernels.change(state, parts.schema, values)
        for values in product(objects, repeat=max(0, count))
    )


def test_a_random_rule_fires_just_when_some_binding_fits():
    domain, tasks = saved("odd.pddl", ODD), saved("small.pddl", ODD_TASK)
    snapshot = planner(domain, tasks=tasks, settled=False)
    language, state = snapshot.setup.languages[0], snapshot.setup.world.read(ODD_TASK)
    own, rng, state[LIMIT], outcomes = (
        bench("relational", "pddl", domain=domain, tasks=tasks),
        Random(0),
        1,
        [],
    )
    while len(outcomes) < 150:
        tree = language.tree(language.random(rng))
        for rule in spelling.rules_of(tree):
            if (
                language.view.schemas[(parts := spelling.parts_of(rule)).schema].name != "tie"
                or rng.random() < 0.1
            ):
                program = spelling.with_rules(tree, rule).code
                outcomes.append(own.run(program, state).state[MOVES] > 0)
                assert outcomes[-1] == applies(language.view, state, parts), language.format(program)
    assert 20 < sum(outcomes) < 130


def test_the_first_rule_that_applies_fires_again_and_again():
    task = street(f"(at a) {STREET}", "(lit a) (lit c)")
    rules = "(light ?lamp) if wanted (lit ?lamp)\n(walk ?from ?to) if not (lit ?to)"
    assert plan(rules, task) == "(light a) (walk a b) (walk b c) (light c)"


def test_toward_takes_a_shortest_way_to_the_nearest_place_that_fits():
    rules = "(light ?x) if wanted (lit ?x)\ntoward (walk ?a ?b) if wanted (lit ?b)"
    task = street(f"(at b) {STREET} (beside a d)", "(lit e) (lit a)")
    assert plan(rules, task) == "(walk b a) (light a) (walk a d) (walk d e) (light e)"
    assert plan(rules, street(f"(at e) {STREET}", "(lit a)")) == ""


def test_a_plan_avoids_its_own_states_unless_revisits_are_allowed():
    task = street("(at a) (beside a b) (beside b a)", "(lit c)")
    assert plan("(walk ?a ?b)", task) == "(walk a b)"
    assert plan("(walk ?a ?b)", task, revisits=True).startswith("(walk a b) (walk b a) (walk a b)")


def test_a_plan_is_cut_back_to_where_most_goals_were_met():
    rules, task = (
        "(light ?x) if goal (lit ?x)\n(walk ?a ?b)",
        street("(at a) (beside a b)", "(lit a) (lit c)"),
    )
    assert plan(rules, task) == "(light a)"
    assert plan(rules, task, cut_back=False) == "(light a) (walk a b)"


def test_an_object_is_settled_only_if_those_below_it_in_the_goal_are():
    domain = """(define (domain piles) (:predicates (on ?a ?b) (seen ?a) (done))
      (:action put :parameters (?a ?b) :effect (on ?a ?b))
      (:action see :parameters (?a) :effect (seen ?a)))"""
    task = """(define (problem t) (:domain piles) (:objects a b c d e)
      (:init (on a b) (on d e)) (:goal (and (on a b) (on b c) (on d e))))"""
    for test, expected in ("settled", "cde"), ("not settled", "ab"), ("settled-last", "abde"):
        seen = plan(f"(see ?a) if {test} ?a", task, saved("piles.pddl", domain))
        assert "".join(sorted(word[0] for word in seen.split()[1::2])) == expected


def test_the_given_bid_ranks_goals_then_actions_then_rules_and_a_written_one_replaces_it():
    own = bench("relational", "pddl")
    task = own.world.read(street(f"(at b) {STREET}", "(lit b) (lit c)"))
    light, far = "(light ?x) if wanted (lit ?x)", "toward (walk ?a ?b) if wanted (lit ?b)"
    ranked = [light, f"(light ?x)\n(walk ?a ?b) if not (lit ?b), not goal (lit ?b), goal (lit ?a)\n{far}"]
    ranked += [f"{light}\n{far}, (at *)", f"{light}\n{far}"]
    bids = [own.run(own.language.parse(text), task).bid for text in ranked]
    assert bids == sorted(set(bids))
    assert 0 < bids[0] < bids[-1] < 0.5
    assert own.run(own.language.parse(f"{light}\nbid 0.5 met + 0.125 flat"), task).bid == 0.375


def test_rules_print_with_the_domains_own_names():
    language = planner(GARDEN).setup.languages[0]
    assert language.format(language.parse(GARDENER)) == GARDENER
    program = language.parse("(WALK ?x ?y) if (grows ?p ?y), (grows ?alone ?x), not (dry ?p)")
    assert language.format(program) == "(walk ?from ?to) if (grows ?a ?to), (grows * ?from), not (dry ?a)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(walk ?a ?a)", "a name of its own"),
        ("toward (light ?a)", "cannot go `toward`"),
        ("(walk ?a)", "walk takes 2 arguments, not 1"),
        ("(light ?a) if (lid ?a)", "lit"),
    ],
)
def test_a_mistaken_rule_is_refused(text, cause):
    assert cause in faults("relational", text, world="pddl")[0][2]


@pytest.mark.parametrize("bids", ["given", "evolved"])
def test_chained_mutations_stay_within_the_limits_and_read_back(bids):
    settings = {"domain": saved("odd.pddl", ODD), "tasks": saved("small.pddl", ODD_TASK), "bids": bids}
    own, rng = bench("relational", "pddl", **settings).language, Random(0)
    program = own.random(rng)
    for number in range(1200):
        program = own.mutate(program, rng, lambda: own.random(rng))
        rules = spelling.rules_of(own.tree(program))
        assert 1 <= len(rules) <= own.options.max_rules
        assert max(len(spelling.tests_of(rule)) for rule in rules) <= own.options.max_tests
        if number % 30 == 0:
            assert own.parse(text := own.format(program)) == program
            assert ("\nbid " in text) == (bids == "evolved")


def test_enable_adds_a_rule_that_prepares_for_another():
    GENERATOR["generate"](Path("garden"))
    own, rng = planner(GARDEN, tasks="garden/small").setup.languages[0], Random(0)
    (policy,) = (tree := own.tree(own.parse("(store ?plant)"))).children
    children = {own.format(tree.rebuilt(own.enable(policy, rng, tree)).code) for _ in range(40)}
    assert (
        "(store ?plant)\ntoward (walk ?from ?to) if (carried ?a), wanted (stored ?a), (= ?to shed)"
        in children
    )
    assert "(store ?plant)\n(pick ?plant ?place) if (at shed), wanted (stored ?plant)" in children


def test_compiled_and_uncompiled_training_agree():
    one, other = (hayek.train("pddl", instances=12, settings={"compiled": flag}) for flag in (True, False))
    assert (one.path / "population.hayek").read_text() == (other.path / "population.hayek").read_text()
    assert hayek.load(one.path / "population.hayek").agents


def test_blocks_world_shows_its_stacks_as_facts():
    world = empty("relational", compiled=False).setup.world
    view, state = world.vocabulary.relations, world.read("(abc)(ac)(b)()")
    names = ["1", "2", "3", "a", "b", "c", *"0123"]

    def facts(name, aspect="now"):
        number = [own.name for own in view.predicates].index(name)
        found = view.facts(state, number, ASPECTS.index(aspect))
        return sorted("".join(names[thing] for thing in things) for things in found)

    assert facts("at") == ["10a", "11c", "20b"]
    assert facts("at", "goal") == ["10a", "11b", "12c"]
    assert facts("at", "wanted") == ["11b", "12c"]
    assert facts("at", "wrong") == ["11c", "20b"]
    assert [facts(name) for name in ("top", "height", "holding")] == [["1c", "2b"], ["12", "21", "30"], []]


def test_rules_solve_blocks_world():
    snapshot = empty("relational", compiled=False)
    rules = """(done) if not wanted (at * * *)
        (drop ?s ?l ?c) if wanted (at ?s ?l ?c), not wrong (at ?s * *)
        (drop ?s ?l ?c) if not (= ?s stack1)
        (grab ?s ?c) if (= ?s stack1), wrong (at ?s * *)
        (grab ?s ?c) if not (= ?s stack1)"""
    agent = hayek.Agent(1, "relational", snapshot.setup.languages[0].parse(rules), 10.0)
    assert hayek.solve(snapshot.with_agents([agent]), ["(abc)(ac)(b)()"])[0].solved
