"""Exact search, to grade and verify puzzles. No learner sees it."""

from collections.abc import Iterable, Iterator

from hayek.worlds.rushhour.board import Board

#: How far along its lane each car is.
Spots = tuple[int, ...]


class Jam:
    """Every position that a board can reach. The places that a car covers are the bits of a number."""

    def __init__(self, board: Board) -> None:
        self._board, side = board, board.side
        self.start: Spots = tuple(car.row if car.upright else car.column for car in board.cars)
        self._walls = self._bits(board.walls)
        self._covers = [
            [
                self._bits(self.board_at((spot,) * len(board.cars)).cars[number].places)
                for spot in range(side - car.length + 1)
            ]
            for number, car in enumerate(board.cars)
        ]

    def slides_to_exit(self, most_positions: int = 10**6) -> dict[Spots, int]:
        """For each position; empty if the board cannot be solved, or if it has too many."""
        reached = self._spread([self.start], most_positions)
        exits = [spots for spots in reached if spots[0] == len(self._covers[0]) - 1]
        return self._spread(exits, most_positions)

    def board_at(self, spots: Spots) -> Board:
        pairs = zip(self._board.cars, spots, strict=True)
        cars = (car._replace(row=spot) if car.upright else car._replace(column=spot) for car, spot in pairs)
        return self._board._replace(cars=tuple(cars))

    def _spread(self, origins: list[Spots], most: int) -> dict[Spots, int]:
        distances, queue = dict.fromkeys(origins, 0), list(origins)
        for spots in queue:
            if len(queue) > most:
                return {}
            for later in self._slides(spots):
                if later not in distances:
                    distances[later] = distances[spots] + 1
                    queue.append(later)
        return distances

    def _slides(self, spots: Spots) -> Iterator[Spots]:
        taken = self._walls + sum(covers[spot] for covers, spot in zip(self._covers, spots, strict=True))
        for car, (covers, spot) in enumerate(zip(self._covers, spots, strict=True)):
            for lane in range(spot + 1, len(covers)), range(spot - 1, -1, -1):
                for later in lane:
                    if covers[later] & (taken - covers[spot]):
                        break
                    yield (*spots[:car], later, *spots[car + 1 :])

    def _bits(self, places: Iterable[tuple[int, int]]) -> int:
        return sum(1 << row * self._board.side + column for row, column in places)
