"""Large states, which list the cells that they change, so that a bid need not copy or hash the rest.

An auction keeps three copies of a state. Each equals the state that the auction began with, except in the
cells that its journal lists. Once a journal is full it says nothing, and everything is copied.
"""

from hayek.core.kernels.primitives import copy, kernel
from hayek.core.state import HEADER, IDENTITY, LOG, SCENERY, Cells, State

#: In `state[IDENTITY]`, this says that the world's cells begin with those below.
JOURNALED = 2**31 - 1
WRITTEN, ROOM, ENTRIES, HASH_LOW, HASH_HIGH, AFTER_JOURNAL = range(HEADER, HEADER + 6)

HALF = 30  # bits of the hash in each of its cells
SMALL = 4096  # cells: up to here a copy is cheaper than the bookkeeping
CELLS_PER_ENTRY = 16


def journal_room(cells: int) -> int:
    """How many entries pay in a state with that many cells that change."""
    return cells // CELLS_PER_ENTRY if cells > SMALL else 0


def keep_journal(state: State, entries: int, room: int) -> None:
    """Makes a state a journaled one. From `entries` on, `room` of its cells are the journal's."""
    state[IDENTITY], state[WRITTEN], state[ROOM], state[ENTRIES] = JOURNALED, 0, room, entries


@kernel
def write(state: Cells, at: int, value: int) -> None:
    """How an action changes any cell from `AFTER_JOURNAL` on."""
    state[at], written = value, state[WRITTEN]
    if written < state[ROOM]:
        state[state[ENTRIES] + written], state[WRITTEN] = at, written + 1


@kernel
def rehash(state: Cells, key: int) -> None:
    """Adds a 60-bit key to the state's hash, or takes it out again."""
    state[HASH_LOW] ^= key & (1 << HALF) - 1
    state[HASH_HIGH] ^= key >> HALF


@kernel
def running_hash(state: Cells) -> int:
    return state[HASH_LOW] | state[HASH_HIGH] << HALF


@kernel
def mirror(target: Cells, source: Cells) -> None:
    """Makes one of an auction's states equal to another, but for the log."""
    if source[IDENTITY] != JOURNALED or max(target[WRITTEN], source[WRITTEN]) >= source[ROOM]:
        copy(target, source, 0, source[SCENERY])
        return
    first = source[ENTRIES]
    for entry in range(first, first + target[WRITTEN]):
        target[target[entry]] = source[target[entry]]
    for entry in range(first, first + source[WRITTEN]):
        target[entry], target[source[entry]] = source[entry], source[source[entry]]
    copy(target, source, 0, AFTER_JOURNAL)


@kernel
def mirror_with_log(target: Cells, source: Cells, since: int) -> None:
    """The log too. `since` is where it stood when the auction began."""
    if source[IDENTITY] != JOURNALED:
        copy(target, source, 0, max(source[SCENERY], source[LOG]))
        return
    mirror(target, source)
    copy(target, source, since, source[LOG])


@kernel
def begin_journals(state: Cells, trial: Cells, leading: Cells, fresh: bool) -> None:
    """Before an auction, which is `fresh` if it is an instance's first: `trial` becomes the state."""
    mirror(trial, state)
    if state[IDENTITY] == JOURNALED:
        if fresh:
            copy(leading, state, 0, state[SCENERY])
        state[WRITTEN] = trial[WRITTEN] = leading[WRITTEN] = 0
