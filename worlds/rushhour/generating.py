"""Makes a graded deck: `python -m hayek.worlds.rushhour.generating SEED` prints one. deck.txt is seed 0."""

import sys
from collections.abc import Iterable, Iterator
from random import Random
from string import ascii_uppercase

from hayek.worlds.rushhour.board import Board, Car
from hayek.worlds.rushhour.notation import Card
from hayek.worlds.rushhour.search import Jam
from hayek.worlds.rushhour.walking import graded

SIDE, RED_ROW = 6, 2
#: The fewest slides that each card takes.
GRADES = (*range(4, 14), *range(4, 33))
MOST_CARS = 14
MOST_POSITIONS = 6000
CLIMB = 100  # changes to one layout, before a fresh one


def generate(grades: Iterable[int], rng: Random) -> Iterator[tuple[Card, int]]:
    """Each card comes from a layout of its own, changed car by car until it is hard enough."""
    for slides in grades:
        while not (board := _climb(slides, rng)):
            pass
        yield graded(Card(board)), slides


def _climb(wanted: int, rng: Random) -> Board | None:
    board, best = Board(SIDE, (Car("A", RED_ROW, 0, 2, False),)), 0
    for _ in range(rng.randint(6, 11)):
        board = _with_a_car(board, rng)
    for _ in range(CLIMB):
        changed = board.thinned(max(1, len(board.cars) - rng.randrange(3)), rng)
        for _ in range(rng.randint(1, 2)):
            changed = _with_a_car(changed, rng)
        jam = Jam(changed)
        slides = jam.slides_to_exit(MOST_POSITIONS)
        if slides and (hardest := max(slides.values())) >= best:
            best = min(hardest, wanted)
            board = jam.board_at(rng.choice([spots for spots in slides if slides[spots] == best]))
            if best == wanted:
                return board
    return None


def _with_a_car(board: Board, rng: Random) -> Board:
    taken = {place for car in board.cars for place in car.places}
    name = min(set(ascii_uppercase) - {car.name for car in board.cars})
    for _ in range(SIDE**2 if len(board.cars) < MOST_CARS else 0):
        car = Car(
            name, rng.randrange(SIDE), rng.randrange(SIDE), rng.choice((2, 2, 2, 3)), rng.random() < 0.5
        )
        if (
            max(car.places[-1]) < SIDE
            and taken.isdisjoint(car.places)
            and (car.upright or car.row != RED_ROW)
        ):
            return board._replace(cars=tuple(sorted((*board.cars, car))))
    return board


if __name__ == "__main__":
    print(
        "# Made by hayek.worlds.rushhour.generating. A board, its fewest slides, and a random walk's moves."
    )
    for card, fewest in generate(sorted(GRADES), Random(int(sys.argv[1]))):
        print(f"{card.board} {fewest} random-moves={card.random_moves}", flush=True)
