"""Every rule of the economy, as a setting."""

from attrs import frozen

from hayek.core.curriculum import EVEN_SIZES, Pace
from hayek.core.options import Value, setting


@frozen
class Rules(Pace):
    """The rules that all languages in a market share."""

    revisits: bool = setting(
        False, "Let a plan bid although it ends in a state that this instance has been in.", decisive=True
    )
    overruns: bool = setting(True, "Let a plan bid although it passes the limit on actions.", decisive=True)
    closers_yield: bool = setting(
        False, "At equal bids, a plan that ends the instance loses to one that does not.", decisive=True
    )
    ties: str = setting(
        "cautious",
        "Who wins at equal bids: the `oldest`; the one with the better `record` of being outbid next; the "
        "`shortest` plan, even a newborn's, unless the bid has stalled; or the most `cautious`: the shortest "
        "even then, with closers last. Plans of one length go by their records.",
        choices=("cautious", "record", "oldest", "shortest"),
        decisive=True,
        unwritten="record",
        tune=["cautious", "record", "oldest", "shortest"],
    )
    record_rate: float = setting(0.03, "How fast an agent's record follows its latest wins.", high=1)
    price: str = setting(
        "first",
        "`first`: the winner pays its bid to the seller. `second`: it pays the next bid, and the seller "
        "still gets the highest, out of new money. `conserving`: the next bid is both paid and received.",
        choices=("first", "second", "conserving"),
        decisive=True,
    )
    winner: str = setting(
        "highest",
        "The `highest` bid wins; or, as a control, one drawn with a chance `proportional` to its size.",
        choices=("highest", "proportional"),
        decisive=True,
    )
    reward: str = setting(
        "owner",
        "A reward goes to the `owner`; or, as a control, it is `shared` by all who bid in that auction.",
        choices=("owner", "shared"),
        decisive=True,
    )
    void_premiums: bool = setting(
        True,
        "When a newborn wins, pay the seller only the best established bid, and destroy the rest.",
        tune=[False, True],
    )
    epsilon: float = setting(0.01, "By how much a newcomer with a fixed bid outbids its best rival.")
    profit_share: float = setting(0.1, "The part of an instance's profit that goes to the parent.", high=1)
    property_rights: bool = setting(
        True, "Half of what a creator's child pays goes to those who created the code that was modified."
    )
    quiet_share: float = setting(
        0.15,
        "The share of instances with no births. The curriculum reads only these; at 0, it reads those "
        "in which no newborn won.",
        high=0.99,
        tune=(0, 0.3),
    )
    merge_after: int = setting(
        0,
        "When a kind of instance pays after this many failures in a row, its winners are joined into one "
        "newborn, which is tried on it at once; 0 means never.",
    )
    replay: float = setting(
        0.3, "The share of instances that are recent failures, dealt again.", high=0.9, tune=(0, 0.6)
    )
    replay_sizes: str = setting(
        "all",
        "Which failures those are: of `mastered` sizes, up to the level; or of `all` sizes, from level 6 on.",
        choices=("all", "mastered"),
    )
    shift: float = setting(
        4.0,
        "An edit's weight grows up to so many times if its children earn more often than others', and "
        "shrinks as far if they do not; 1 keeps the weights. For a market of one derived language.",
        low=1,
        high=100,
        unwritten=1.0,
    )
    extra_rules: str = setting(
        "", "Rules from plugins, each with its options, as in `wealth-tax rate=0.01`.", decisive=True
    )


@frozen
class Terms:
    """The rules that each language in a market has for itself."""

    tax: float = setting(
        1e-6, "Tax on each step that a program runs, whether or not it wins.", tune=(1e-8, 1e-4)
    )
    action_tax: float = setting(0.0, "Tax on each counted action that a winner takes.", tune=(0, 0.004))
    fee: float = setting(1e-6, "What a creator's child pays for each instance, besides its profit share.")
    rich: float = setting(10.0, "An agent may breed while it has more than this many endowments.", low=1)
    breeding: str = setting(
        "rich",
        "`rich`: every rich agent has a child, its own mutant, before every auction. `steady`: there are "
        "`births` an instance, mutants of recent winners, paid for by a rich agent or else by Seed. "
        "`creators`: only Seed and creation agents have children.",
        choices=("rich", "steady", "creators"),
        tune=["rich", "steady"],
    )
    stakes: str = setting(
        "parent",
        "Who pays for a newborn: its `parent`; Seed, on `credit` if need be; or nobody, for it is `minted`.",
        choices=("parent", "credit", "minted"),
        tune=["parent", "credit"],
    )
    births: float = setting(
        0.5,
        "Births an instance, on average, under steady breeding or in a mixed market.",
        high=10**4,
        tune=(0.1, 8),
    )
    fertility: float = setting(
        0.0,
        "Further steady births an instance, for each agent that is not newborn.",
        high=100,
        tune=(0, 0.25),
    )
    random_share: float = setting(
        0.0, "The share of children that are random code, not mutants.", high=1, tune=(0, 0.4)
    )
    # At 0, the least tax kills whoever sells at cost, and a young market is left to a closer that bids 0.
    cushion: float = setting(0.001, "The share of its stake that an agent may lose and still live.", high=1)
    grace: int = setting(
        1, "How many instances a newborn has in which to win an auction.", low=1, tune=(1, 40)
    )
    idle: int = setting(
        0,
        "An agent dies after this many instances without a win; 0 means never.",
        tune=[0, 30, 100, 300, 1000, 3000],
    )
    tenure: float = setting(
        0.0, "It may idle longer by this share of the time from its birth to its last win.", high=100
    )
    thrift: float = setting(
        0.0,
        "The share of the limit on actions that training withholds; less below size 16. Validation and "
        "evaluation keep the world's limit. A mixed market takes the least.",
        high=0.9,
        unwritten=0.0,
    )
    rebid: float = setting(0.02, "How fast a fixed bid follows its agent's profit; 0 keeps it.", high=1)
    margin: float = setting(0.25, "The profit, as a share of the bid, that re-bidding aims to keep.")


PAPER: dict[str, Value] = {
    "revisits": True,
    "overruns": True,
    "closers_yield": False,
    "ties": "oldest",
    "void_premiums": False,
    "quiet_share": 0.0,
    "merge_after": 0,
    "replay": 0.0,
    "thrift": 0.0,
    "shift": 1.0,
    "window": 100,
    **EVEN_SIZES,
    "tax": 1e-6,
    "action_tax": 0.0,
    "breeding": "rich",
    "stakes": "parent",
    "random_share": 0.0,
    "cushion": 0.0,
    "grace": 1,
    "idle": 0,
}

# With the usual tenth of the profit, and a Seed that can go broke, few creators ever afford a second child.
CREATORS: dict[str, Value] = {"breeding": "creators", "stakes": "credit", "profit_share": 0.5}
