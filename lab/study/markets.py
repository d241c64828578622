"""What the tools that look inside auctions share."""

from hayek.core.errors import HayekError
from hayek.core.market.frozen import FrozenMarket
from hayek.lab.evaluation import evaluate
from hayek.lab.populations.snapshot import Snapshot

LARGEST_STUDIED = 20


def market_of(snapshot: Snapshot) -> FrozenMarket:
    if not isinstance(snapshot.policy, FrozenMarket):
        raise HayekError(f"{snapshot.source}: the {snapshot.settings.learner.name} learner holds no auctions")
    return snapshot.policy


def telling_sizes(snapshot: Snapshot) -> list[int]:
    """The usual sizes that are small enough to read and that the population mostly solves; else the least."""
    sizes = snapshot.setup.world.sizes
    results = evaluate(snapshot, [size for size in sizes if size <= LARGEST_STUDIED] or sizes[:1], 20).sizes
    return [result.size for result in results if result.score >= 0.5] or [sizes[0]]
