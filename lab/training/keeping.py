"""Which of an attempt's earlier populations are kept: a few, spread over the doublings of its length."""

from collections.abc import Sequence

from attrs import field, frozen

MOST_KEPT = 16
GROWTH = 1.2  # in instances, from one to the next, at the least


@frozen
class Earlier:
    """A population as it stood at one validation."""

    instances: int
    #: The number of its learner, as in the metrics.
    restarts: int
    agents: int
    level: int
    validation: float
    #: Only on its way to the run's folder.
    text: str = field(default="", repr=False)
    #: Of its file, as written.
    digest: str = ""


def is_due(kept: Sequence[Earlier], instances: int) -> bool:
    return instances > (GROWTH * kept[-1].instances if kept else 0)


def keeping(kept: Sequence[Earlier], new: Earlier) -> list[Earlier]:
    """When there are too many, the one whose neighbours are closest goes."""
    series = [*kept, new]
    if len(series) > MOST_KEPT:
        del series[
            min(range(1, MOST_KEPT), key=lambda at: series[at + 1].instances / series[at - 1].instances)
        ]
    return series
