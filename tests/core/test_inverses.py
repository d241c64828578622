from random import Random

import pytest
from samples import bench

import hayek

RUBIK = bench("sexpr", "rubik").world


def inverter(world=RUBIK):
    return hayek.Inverter(world.vocabulary, world.write_move)


def test_inverse_conjugate_and_commutator():
    assert inverter().inverse(("R", "U'", "done")) == ("U", "R'")
    assert inverter().conjugate(("U",), ("R", "F")) == ("R", "F", "U", "F'", "R'")
    assert inverter().commutator(("R",), ("U",)) == ("R", "U", "R'", "U'")
    assert inverter().commutator(("R",), ("R",)) == ()


def test_an_inverse_may_be_several_moves():
    assert inverter(bench("sexpr", "rubik", model="A").world).inverse(("F", "x")) == (*"xxx", *"FFF")


def test_a_world_without_inverses_has_no_use_for_them():
    assert not inverter(bench("sexpr").world)


@pytest.mark.parametrize(
    ("language", "text", "inverted"),
    [
        ("sexpr", "(act (turn 'R) (turn 'U) (turn 'L)) (bid 0)", "(turn 'L') (turn 'U') (turn 'R')"),
        ("production", "if * -> turn R, turn U, turn L", "turn 'L', turn 'U', turn 'R'"),
    ],
)
@pytest.mark.parametrize("share", [0, 0.9])
def test_mutation_uses_them(language, text, inverted, share):
    tongue, rng = bench(language, "rubik", invert=share).language, Random(0)
    program = tongue.parse(text)
    mutants = [tongue.format(tongue.mutate(program, rng, lambda: program)) for _ in range(500)]
    assert any(inverted in mutant for mutant in mutants) == bool(share)
