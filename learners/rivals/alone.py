"""Programs play an instance in turn, with no auctions. Each ends as it would alone in a frozen market."""

from typing import Any

from hayek.core.chance import actions_throw
from hayek.core.economy.auction import WORK_PER_CALL, WORK_PER_PLAN
from hayek.core.economy.turn import CHECK_TIME
from hayek.core.journal import JOURNALED, WRITTEN, mirror
from hayek.core.kernels.linking import RunAny, link_languages, link_world, still
from hayek.core.kernels.primitives import copy, kernel, onward
from hayek.core.kernels.records import Record, record
from hayek.core.language import Run
from hayek.core.market.tables import Kernel, errand
from hayek.core.market.visits import digest, forget_visits, place_of, visit
from hayek.core.state import AUCTIONS, DICE, EXHAUSTED, IDENTITY, MOVES, RUNNING, STATUS
from hayek.core.vocabulary import Primitive, Vocabulary

WORK_PER_END = 500  # Python scores it
FIRST_DICE = 104729  # what an auction adds for agent 1


@record
class Batch(Record):
    length: int  # of the cells that change
    most_work: int
    most_actions: int
    #: How many are finished, and the work and actions after the last of them.
    played: int
    work: int
    actions: int


def playing(runs: tuple[Run, ...], vocabulary: Vocabulary, tick: Primitive) -> Kernel:
    run, throws = link_languages(runs, link_world(vocabulary)), actions_throw(vocabulary)
    surprises = throws or tick is not still
    return kernel(lambda books, count: play_each(run, tick, throws, surprises, books, count))


@kernel
def play_each(run: RunAny, tick: Primitive, throws: bool, surprises: bool, books: Any, count: int) -> int:
    """The first `count` slots of the queue play what was dealt. Their final states go to `books.ends`."""
    floor, batch = books.floor[0], books.batch[0]
    for number in range(count):
        copy(books.state, books.dealt, 0, batch.length)
        copy(books.trial, books.dealt, 0, batch.length)
        play(run, tick, throws, surprises, books, books.accounts[books.queue[number]].start)
        copy(onward(books.ends, number * batch.length), books.state, 0, batch.length)
        floor.work += WORK_PER_END
        batch.played, batch.work, batch.actions = number + 1, floor.work, floor.actions
        if floor.work >= batch.most_work or floor.actions >= batch.most_actions:
            break
    return 0


@kernel
def play(run: RunAny, tick: Primitive, throws: bool, surprises: bool, books: Any, start: int) -> None:
    """With `surprises`, a plan may lead elsewhere than its trial did."""
    floor, state, trial = books.floor[0], books.state, books.trial
    here, pause = digest(books, state), floor.work + WORK_PER_CALL
    if not floor.revisits:
        forget_visits(books)
    for turn in range(max(1, state[AUCTIONS])):
        if not floor.revisits:
            visit(books, here)
        if state[IDENTITY] == JOURNALED:
            state[WRITTEN] = trial[WRITTEN] = 0
        trial[DICE] = (here + turn + FIRST_DICE) & 0x7FFFFFFF
        wanted, steps = run(0, books.code, start, trial)
        floor.work, floor.actions = floor.work + steps + WORK_PER_PLAN, floor.actions + trial[MOVES]
        if not trial[MOVES] or trial[STATUS] == EXHAUSTED or not wanted >= 0:
            return
        here = digest(books, trial)
        if not floor.revisits and trial[STATUS] == RUNNING and books.seen[place_of(books, here)] == here:
            return
        if throws:  # so it is played again, with the real dice
            mirror(trial, state)
            steps = run(0, books.code, start, trial)[1]
            floor.work, floor.actions = floor.work + steps, floor.actions + trial[MOVES]
        else:
            trial[DICE] = state[DICE]
        tick(trial)
        trial[MOVES] = 0
        mirror(state, trial)
        if state[STATUS] != RUNNING:
            return
        if surprises:
            here = digest(books, state)
        if floor.work >= pause:
            errand(books.errands, CHECK_TIME, 0)
            pause = floor.work + WORK_PER_CALL
    state[STATUS] = EXHAUSTED
