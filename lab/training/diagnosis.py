"""What the metrics of a run that did not take off show, and what to try."""

from collections import Counter
from itertools import groupby
from operator import itemgetter
from statistics import fmean
from typing import Any

from hayek.lab.training.validation import Score

TAKEN_OFF = 0.1  # the mean score beyond the smallest size, which may fall to luck
FEW = 2  # agents
LATEST = 5  # rows that stand for how a learner ended

Row = dict[str, Any]

NO_REWARD = (
    "no reward was earned. Make size 1 so easy that random actions sometimes solve it, or pay for part of "
    "the way; `hayek check --world NAME` shows how often luck pays"
)
COLLAPSE = (
    "the population earned for a time, and then collapsed. Try `--set tax=0 --set cushion=0.05`, so that a "
    "small loss does not kill an agent"
)
MONOPOLY = (
    "one or two agents held every auction, and no newcomer could outbid them and live. Try "
    "`--preset brisk`, another `--language`, or a sense that rises with progress"
)
SLOW = (
    "rewards were earned, but larger instances stayed out of reach. Train for longer, try another "
    "`--language`, or give the world a sense that rises with progress"
)


def diagnose(score: Score, attempts: list[list[Row]]) -> str:
    """Nothing if it took off, or if its learner does not report what it earns."""
    by_size = list(score.sizes.values())
    lives = [
        rows
        for metrics in attempts
        for _, own in groupby(sorted(metrics, key=itemgetter("restarts")), itemgetter("restarts"))
        if (rows := [row for row in own if "payoff" in row][1:])  # the first is from before any training
    ]
    if fmean(by_size[1:] or by_size) >= TAKEN_OFF or not lives:
        return ""
    seen, count = Counter(map(_ending, lives)).most_common(1)[0]
    among = f"in {count} of {len(lives)} tries, " if len(lives) > 1 else ""
    return f"training has not taken off: {among}{seen}"


def _ending(rows: list[Row]) -> str:
    latest, most = rows[-LATEST:], max(row["payoff"] for row in rows)
    if not most:
        return NO_REWARD
    if fmean(row["payoff"] for row in latest) < most / 10:
        return COLLAPSE
    return MONOPOLY if all(0 < row.get("agents", 0) <= FEW for row in latest) else SLOW
