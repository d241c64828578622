from random import Random

import pytest
from samples import bench, faults, outcome

INSTANCE = "(abca)(a)(cb)(a)"


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("*", True),
        ("look 0 0 = a, look 1 1 = empty", True),
        ("look 0 0 = a, look 1 0 != a", False),
        ("look 1 5 = *", True),
        ("look 2 * = b", True),
        ("look 3 * = b", False),
        ("look 0 0 = ?c, look 3 0 = ?c", True),
        ("look 0 0 = ?c, look 2 * = ?c", False),
        ("look 0 ?n = ?c, look 2 ?n = ?c, num-correct = ?n", True),
        ("num-correct = ?n, look 0 ?n = ?c, look 2 1 != ?c", False),
        ("look ?s 0 = c, look ?s 1 = b", True),
    ],
)
def test_a_condition(condition, holds):
    assert (outcome("production", f"if {condition} -> done", INSTANCE)[0] is not None) == holds


def test_a_variable_reaches_the_actions():
    rule = "if num-correct = 1, look ?s 1 = b, look ?s 0 = c -> grab ?s, drop 1"
    assert outcome("production", rule, INSTANCE) == (0, "(abca)(ab)(c)(a)")


def test_mutation_specialises_generalises_and_crosses():
    language, rng = bench("production", mutate_again=0, max_rules=1).language, Random(0)
    parent = language.parse("if look 0 3 = a, look 1 3 = a -> done")
    other = language.parse("if look 2 7 = c -> done")
    children = {language.format(language.mutate(parent, rng, lambda: other)) for _ in range(3000)}
    assert {
        "if look 0 3 = a -> done",
        "if look 0 3 = ?x, look 1 3 = ?x -> done",
        "if look 0 * = a, look 1 3 = a -> done",
        "if look 0 3 = a, look 1 3 = a, num-correct = 2 -> done",
        "if look 0 3 = a, look 2 7 = c -> done",
    } <= children


def test_simplify_drops_rules_that_can_never_fire():
    language = bench("production").language
    text = """
        if num-correct = 1, num-correct = 2 -> grab 1
        if look 0 0 = a, look 1 1 = *, look 0 0 = a -> done
        if num-correct = 0, look 0 0 = a -> done
    """
    assert language.format(language.simplify(language.parse(text))) == "if look 0 0 = a -> done"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("if lok 0 0 = a -> done", "did you mean 'look'"),
        ("if look 0 = a -> done", "look takes 2 arguments, not 1"),
        ("if look 0 0 = 3 -> done", "unknown colour '3'"),
        ("if look 0 0 = ?c -> grab ?c", "?c is a colour elsewhere"),
        ("if look ?s 0 = a -> grab ?t", "unknown variable '?t'"),
        ("if look ?s 0 = * -> grab ?s", "unknown variable '?s'"),
        ("if * -> grab *", "not *"),
    ],
)
def test_a_mistake_names_its_cause(text, cause):
    ((*_, found),) = faults("production", text)
    assert cause in found
