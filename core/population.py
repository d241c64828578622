"""A population at rest: what a file holds, and what a learner hands over to be evaluated."""

from typing import Any

from attrs import frozen

#: The id of the agent that founds every economy. It never bids.
SEED = 0
#: The most that a file may hold, and so the most that training breeds.
MAX_AGENTS = 100_000
#: The most holders of rights in one program.
HOLDERS = 4
#: A newborn's record: how often it is presumed to be followed by a higher bid.
FRESH_RECORD = (0.7, 0.7)


@frozen
class Notes:
    """A person's comments on an agent or on the whole file."""

    above: tuple[str, ...] = ()
    beside: str = ""
    #: The program as written, kept while it has comments inside.
    body: str = ""


NO_NOTES = Notes()


@frozen
class Agent:
    id: int
    language: str
    program: Any
    wealth: float
    #: Its fixed bid, if its language has those and it has been priced.
    bid: float | None = None
    #: What it was given at birth. It dies when it has less.
    stake: float = 0.0
    #: Who paid the stake and shares the profit.
    parent: int = SEED
    #: Whose program it is a variant of, where that is not the parent.
    source: int = SEED
    #: Who holds the rights in the program that a creator modified to make this one, nearest first.
    holders: tuple[int, ...] = ()
    born: int = 0
    wins: int = 0
    #: How often a higher bid followed its wins: after it raised the bid, and after it did not.
    record: tuple[float, float] = FRESH_RECORD
    #: On trial until the end of the first instance in which it wins. A frozen newborn does not bid.
    newborn: bool = False
    pinned: bool = False
    #: All the winners of one instance, joined. It bids only in a first auction, and only if its plan is paid.
    merged: bool = False
    notes: Notes = NO_NOTES


@frozen
class Population:
    agents: tuple[Agent, ...] = ()
    #: How far the curriculum had come.
    level: int = 1
    #: What a newborn is given.
    endowment: float = 0.0
    #: How the world stood at the end of training, where something lasts between instances.
    scene: tuple[int, ...] = ()
    header: Notes = NO_NOTES
    footer: tuple[str, ...] = ()
