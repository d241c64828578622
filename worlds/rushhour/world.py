"""Drive the red car to the exit, moving only the car that a pointer is on, a cell at a time.

`push` moves the pointer to the car in the way, `push2` to the one behind that, and `pop` back again. An
instance of size n is a card of the deck with all but n cars taken off. If a random walk takes R moves to
solve the card, the limits are 100 + R/100 moves and 10 + R/1000 auctions.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import cycle
from random import Random
from typing import Self

from attrs import frozen

from hayek.core.course import Course
from hayek.core.drawing import label, picture, tile
from hayek.core.options import setting
from hayek.core.state import State
from hayek.core.vocabulary import BOOL, Action, Choice, Number, Sense, TextView, Use, Vocabulary
from hayek.core.world import World
from hayek.worlds.rushhour import lot
from hayek.worlds.rushhour.course import CarRemoval
from hayek.worlds.rushhour.deck import OWN, deck, lot_of, spelt_out, split
from hayek.worlds.rushhour.notation import Card, read_cards, read_line
from hayek.worlds.rushhour.walking import graded

SAMPLED = 100
RED, GREY, PAINTS = 5, 7, (1, 2, 3, 6)

WAY = Number(0, 1)
ACTIONS = [
    Action("move", lot.move, [WAY], tells=True, doc="Drives the car pointed at a cell; 1 is right or down."),
    Action("push", lot.push, [WAY], counted=False, tells=True, doc="Points at the first car in its way."),
    Action("push2", lot.push2, [WAY], counted=False, tells=True, doc="Points at the second car in its way."),
    Action("pop", lot.pop, counted=False, tells=True, doc="Points at the car before."),
]
SENSES = [
    Sense("ahead", lot.ahead, [WAY], Choice("sight", lot.SIGHTS), doc="What is next to the car pointed at."),
    Sense("depth", lot.depth, (), Number(0, lot.KEPT), doc="How many cars pop can go back to."),
    Sense("covered", lot.covered, (), Number(0, 20), doc="How many new spots the cars have stood on."),
    Sense("escaped", lot.escaped, (), BOOL, doc="Whether the red car is out."),
]
LANES = TextView(2, lot.SYMBOLS, lot.lane_length, lot.lane_symbol)
INVERSES = {
    **{f"move {way}": [f"move {1 - way}"] for way in WAY.values},
    **{f"{push} {way}": ["pop"] for push in ("push", "push2") for way in WAY.values},
}


@frozen
class RushHourOptions:
    puzzles: str = setting(
        OWN, "A file of puzzles to train on, or the world's `own` deck.", converter=spelt_out
    )
    whole_share: float = setting(0.5, "The share of cards that training deals whole, out of turn.", high=1)
    senses: bool = setting(True, "Offer senses. Without them, agents know only what their actions return.")
    hold_out: float = setting(
        0.25, "About this share of the cards is kept from training, for evaluation.", high=0.5, unwritten=0.0
    )


class RushHour(World):
    """Free the red car from a traffic jam."""

    name = "rushhour"
    Options = RushHourOptions
    options: RushHourOptions
    presets = {"paper": {"whole_share": 0.0, "senses": False}}
    suits = {
        "race": "",
        "patience": 3e9,
        "overruns": False,
        "ties": "shortest",
        "quiet_share": 0.2,
        "merge_after": 10,
        "replay": 0,
        "tax": 0,
        "idle": 1000,
        "breeding": "steady",
        "stakes": "credit",
        "cushion": 0.005,
        "births": 5,
        "fertility": 0.1,
        "edits.action_share": 0.95,
        "edits.swap_tree": 0.1,
        "edits.invert": 3,
        "edits.splice": 0,
    }
    caveat = (
        "figures are on held-out cards, but trained-on if `hold_out` is 0 or the deck is too small for it"
    )

    key = (
        "The red car must reach the exit. The car whose name is in brackets has the pointer. Grey is a wall."
    )

    def __init__(self, options: RushHourOptions | None = None) -> None:
        super().__init__(options)
        self._deck = deck(self.options.puzzles)
        self.cards, self.held_out = split(self._deck, self.options.hold_out)
        self.trained_on, self.caveat = not self.held_out, self._caveat()
        self.max_size = most = max(len(card.board.cars) for card in self._deck)
        self.sizes = tuple(sorted({min(most, 3), (most + 2) * 4 // 7, most}))
        self.vocabulary = Vocabulary(ACTIONS, SENSES if self.options.senses else (), LANES, INVERSES)

    def _caveat(self) -> str:
        if self.held_out:
            share = f"{len(self.held_out)} of the deck's {len(self._deck)} cards"
            return f"held-out figures: training never saw {share}, which are whole at the largest size"
        cause = "the deck is too small to hold any out" if self.options.hold_out else "`hold_out` is 0"
        return f"trained-on figures: these are the cards that it trained on, since {cause}"

    def deal(self, size: int, rng: Random) -> State:
        return _thinned(rng.choice(self.cards), size, rng)

    def deal_held_out(self, size: int, rng: Random) -> Iterator[State]:
        """Each card in turn, so that none counts for more by luck."""
        if self.trained_on:
            return super().deal_held_out(size, rng)
        return (_thinned(card, size, rng) for card in cycle(rng.sample(self.held_out, len(self.held_out))))

    def is_unseen_after(self, earlier: Self) -> bool:
        """While the share never rises, no deck has given training a card whose lot is below it."""
        share, before = self.options.hold_out, earlier.options.hold_out
        if earlier.trained_on or (share, self._deck) == (before, earlier._deck):
            return not earlier.trained_on
        spared = set(map(lot_of, earlier.held_out))
        return share <= before <= min(map(lot_of, earlier.cards)) and all(
            own < before or own in spared for own in map(lot_of, self.held_out)
        )

    def identify(self, instance: State) -> Hashable:
        """Neither the cars' names nor the limits make a puzzle another one."""
        board = lot.board_of(instance)
        return board.side, board.walls, frozenset(car[1:] for car in board.cars)

    def course(self, level: int) -> Course:
        return CarRemoval(self.cards, self.options.whole_share, level)

    def sample(self, size: int, rng: Random) -> list[State]:
        return [_thinned(card, size, rng) for card in rng.sample(self.cards, min(SAMPLED, len(self.cards)))]

    def worth(self, state: State) -> float:
        return lot.scenic(state, lot.WORTH) / lot.MILLIONTHS

    def top_reward(self, size: int) -> float:
        return len(self.cards)

    def read(self, line: str) -> State:
        return self._whole(read_line(line))

    def read_all(self, text: str, source: str) -> list[State]:
        return list(map(self._whole, read_cards(text, source)))

    def _whole(self, card: Card) -> State:
        """A card of the deck keeps the limits that it was trained under."""
        known = (own for own in self._deck if own.board == card.board and not card.random_moves)
        return lot.lay_out(*graded(next(known, card)))

    def write(self, state: State) -> str:
        return str(Card(lot.board_of(state), lot.scenic(state, lot.RANDOM_MOVES)))

    def write_moves(self, start: State, moves: Sequence[Use]) -> list[str]:
        """The cars' moves, such as A+1. The pointer's are left out."""
        state, written = start[:], []
        for move in moves:
            move.word.kernel(state, *move.arguments)
            if move.word.kernel is lot.move:
                written.append(lot.name_of(state, state[lot.POINTER]) + ("+1" if move.arguments[0] else "-1"))
        return written

    def draw(self, state: State) -> str:
        board = lot.board_of(state)
        width = max(len(car.name) for car in board.cars)
        rows = [" ".join(("." if cell == "o" else cell).ljust(width) for cell in row) for row in board.rows()]
        rows[board.cars[0].row] += " >"
        return "\n".join([*map(str.rstrip, rows), f"pointer: {board.cars[state[lot.POINTER]].name}"])

    def svg(self, state: State) -> str:
        board = lot.board_of(state)
        shapes = [label(at % board.side + 0.5, at // board.side, ".") for at in range(board.side**2)]
        shapes += [tile(column, row, "", GREY) for row, column in board.walls]
        for number, car in enumerate(board.cars):
            name = f"[{car.name}]" if number == state[lot.POINTER] else car.name
            extent = (1, car.length) if car.upright else (car.length, 1)
            shapes.append(
                tile(car.column, car.row, name, PAINTS[number % len(PAINTS)] if number else RED, *extent)
            )
        return picture(
            board.side + 1.5, board.side, [*shapes, label(board.side + 0.7, board.cars[0].row, "exit")]
        )


def _thinned(card: Card, size: int, rng: Random) -> State:
    return lot.lay_out(card.board.thinned(size, rng), card.random_moves)
