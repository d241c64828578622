from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import bench, evolved, faults, outcome

import hayek
from hayek.core.derived.syntax import MAX_DEPTH
from hayek.languages.sexpr.language import SExpressions
from hayek.plugins.checks.bench import Bench

INSTANCE = "(abca)(ab)(ca)()"
RAW = {"simplify_births": False, "random_node": True, "plain_arguments": 0.3, "action_share": 0.4}


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("(+ 1 (* 2 (- 7 (/ 9 2))))", 6),
        ("(+ 1 (/ 5 0))", 1),
        ("(- 1 4)", 0),
        ("(if (and (< 1 2) (not (= (look 0 0) 'b))) 3 4)", 3),
        ("(if (or false (> 1 2)) 3 4)", 4),
        ("(for (= (look 0 h) (look 1 h)))", 2),
        ("(for true)", 4),
        ("(- n 1)", 3),
        ("(for (< h (for (< h 3))))", 3),
        ("(+ h 1)", 1),
        ("(if (= (look 9 -1) 'empty) 1 2)", 1),
        ("(* 1e300 1e300)", 1e9),
        ("(for (< h (for (< h (for (< h (for (< h 9))))))))", None),
    ],
)
def test_a_bid(expression, value):
    assert outcome("sexpr", f"(act (grab 2)) (bid {expression})", INSTANCE)[0] == value


def test_the_size_prints_as_n_and_a_prime_never_closes_a_quote():
    language = bench("sexpr", "rubik").language
    program = language.parse("(act (turn 'F') (turn 'R) (turn 'R')) (bid (+ (for true) (for (< h n))))")
    assert language.format(program) == "(act (turn F') (turn R) (turn R'))\n(bid (+ n (for (< h n))))"
    assert language.parse(language.format(program)) == program


def test_the_bid_is_on_the_state_that_the_actions_reach():
    text = "(act (if (= (look 2 1) 'a) (do (grab 2) (drop 3))) (grab (+ 1 1)) (drop 1)) (bid (num-correct))"
    assert outcome("sexpr", text, INSTANCE) == (3, "(abca)(abc)()(a)")


def test_r_takes_either_branch_and_mutates_into_one():
    own = bench("sexpr", random_node=True, action_share=0, nudge=0, swap_tree=0, mutate_again=0)
    program, state, bids = own.language.parse("(act (done)) (bid (R 11 22))"), own.states[0], set()
    for dice in range(20):
        state[hayek.core.state.DICE] = dice
        bids.add(own.run(program, state).bid)
    rng = Random(0)
    children = {own.show(own.language.mutate(program, rng, lambda: program)) for _ in range(200)}
    assert bids == {11, 22}
    assert {f"(act (done))\n(bid (R {n} {n}))" for n in (11, 22)} <= children


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(act (grab)) (bid 1)", [(1, 7, "grab takes 1 argument, not 0")]),
        ("(act)\n(bid (done))", [(2, 6, "expected a number here, but this is an action")]),
        ("(act (grap 1) (drop 'a)) (bid 1)", [(1, 7, "did you mean 'grab'"), (1, 21, "this is a colour")]),
        ("(act (grab 1)", [(1, 1, "never closed")]),
        ("(act) (bid 1e999)", [(1, 12, "too large")]),
        ("(act)", [(1, 6, "ends too soon")]),
    ],
)
def test_a_mistake_has_a_line_a_column_and_a_cause(text, expected):
    for (line, column, cause), wanted in zip(faults("sexpr", text), expected, strict=True):
        assert (line, column) == wanted[:2]
        assert wanted[2] in cause


def test_the_stated_depth_works_and_deeper_is_refused():
    def nested(depth):
        return "(act (grab 2)) (bid " + "(+ (num-correct) " * (depth - 1) + "1" + ")" * depth

    assert outcome("sexpr", nested(MAX_DEPTH), INSTANCE)[0] == 2 * (MAX_DEPTH - 1) + 1
    for depth in MAX_DEPTH + 1, 10_000:
        assert "nested more than 64 deep" in faults("sexpr", nested(depth))[0][2]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (
            "(act (done) (grab 1)) (bid (+ (/ (+ 3 (num-correct)) 2) (- (num-correct) 1)))",
            "(act (done))\n(bid (+ (* 1.5 (num-correct)) 0.5))",
        ),
        ("(act (if (< 1 2) (grab (- 3 1)) (done))) (bid (* h 5))", "(act (grab 2))\n(bid 0)"),
        ("(act (grab (+ 2 (- (num-correct) 1)))) (bid 1)", "(act (grab (+ (num-correct) 1)))\n(bid 1)"),
    ],
)
def test_simplify(text, plain):
    language = bench("sexpr").language
    assert language.format(language.simplify(language.parse(text))) == plain


