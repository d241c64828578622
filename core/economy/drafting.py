"""A derived language's mutants are made without Python: by its own kernels, on a draft in the books."""

from hayek.core.derived.breeding import SPARE
from hayek.core.derived.draft import PROGRAM
from hayek.core.derived.mutation import AFTER_AN_EDIT, AFTER_NO_EDIT, DONE, OWN_EDITS
from hayek.core.economy.edits import ON_TRIAL
from hayek.core.economy.turn import EDIT, ENCODE, ERRANDS, READY, TIDY, WIDEN, LoopBooks, draw
from hayek.core.kernels.nodes import SPAN
from hayek.core.kernels.primitives import copy, kernel, onward
from hayek.core.market.books import NOBODY, Account
from hayek.core.market.tables import errand
from hayek.core.state import DICE

#: Where the language's encoder leaves a program's code.
UNKNOWN, IN_PLACE, MADE = range(3)


@kernel
def draft_child(books: LoopBooks, task: int) -> None:
    """Makes the model's child ready, as `Language.mutate` or `crossover` and then `Market.ready` would."""
    turn = books.turn[0]
    model, donor = (
        books.accounts[turn.model],
        books.accounts[turn.model if turn.donor == NOBODY else turn.donor],
    )
    if SPARE * max(model.program_words, donor.program_words) > books.desk[0].donor - PROGRAM:
        errand(books.errands, WIDEN, max(model.program_words, donor.program_words))
    lay(books, model, PROGRAM)
    lay(books, donor, books.desk[0].donor)
    books.draft[DICE] = int(draw(books) * 2**31)
    answer = errand(books.errands, EDIT, task)
    while answer >= OWN_EDITS:
        made = errand(books.errands, ERRANDS + answer - OWN_EDITS, 0)
        answer = errand(books.errands, EDIT, AFTER_AN_EDIT if made else AFTER_NO_EDIT)
    edits, bit = books.desk[0].edits, 0
    if answer != DONE or (turn.tidies and not errand(books.errands, TIDY, 0)):
        edits = 0
        lay(books, model, PROGRAM)
    store(books)
    books.blanks[0].edits = edits | ON_TRIAL
    while edits >> bit:
        books.children[bit], bit = books.children[bit] + (edits >> bit & 1), bit + 1


@kernel
def lay(books: LoopBooks, agent: Account, at: int) -> None:
    copy(
        onward(books.draft, at), onward(books.code, agent.start - agent.program_words), 0, agent.program_words
    )


@kernel
def store(books: LoopBooks) -> None:
    """Adds the program and then its code to the market's. Python does so when a table must grow."""
    floor, turn, desk, blank = books.floor[0], books.turn[0], books.desk[0], books.blanks[0]
    words, room = int(books.draft[PROGRAM + SPAN]), desk.donor - PROGRAM
    if turn.code_at == UNKNOWN or not floor.vacancies or SPARE * words > room or floor.code_left < 3 * room:
        errand(books.errands, READY, 0)
        return
    copy(onward(books.code, floor.code_end), onward(books.draft, PROGRAM), 0, words)
    end = errand(books.errands, ENCODE, turn.encoder_number)
    first, end = (
        PROGRAM if turn.code_at == IN_PLACE else desk.fresh,
        end if turn.code_at == IN_PLACE else desk.made,
    )
    blank.start, blank.program_words, blank.words = floor.code_end + words, words, words + end - first
    copy(onward(books.code, blank.start), onward(books.draft, first), 0, end - first)
    floor.code_end, floor.code_left, blank.creates = (
        floor.code_end + blank.words,
        floor.code_left - blank.words,
        False,
    )
