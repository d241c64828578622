import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import DATA, bench, outcome
from shell import as_json, cli

import hayek
from hayek.lab.populations.reading import read_population

SOLVED = "".join(face * 9 for face in "URFDLB")
WORLD = bench("sexpr", "rubik").world


def facelets(line):
    return WORLD.write(WORLD.read(line))


def after(world, state, moves):
    for move in moves:
        move.word.kernel(state, *move.arguments)
    return state


def changed(**letters):
    return "".join(letters.get(f"at{at}", letter) for at, letter in enumerate(SOLVED))


@pytest.mark.skipif(not DATA.exists(), reason="the cube vectors are not part of the project")
def test_the_moves_agree_with_the_published_vectors():
    turns = {WORLD.write_move(move): move for move in WORLD.vocabulary.moves}
    for vector in json.loads((DATA / "cube-vectors.json").read_text())["vectors"]:
        words = [[word[0]] * 2 if "2" in word else [word] for word in vector["moves"].split()]
        moves = [turns[name] for names in words for name in names]
        assert WORLD.write(after(WORLD, WORLD.read(SOLVED), moves)) == vector["facelets"]
        assert WORLD.write(after(WORLD, WORLD.read(SOLVED), moves * vector["order"])) == SOLVED
        assert not moves or facelets(vector["moves"]) == vector["facelets"]


def test_positions_within_three_quarter_turns_are_as_many_as_is_known():
    reached, edge, counts = {SOLVED}, [WORLD.read(SOLVED)], []
    for _ in range(3):
        later = (after(WORLD, state[:], [move]) for state in edge for move in WORLD.vocabulary.moves[:-1])
        new = {line: state for state in later if (line := WORLD.write(state)) not in reached}
        reached, edge = reached | set(new), list(new.values())
        counts.append(len(new))
    assert counts == [12, 114, 1068]


@pytest.mark.parametrize(
    "typed",
    [
        *("R U' F2", "RU'F2", "R, U\u2019, F2'", " R U3 F F  # mine", "(R U') F2", "R Ui F\u00b2 // mine"),
        *("12. R U' F2", "3) (10.41) R U' F2", "4\tR U' F2", "Scramble 2: R U' F2", "- R U' F2 1:02.50"),
        *("5. DNF(8.10)[pop]  R U' F2  @2024-03-01 10:00:00", "6. 11.20+ R U' F2", '"R U\' F2";;'),
        *("R1 U3 F2 (3f*)", "R U' . F2 (3)", "R U' F2 (4 QTM)"),
    ],
)
def test_a_scramble_as_people_type_it(typed):
    assert facelets(typed) == facelets("R U U U F F") != SOLVED


@pytest.mark.parametrize(
    "text",
    [
        "Scrambles\nR U'\n,,\n// next\nF2\n",
        "From my timer\navg of 2: 9.50\n\nTime List:\n1. 9.00   R U' \n2. (10.00)   F2",
        'No.;Time;Comment;Scramble\n1;9.00;"a; b";R U\'\n;;;\n2;10.00;;F2',
    ],
)
def test_a_list_of_scrambles_as_timers_export_it(text):
    assert WORLD.read_all(text, "times.txt") == [WORLD.read("R U'"), WORLD.read("F2")]


@pytest.mark.parametrize("options", ["", "scheme=1", "model=A"])
def test_a_solved_cube_is_left_alone(options):
    move = "(front)" if "A" in options else "(turn 'R)"
    population = read_population(f"world rubik {options}\nagent sexpr\n (act {move}) (bid 0)")
    *solved, turned = hayek.solve(population, [SOLVED, "U U'", "x", "U"])
    assert [(solution.solved, solution.actions) for solution in solved] == [(True, [])] * 3
    assert (turned.solved, bool(turned.actions)) == (False, True)


def test_a_score_that_is_not_the_share_solved_is_named():
    assert (
        "(mean progress, not the share"
        in cli("train", "--world", "rubik", "--instances", 5, "--out", "run").stdout
    )
    assert "(mean progress, not the share" in cli("resume", "run", "--instances", 1).stdout
    assert "mean progress" in cli("diff", "run", "run", "--count", 2).stdout
    assert as_json("diff", "run", "run", "--count", 2)["success"][0]["measures"] == ["progress"] * 2


@given(st.integers(1, 100))
def test_facelets_read_back_in_any_colours(size):
    line = WORLD.write(WORLD.deal(size, Random(size)))
    assert facelets(line) == facelets(line.translate(str.maketrans("URFDLB", "wrgyob"))) == line


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (SOLVED[:-1], "found 53"),
        (changed(at0="R"), "8 of U"),
        (changed(at4="R", at9="U"), "centres must differ"),
        (changed(at5="R", at10="U"), "an edge is flipped"),
        (changed(at8="F", at9="U", at20="R"), "a corner is twisted"),
        (changed(at10="F", at19="R"), "two cubies are swapped"),
        (changed(at9="F", at20="R"), "no corner has the colours"),
        ("R Q", "unknown move 'Q'"),
        ("r U", "Rw for two layers"),
        ("7. (9.50)", "expected turns"),
        ("R 2 U", "unknown move '2'"),
        ("3Rw U", "unknown move '3Rw'"),
        ("(R U)x2", "write its turns out"),
    ],
)
def test_what_is_wrong_with_a_cube_is_named(line, cause):
    with pytest.raises(hayek.HayekError, match=cause):
        WORLD.read(line)


@pytest.mark.parametrize(("progress", "correct"), [("in_order", 12), ("cubies", 12), ("facelets", 42)])
def test_done_pays_for_progress(progress, correct):
    population = read_population(f"world rubik progress={progress}\nagent sexpr\n (act (done)) (bid 0)")
    assert hayek.trace(population, "D").auctions[0].reward == correct


def test_under_scheme_1_only_the_turn_that_solves_pays():
    population = read_population("world rubik scheme=1\nagent sexpr\n (act (turn 'D)) (bid 0)")
    assert [auction.reward for auction in hayek.trace(population, "D").auctions] == [0, 0, 20]


def test_model_a_turns_any_face_by_turning_the_cube():
    assert outcome("sexpr", "(act (y) (front)) (bid (num-correct))", "R'", world="rubik", model="A")[0] == 20


@pytest.mark.parametrize(
    "changes", [{"model": "A", "scheme": 1}, {"senses": "squares", "progress": "facelets"}]
)
def test_the_other_forms_conform(changes):
    options = bench("sexpr", "rubik", **changes).world.options

    class Variant(type(WORLD)):
        def __init__(self, _=None):
            super().__init__(options)

    hayek.check_world(Variant).require()
