import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import bench, evolved, faults, outcome

import hayek
from hayek.languages.rules.machine import MAX_STEPS

TERMS = st.sampled_from(["a", "b", "x0", "x0", "x1", "y0", "y1", "*", "*", "?"])
PATTERNS = st.lists(st.one_of(st.just(["*"]), st.lists(TERMS, max_size=4)), min_size=4, max_size=4)


def as_regex(patterns):
    seen = set()

    def piece(term):
        wild = r"\w*" if term[0] in "x*" else r"\w"
        if len(term) == 1:
            return term if term.isalpha() else wild
        known = term in seen
        seen.add(term)
        return f"(?P={term})" if known else f"(?P<{term}>{wild})"

    return "".join(rf"\({''.join(map(piece, pattern))}\)" for pattern in patterns)


@settings(max_examples=400)
@given(PATTERNS)
def test_matching_agrees_with_regular_expressions(patterns):
    own = TWO_COLOURS
    program = own.language.parse("".join(f"({' '.join(pattern)})" for pattern in patterns) + " -> done")
    for state in own.states:
        text = own.world.write(state).partition(" ")[0]
        assert (own.run(program, state).bid is not None) == bool(re.fullmatch(as_regex(patterns), text)), text


TWO_COLOURS = bench("post", colours=2)


def test_the_first_matching_rule_fires_until_none_matches():
    rules = "(*)(*)(* a)(*) -> grab 2, drop 1\n(*)(*)(* ?)(*) -> grab 2, drop 3"
    assert outcome("post", rules, "(abca)()(abac)()") == (0, "(abca)(aa)()(cb)")


def test_an_impossible_first_action_passes_the_turn_and_a_later_one_voids_the_plan():
    assert outcome("post", "(*)(*)(*)(*) -> grab 1\n(*)(*)(*)(*) -> grab 2, drop 3", "(a)()(a)()")[0] == 0
    assert outcome("post", "(*)(*)(*)(*) -> grab 2, grab 3", "(a)()(a)()")[0] is None


def test_a_hopeless_search_is_given_up():
    own = bench("post")
    program = own.language.parse("(x0 x1 x2 x3 x4 x5 b)(x5 x4 x3 x2 x1 x0)(*)(*) -> done")
    assert own.run(program, own.world.read(f"({'a' * 300})({'a' * 300})()()")).bid is None


def test_simplify_drops_a_rule_that_an_earlier_one_covers():
    language = bench("post").language
    text = "(x5 x7)(x5)(* *)(*) -> done, grab 1\n(x0 a ?)(x0)()(*) -> done\n(* a)(*)()(*) -> grab 3"
    lines = language.format(language.simplify(language.parse(text))).split("\n")
    assert [" ".join(line.split()) for line in lines] == [
        "(x0 *) (x0) (*) (*) -> done",
        "(* a) (*) () (*) -> grab 3",
    ]


def test_colours_that_look_like_variables_read_back():
    own = bench("post", colours=30, literal=0.7)
    assert all(own.language.parse(own.language.format(program)) == program for program in evolved(own, 200))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(*)(*)(*) -> done", "has 4 groups, not 3"),
        ("(x)(*)(*)(*) -> done", "did you mean 'x0'"),
        ("(d)(*)(*)(*) -> done", "unknown symbol 'd'"),
        ("(*)(*)(*)(*) -> grab", "grab takes 1 argument, not 0"),
        ("(*)(*)(*)(*) -> grab 4", "from 1 to 3, not 4"),
        ("(*)(*)(*)(*) -> grap 1", "did you mean 'grab'"),
        (f"({'? ' * 200})(*)(*)(*) -> done", "128 terms at most"),
        ("(*)(*)(*)(*) -> done\n" * 101, "100 rules at most"),
    ],
)
def test_a_mistake_names_its_cause(text, cause):
    ((*_, found),) = faults("post", text)
    assert cause in found


def test_a_plan_that_backtracks_at_every_firing_ends_at_the_limit_on_steps():
    Path("slow.hayek").write_text(
        "agent post bid=1\n  (* x0 * x1 *) (*) (*) (x1 x0 c c c c c c c c c c c c c c c c) -> done\n"
        "  (*) (*) (* ?) (*) -> grab 2, drop 1\n  (*) (* ?) (*) (*) -> grab 1, drop 2\n"
    )
    population = hayek.load("slow.hayek")
    assert hayek.evaluate(population, size=10_000, count=1).solved == 0
    assert MAX_STEPS < population.policy.work < 1.1 * MAX_STEPS
