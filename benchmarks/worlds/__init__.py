"""Six small worlds, written as a user would write them, with no `suits`."""

import hayek
from benchmarks.worlds.beads import Beads
from benchmarks.worlds.dictation import Dictation
from benchmarks.worlds.ferry import Ferry
from benchmarks.worlds.halving import Halving
from benchmarks.worlds.taxi import Taxi
from hayek.worlds.hanoi import Hanoi

#: The recipes and the race were tuned on these.
DEVELOPMENT: tuple[type[hayek.World], ...] = (Taxi, Hanoi, Beads)
#: These only report. Tune nothing on them.
UNSEEN: tuple[type[hayek.World], ...] = (Ferry, Dictation, Halving)
