from random import Random

import pytest
from samples import bench

import hayek

RUBIK = bench("sexpr", "rubik").world


def inverter(world=RUBIK):
    return hayek.Inverter(world.vocabulary, world.write_move)


def variants(steps, other, world=RUBIK):
    own, rng = inverter(world), Random(0)
    return {" ".join(own.vary(tuple(steps.split()), rng, lambda: tuple(other.split()))) for _ in range(600)}


def test_inverse_conjugate_and_commutator():
    assert "U R'" in variants("R U' done", "F")
    assert "R F U F' R'" in variants("U", "R F")
    assert "R U R' U'" in variants("R", "U")
    assert "" in variants("R", "R")


def test_an_inverse_may_be_several_moves():
    assert "x x x F F F" in variants("F x", "y", bench("sexpr", "rubik", model="A").world)


def test_a_world_without_inverses_has_no_use_for_them():
    assert not inverter(bench("sexpr").world)


@pytest.mark.parametrize(
    ("language", "text", "inverted"),
    [
        ("sexpr", "(act (turn 'R) (turn 'U) (turn 'L)) (bid 0)", "(turn L') (turn U') (turn R')"),
        ("production", "if * -> turn R, turn U, turn L", "turn L', turn U', turn R'"),
    ],
)
@pytest.mark.parametrize("share", [0, 0.9])
def test_mutation_uses_them(language, text, inverted, share):
    tongue, rng = bench(language, "rubik", invert=share).language, Random(0)
    program = tongue.parse(text)
    mutants = [tongue.format(tongue.mutate(program, rng, lambda: program)) for _ in range(500)]
    assert any(inverted in mutant for mutant in mutants) == bool(share)