@given(st.integers(0, 10**6))
def test_simplify_keeps_actions_and_bids(seed):
    own = bench("sexpr", **RAW)
    for program in evolved(own, 24, seed):
        plain = own.language.simplify(program)
        assert own.language.parse(own.language.format(plain)) == plain
        for state in own.states[3::5]:
            before = own.run(program, state)
            assert before.bid is None or own.run(plain, state) == before


def test_types_with_only_constants_or_only_functions_are_no_dead_end():
    key, mood = hayek.Choice("key", ["brass", "iron"]), hayek.Choice("mood", ["calm", "wild"])

    class Odd(hayek.World):
        name = "odd"
        vocabulary = hayek.Vocabulary(
            [hayek.Action("turn", lambda state, key: 1, [key])],
            [hayek.Sense("mood", lambda state: 1, [], mood)],
        )

        def deal(self, size, rng):
            return hayek.new_state([0], size=size, limit=5)

    own = Bench(Odd(), SExpressions(Odd.vocabulary))
    texts = [own.language.format(program) for program in evolved(own, 800)]
    assert all(own.language.format(own.language.parse(text)) == text for text in texts)
    assert all(any(word in text for text in texts) for word in ("'iron", "(mood)"))


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("(sum-face (= (square this-face '0 '0) (square this-face '1 '1)))", 5),
        (
            "(sum-face (= 3 (sum-coordinate"
            " (= (square this-face '2 this-coordinate) (square this-face '1 '1)))))",
            3,
        ),
    ],
)
def test_a_sum_counts_over_a_type(expression, value):
    text = f"(act (turn 'U) (turn 'U') (turn 'R)) (bid {expression})"
    assert outcome("sexpr", text, "R R'", world="rubik", senses="squares")[0] == value


def test_an_action_that_tells_is_also_a_test():
    text = "(act (if (and (not (move 1)) (push 1)) (move 0))) (bid (depth))"
    bid, board = outcome("sexpr", text, "oooooo ooBooo AABooo oooooo oooooo oooooo", world="rushhour")
    assert (bid, board[:18]) == (1, "ooBoooooBoooAAoooo")


def test_splicing_repeats_cuts_and_borrows_runs_of_steps():
    vocabulary, rng = bench("sexpr").world.vocabulary, Random(0)
    options = SExpressions.Options(splice=1, action_share=1, swap_tree=0, mutate_again=0)
    language = SExpressions(vocabulary, options)
    dig, place, lift = "(grab 2) (drop 3) ", "(grab 2) (drop 1) ", "(grab 1) "

    def program(steps):
        return language.parse(f"(act {steps}) (bid 1)")

    parent, donor = program(dig + place), program(lift)
    children = {language.mutate(parent, rng, lambda: donor) for _ in range(2000)}
    assert {program(steps) for steps in (3 * dig + place, place, dig + place + lift, dig + lift)} <= children


def test_a_world_that_is_set_up_again_tilts_alike():
    def children():
        language, rng = bench("sexpr", tilt=5, action_share=0).language, Random(0)
        parent = language.parse("(act (done)) (bid 1)")
        return [language.format(language.mutate(parent, rng, lambda: parent)) for _ in range(50)]

    first = children()
    assert any("num-correct" in child for child in first)
    assert children() == first


def test_a_loop_mutation_generalises_the_bids_own_test():
    options = SExpressions.Options(loop=1, action_share=0, swap_tree=0, mutate_again=0)
    language, rng = SExpressions(bench("sexpr").world.vocabulary, options), Random(0)
    parent = language.parse("(act (done)) (bid (if (= (look 2 5) (look 3 5)) 1 2))")
    children = {language.mutate(parent, rng, lambda: parent) for _ in range(200)}
    assert language.parse("(act (done)) (bid (for (= (look 2 h) (look 3 h))))") in children
