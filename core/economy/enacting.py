"""From the winner's simulation to what really happens. Where actions throw dice, the two differ."""

from collections.abc import Callable

from hayek.core.chance import actions_throw
from hayek.core.journal import mirror, mirror_with_log
from hayek.core.kernels.linking import RunAny
from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import Books
from hayek.core.state import DICE, LOG, MOVES
from hayek.core.vocabulary import Vocabulary

#: Leaves the real end of the winner's plan in `books.leading`, with the instance's own dice.
Enact = Callable[[Books], None]


def enacting(run: RunAny, vocabulary: Vocabulary) -> Enact:
    return kernel(lambda books: play_again(run, books)) if actions_throw(vocabulary) else as_simulated


@kernel
def as_simulated(books: Books) -> None:
    books.leading[DICE] = books.state[DICE]


@kernel
def play_again(run: RunAny, books: Books) -> None:
    """The program sees each throw as it falls. Its moves stand, even if it would no longer bid."""
    floor, state, trial = books.floor[0], books.state, books.trial
    winner = books.accounts[floor.leader]
    trial[DICE] = state[DICE]
    steps = run(winner.language, books.code, winner.start, trial)[1]
    floor.work, floor.actions = floor.work + steps, floor.actions + trial[MOVES]
    mirror_with_log(books.leading, trial, state[LOG])
    mirror(trial, state)
