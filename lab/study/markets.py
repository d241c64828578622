"""What the tools that look inside auctions share."""

from hayek.core.errors import HayekError
from hayek.core.market.frozen import FrozenMarket
from hayek.core.world import World
from hayek.lab.populations.snapshot import Snapshot


def market_of(snapshot: Snapshot) -> FrozenMarket:
    if not isinstance(snapshot.policy, FrozenMarket):
        raise HayekError(f"{snapshot.source}: the {snapshot.settings.learner.name} learner holds no auctions")
    return snapshot.policy


def origin(world: World) -> str:
    """What kind of instances evaluation deals in this world."""
    return "trained-on" if world.trained_on else "held-out" if world.has_stock else "random"
