"""`void_premiums`: nobody lives off newborns who overbid."""

from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import Account, Floor


@kernel
def without_premium(floor: Floor, winner: Account, proceeds: float) -> float:
    return min(proceeds, floor.best_established) if floor.void_premiums and winner.newborn else proceeds
