"""Who dies. In the paper, whoever has less than it was born with; here also by `grace`, `cushion`, `idle`."""

from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import Account, Books


@kernel
def fails(books: Books, agent: Account, broke: bool) -> bool:
    floor, tariff = books.floor[0], books.tariffs[agent.language]
    # With no births there are no deaths from idleness, so those instances do not count.
    agent.last_win += floor.settling & (agent.last_win < floor.now)
    if agent.creates:
        return agent.sons == 0 and agent.wealth < floor.endowment and not agent.newborn
    if agent.newborn:
        return floor.now - agent.born + 1 >= tariff.grace
    earned = tariff.tenure * (agent.last_win - agent.born)
    idle = 0 < tariff.idle < floor.now - agent.last_win - earned
    return broke | idle | (agent.wealth < agent.stake * (1 - tariff.cushion))
