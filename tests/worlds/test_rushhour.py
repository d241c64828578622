import json
from pathlib import Path
from random import Random

import pytest
from samples import DATA, bench, empty, outcome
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


def jam(red, gap="", end="\n"):
    """A is an ordinary car, in the top row."""
    rows = ["AA....", "....B.", f"{red * 2}..B.", "......", "..CC..", "......"]
    return end.join(map(gap.join, rows))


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
    "text",
    [
        f"1. {LINE}",
        f"{LINE} ## eleven-char",
        f"#{LINE}\n## Easy\n######\nCard 1:\n" + "\n".join(ROWS) + " ## last",
        "/".join(ROWS),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        LINE.replace("o", "_"),
        "\n".join(["+------+", *(f"|{row}|" for row in ROWS), "+------+"]),
        WORLD.draw(WORLD.read(LINE)).rpartition("\n")[0],
        TABLE + "# E,H,1,1,2\n#F,H,1,6,2\n",
    ],
)
def test_numbers_frames_and_comments_are_passed_over(text):
    assert read_cards(text, "mine-6x6.txt") == [read_line(LINE)]


@pytest.mark.parametrize("red", "X#rRx")
@pytest.mark.parametrize(
    ("gap", "end"), [("", "\n"), (" ", "\n"), (",", " # note\n"), ("", ""), ("", " "), (" ", " ")]
)
def test_the_red_car_is_the_one_in_the_exit_row(red, gap, end):
    (state,) = WORLD.read_all(jam(red, gap, end), "mine.txt")
    board = read_line(WORLD.write(state)).board
    assert (board.cars[0], len(board.cars), board.walls) == ((red, 2, 0, 2, False), 4, ())


@pytest.mark.parametrize("record", ["#,H,1,3,2", '"#";"h";1;3;2  # the red one', "R,horizontal,1,3,2"])
def test_a_table_may_call_the_red_car_by_another_name(record):
    (card,) = read_cards(f"car,orientation,col,row,length\n{record}\nA,H,1,1,2\n", "6x6.csv")
    assert [car.row for car in card.board.cars] == [2, 0]


@pytest.mark.parametrize("record", ["#,H,,3,2", "#,H,n/a,3,2", "#,?,1,3,2", "#;H;1;3"])
def test_a_faulty_record_of_the_red_car_is_no_comment(record):
    with pytest.raises(hayek.HayekError, match="csv:2:"):
        read_cards(f"car,orientation,col,row,length\n{record}\nA,H,1,1,2\n", "6x6.csv")


def test_walls_in_the_exit_row_are_not_a_car_where_a_red_one_lies_there():
    board = read_line("............xxAA" + "." * 20).board
    assert (board.cars[0].name, board.walls) == ("A", ((2, 0), (2, 1)))


def test_a_car_called_o_is_not_lost_among_dots():
    assert len(read_line(jam("x", end="").replace("B", "o")).board.cars) == 4


def test_the_red_car_can_be_named():
    assert read_cards("red=Z\n" + jam("Z"), "mine.txt")[0].board.cars[0].name == "Z"


def test_a_stored_deck_keeps_its_red_cars():
    named = [jam(red, end="") for red in "#xR"]
    Path("deck.txt").write_text("\n".join(named))
    hayek.save(empty(world="rushhour", puzzles="deck.txt"), "new.hayek")
    assert {card.board.cars[0].name for card in hayek.load("new.hayek").setup.world.cards} == set("#xR")
    # Release 0.2.0 took A for the red car here, and its populations were trained so.
    Path("old.hayek").write_text(f'world rushhour puzzles="cards: {named[2]} random-moves=9"')
    world = hayek.load("old.hayek").setup.world
    state = world.deal(4, Random(0))
    assert world.write(state).endswith("red=A")
    assert world.read(world.write(state)) == state


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LINE[:-1], "this has 35"),
        (LINE.replace("A", "E"), "no red car"),
        (LINE.replace("D", "r"), "car r is red by its name, but car A lies in the exit row"),
        (LINE.replace("B", "X"), "car X is red by its name, but car A lies in the exit row"),
        (LINE.replace("B", "X") + " red=X", "stands upright"),
        (LINE + " red=Z", "no such car"),
        (jam("Z"), "car A is red by its name, but car Z lies in the exit row, row 3"),
        ("X02H\nA31V\nB04H\nO50V", "a list of cars, in an unknown form"),
        ("X02H A31V B04H O50V", "a list of cars, in an unknown form"),
        (TABLE.partition("\n")[2], "a list of cars, in an unknown form"),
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
