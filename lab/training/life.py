"""One learner, from its start to its restart: when to validate it, and when to give it up.

All of this counts steps of work, never seconds, so that a run repeats exactly.
"""

from attrs import define

SHORTEST_ROUND = 4_000_000
VALIDATION_OVERHEAD = 1_000_000
TRAINING_PER_VALIDATION = 4
ROUNDS_A_DOUBLING = (
    24  # of the work done. A living economy swings, so each is a chance to catch it at its best
)
SETTLING_SHARE = 0.1  # of a round, just before its validation
NOTABLE_GAIN = 0.025
COLLAPSED_ROUNDS = 4


@define
class Life:
    number: int = 0
    #: The work at which it stops exploring, and at which it is validated.
    settles: int = 0
    due: int = 0
    best: float = 0.0
    #: The score, level and work at its last progress.
    milestone: float = 0.0
    level: int = 0
    progressed: int = 0
    slump: int = 0  # rounds in a row below half its best
    recipe: str = "default"
    cost: int = 0  # of its last validation

    def judge(self, work: int, score: float, level: int, cost: int) -> None:
        """Takes in a validation that cost `cost` steps, and plans the next."""
        if score > self.milestone + NOTABLE_GAIN:
            self.milestone, self.progressed = score, work
        if level > 1.25 * self.level:
            self.level, self.progressed = level, work
        self.best = max(self.best, score)
        self.slump = self.slump + 1 if score < self.best / 2 else 0
        # A record takes long to confirm, and says nothing about what the next validation will cost.
        likely, self.cost = min(cost, self.cost) + VALIDATION_OVERHEAD, cost
        length = max(SHORTEST_ROUND, work // ROUNDS_A_DOUBLING, TRAINING_PER_VALIDATION * likely)
        self.settles, self.due = work + int(length * (1 - SETTLING_SHARE)), work + length

    def is_over(self, work: int, patience: float) -> bool:
        """A good life is rare, so it gets up to ten times the patience, unless it has collapsed."""
        limit = max(patience / (1.1 - self.best), self.progressed / 2)
        limit = min(limit, patience) if self.slump >= COLLAPSED_ROUNDS else limit
        return patience > 0 and work - self.progressed > limit
