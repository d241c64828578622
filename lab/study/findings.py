"""What `explain` returns."""

from itertools import groupby
from operator import itemgetter
from statistics import fmean
from typing import Any

from attrs import frozen

from hayek.core.ancestry import Birth
from hayek.lab.notebook.shown import Shown
from hayek.lab.study.bids import SharedBid
from hayek.lab.study.failing import FailureGroup
from hayek.lab.study.firing import RuleRole
from hayek.lab.study.importance import Loss
from hayek.lab.study.plans import Macro, Stage


@frozen
class Conduct:
    """What some followed wins have in common."""

    #: How many they are.
    wins: int
    #: Of them all together.
    profit: float
    #: The mean place in an instance, from 0 to 1.
    when: float
    #: The commonest moves, with how many of each a win makes.
    actions: dict[str, float]
    #: In words: a formula, where one fits.
    bid: str


@frozen
class Role:
    """The agents most of whose wins did one kind of thing."""

    #: Such as "building", and what that means in this world.
    name: str
    does: str
    #: Ids, the most frequent winner first.
    members: list[int]
    #: Of the followed wins.
    win_share: float
    #: Of the profit of the roles that make one; 0 for a role that makes a loss.
    profit_share: float
    #: Of all its members' followed wins.
    conduct: Conduct
    #: The most frequent winner, without the steps that never happen, and how its own bid goes.
    #: The first is empty if another agent was asked about.
    typical: str
    typical_bid: str
    #: Without all of its members. None if only one agent was asked about.
    loss: Loss | None

    @property
    def profit(self) -> str:
        return "a loss" if round(self.conduct.profit, 9) < 0 else f"{self.profit_share:.0%}"


@frozen
class Importance:
    """How much one agent matters."""

    #: The agent, and the name of its role.
    id: int
    role: str
    #: In all the instances played.
    wins: int
    #: Without it. None if another agent was asked about.
    loss: Loss | None
    #: The sequence of moves that it makes most often.
    usual: Macro
    #: For the first few: its text without the steps that never happen. Otherwise empty.
    plain: str


@frozen
class Profile:
    """One agent."""

    #: Its id, and its lines in the file.
    id: int
    text: str
    #: Its text without the steps that never happen; empty if it won nothing.
    plain: str
    #: None if it won nothing.
    role: str | None
    loss: Loss | None
    #: Whose variant it is, and so on back: to Seed, or to the first forebear of whom nothing is known.
    lineage: list[str]
    #: Its own birth and those forebears', each with its edit and its program.
    ancestry: list[Birth]
    #: The living agents that it paid for, or that are variants of it.
    children: list[int]
    #: From training.
    accounts: dict[str, float]
    #: In all the instances played.
    wins: int
    #: Over the followed wins.
    trade: dict[str, float]
    conduct: Conduct | None
    #: By role, how many of those it bought, and sold.
    buys_from: dict[str, int]
    sells_to: dict[str, int]
    #: The sequences of moves that it makes most often.
    macros: list[Macro]
    #: In a rule language: its rules, in their order.
    rules: list[RuleRole]


@frozen
class Explanation(Shown):
    """What a frozen population does, and who in it does what."""

    #: The few things that matter most, as sentences.
    facts: list[str]
    #: What was played, and how much of it was solved.
    sizes: list[int]
    instances: int
    solved: int
    #: The name of the world's first measure, which is the score; and of the sense that stands for progress.
    measure: str
    progress: str | None
    #: In the order in which they act.
    roles: list[Role]
    #: The agents that won anything: first, those without which the most is lost.
    ranking: list[Importance]
    #: The agents that won nothing in any of the instances.
    idle: list[int]
    #: Of the agents that compute their bids: the commonest first.
    bids: list[SharedBid]
    #: In a rule language: every rule that fired, the busiest first.
    rules: list[RuleRole]
    #: In a world with stages: those that were reached.
    stages: list[Stage]
    #: By ending and last winner, the largest group first.
    failures: list[FailureGroup]
    #: For each size, in `eval`'s form. A fixed stock's trained-on instances have entries of their own.
    results: list[dict[str, Any]]
    #: Whether training deals any of the instances, and what the world says of evaluation's.
    trained_on: bool
    note: str
    #: Which sizes got fewer instances than usual to save time, if any did.
    shortfall: str
    #: How many auctions were won, and how many of those wins the roles' figures come from.
    wins: int
    followed: int
    #: By which rules profits are reckoned.
    payments: str
    #: The one that was asked about.
    agent: Profile | None = None

    @property
    def basis(self) -> list[str]:
        """Sentences that say where the figures come from."""
        lines, sizes = [], ", ".join(map(str, self.sizes))
        for trained_on, group in groupby(self.results, itemgetter("trained_on")):
            results = list(group)
            count, distinct, solved = (
                sum(r[key] for r in results) for key in ("count", "distinct", "solved")
            )
            kind = "trained-on " if trained_on else "held-out " if self.trained_on else ""
            repeats = f" ({distinct} distinct)" * (distinct < count)
            measure = next(iter(results[0]["measures"]))
            mean = fmean(result["measures"][measure] for result in results)
            outcome = (
                f"{solved} of them solved" if measure == "solved" else f"with a mean {measure} of {mean:.3g}"
            )
            lines.append(f"Over {count} {kind}instances{repeats} of size {sizes}, {outcome}.")
        if self.note and not self.trained_on:
            lines.append(f"Note: {self.note}.")
        if self.shortfall:
            lines.append(f"Note: {self.shortfall}.")
        if self.followed < self.wins:
            lines.append(f"Of their {self.wins:,} wins, {self.followed:,} were followed in detail.")
        return [*lines, self.payments]
