"""The right-hand sides of rules."""

from collections.abc import Callable, Sequence
from random import Random

from hayek.core.inverses import Inverter
from hayek.core.vocabulary import Vocabulary
from hayek.languages.rules.rule import Phrase

Moves = tuple[Phrase, ...]

LENGTHS = (1, 2, 2, 2, 2, 3)


class Mover:
    def __init__(self, vocabulary: Vocabulary, most: int) -> None:
        self._most = most
        self._all = [Phrase(move.number, move.arguments) for move in vocabulary.moves]
        self._by_word = [
            [move for move in self._all if move.number == number] for number in range(len(vocabulary.actions))
        ]
        self.inverter = Inverter(vocabulary, lambda move: Phrase(move.number, move.arguments))
        self._final = {number for number, action in enumerate(vocabulary.actions) if action.final}

    def random(self, rng: Random) -> Moves:
        return self.trimmed(tuple([pick(self._all, rng) for _ in range(min(pick(LENGTHS, rng), self._most))]))

    def vary(self, moves: Moves, rng: Random) -> Moves:
        """Changes one move's arguments, or replaces, inserts or deletes a move."""
        choice, place = rng.random(), int(rng.random() * len(moves))
        if choice < 0.5:
            return spliced(moves, place, place + 1, pick(self._by_word[moves[place].number], rng))
        if choice < 0.7 and len(moves) > 1:
            return spliced(moves, place, place + 1)
        if choice < 0.85 and len(moves) < self._most:
            place = int(rng.random() * (len(moves) + 1))
            return self.trimmed(spliced(moves, place, place, pick(self._all, rng)))
        return self.trimmed(spliced(moves, place, place + 1, pick(self._all, rng)))

    def rearranged(self, moves: Moves, rng: Random, donor: Callable[[], Moves]) -> Moves:
        new = self.trimmed(self.inverter.vary(moves, rng, donor))
        return new if 0 < len(new) <= max(self._most, len(moves)) else moves

    def with_new_arguments(self, moves: Moves, rng: Random) -> Moves:
        return tuple([pick(self._by_word[move.number], rng) for move in moves])

    def trimmed(self, moves: Moves) -> Moves:
        """Nothing happens after an action that ends the instance."""
        for place, move in enumerate(moves):
            if move.number in self._final:
                return moves[: place + 1]
        return moves


def pick[T](items: Sequence[T], rng: Random) -> T:
    """Three times as fast as `rng.choice`, and births are most of the time spent."""
    return items[int(rng.random() * len(items))]


def spliced[T](items: tuple[T, ...], start: int, stop: int, *new: T) -> tuple[T, ...]:
    return items[:start] + new + items[stop:]
