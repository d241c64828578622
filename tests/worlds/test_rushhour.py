from pathlib import Path
from random import Random

import pytest
from samples import DATA, bench, outcome
from shell import as_json, cli

import hayek
from hayek.core.state import AUCTIONS, LIMIT
from hayek.worlds.rushhour.generating import generate
from hayek.worlds.rushhour.notation import read_cards, read_line
from hayek.worlds.rushhour.search import Jam

ROWS = ["oooooo", "oooBoC", "AAoBoC", "oooooo", "oooDDo", "oooooo"]
LINE = "".join(ROWS)
TABLE = "car,orientation,col,row,length\r\nA,H,1,3,2\r\nB,V,4,2,2\r\nC,V,6,2,2\r\nD,H,4,5,2\r\n"
WORLD = bench("sexpr", "rushhour", hold_out=0).world


def fewest_slides(board):
    return Jam(board).slides_to_exit()[Jam(board).start]


@pytest.mark.parametrize(
    ("plan", "moved"),
    [
        ("(move 1) (move 1)", {2: "oAABoC"}),
        ("(push 1) (move 0)", {0: "oooBoo", 2: "AAoooC"}),
        ("(push2 1) (move 0)", {0: "oooooC", 2: "AAoBoo"}),
        ("(push 1) (push 1) (move 0) (pop) (pop) (move 1)", {2: "oAABoC", 4: "ooDDoo"}),
        ("(push 0) (move 1)", {2: "oAABoC"}),
    ],
)
def test_the_pointer_and_its_stack(plan, moved):
    _, line = outcome("sexpr", f"(act {plan}) (bid 0)", LINE, world="rushhour")
    assert line.split()[0] == "".join(moved.get(number, row) for number, row in enumerate(ROWS))


def test_covered_counts_each_spot_once():
    plan = "(move 1) (move 0) (move 1) (push2 1) (move 1) (move 1) (move 0)"
    assert outcome("sexpr", f"(act {plan}) (bid (covered))", LINE, world="rushhour")[0] == 3


def test_a_solution_is_written_as_car_moves():
    plan = "(push 1) (move 0) (pop) (push 1) (move 0) (pop)" + " (move 1)" * 4
    Path("p.hayek").write_text(f"world rushhour\nagent sexpr\n (act {plan}) (bid 0)")
    Path("card.txt").write_text("\n".join(ROWS))
    solution = as_json("solve", "p.hayek", "card.txt")
    assert (solution["solved"], solution["actions"]) == (True, ["B-1", "C-1", *["A+1"] * 4])


def test_the_limits_are_the_papers():
    state = WORLD.read(f"{LINE} random-moves=13532")
    assert (state[LIMIT], state[AUCTIONS]) == (235, 23)


def test_a_card_gains_cars_and_worth_as_it_is_solved():
    course, rng = WORLD.course(0), Random(0)

    def hardest():
        return next(lesson.instance for lesson in iter(lambda: course.draw(rng), None) if lesson.topic == 38)

    assert hardest()[hayek.SIZE] == 1
    assert WORLD.worth(hardest()) < 2
    for _ in range(100):
        course.record(38, True)
    assert (hardest()[hayek.SIZE], WORLD.worth(hardest())) == (len(WORLD.cards[38].board.cars), 39)


def test_the_deck_is_as_hard_as_it_says():
    lines = (Path(hayek.worlds.rushhour.__file__).parent / "deck.txt").read_text().splitlines()[1:]
    assert len(lines) == len(WORLD.cards) == 39
    for line in lines:
        assert fewest_slides(read_line(line).board) == int(line.split()[1])


def test_the_generator_makes_a_card_of_the_grade_asked_for():
    assert [fewest_slides(card.board) for card, _ in generate([3, 5], Random(1))] == [3, 5]


@pytest.mark.parametrize(
    "text", [f"7 {LINE} 3", LINE.replace("o", "."), "\n".join(ROWS), "\n".join(map(" ".join, ROWS)), TABLE]
)
def test_every_form_gives_the_same_board(text):
    assert read_cards(text, "mine-6x6.csv") == [read_line(LINE)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LINE[:-1], "this has 35"),
        (LINE.replace("A", "E"), "no red car"),
        (LINE.replace("D", "r"), "both A and r"),
        (LINE.replace("B", "X"), "stands upright"),
        (LINE.replace("AAo", "AAx"), "never pass a wall"),
        (LINE.replace("D", "B"), "one straight line"),
        ("AA" + "o" * 167, "to 12x12"),
        (TABLE, "put that, such as 6x6, in its file's name"),
    ],
)
def test_a_faulty_puzzle_is_refused_with_the_cause(text, cause):
    with pytest.raises(hayek.HayekError, match=cause):
        read_cards(text, "mine.txt")


def test_a_run_keeps_a_users_deck_with_walls_and_a_large_board():
    Path("deck.txt").write_text(f"{LINE[:-1]}x\n\nAAooB{'o' * 11}B{'o' * 127}\n")
    cli("train", "--world", "rushhour", "--set", "puzzles=deck.txt", "--instances", 200, "--out", "run")
    Path("deck.txt").unlink()
    cli("resume", "run", "--instances", 20)
    assert sorted(card.board.side for card in hayek.load("run").setup.world.cards) == [6, 12]
    assert "the cards that it trained on" in cli("eval", "run").stderr


@pytest.mark.skipif(not DATA.exists(), reason="the published puzzles are not part of the project")
def test_the_published_puzzles_read():
    lines = (DATA / "rushhour-40.txt").read_text().splitlines()
    for line in lines[2::8]:
        assert fewest_slides(read_line(line).board) == int(line.split()[2])
    tables = sorted((DATA / "rushhour-uva").glob("*.csv"))
    assert [read_cards(path.read_text(), path.name)[0].board.side for path in tables] == [12, 6, 9]
