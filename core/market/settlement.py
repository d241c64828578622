"""What happens to the money after an instance: profit shares, re-bids, tax and deaths."""

from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import COMPUTED, NOBODY, RECENT, UNPRICED, Account, Books
from hayek.core.state import EXHAUSTED, POINTS, STATUS


@kernel
def settle(books: Books, _: int) -> int:
    payment(books)
    tax(books)
    books.floor[0].now += 1
    return census(books, 0)


@kernel
def payment(books: Books) -> None:
    """Each winner shares its profit with its parent, and moves a fixed bid towards what it can afford."""
    floor = books.floor[0]
    rewarded = books.state[POINTS] > 0 and books.state[STATUS] != EXHAUSTED
    for place in range(floor.population):
        slot = books.order[place]
        agent = books.accounts[slot]
        if not agent.won:
            continue
        tariff = books.tariffs[agent.language]
        profit = agent.gain - tax_due(books, agent)
        if profit > 0:
            pay_parent(books, agent, min(floor.profit_share * profit, agent.wealth))
        if agent.price != COMPUTED:
            agent.price = max(0.0, agent.price + tariff.rebid * (profit - tariff.margin * agent.first_paid))
        if rewarded:
            entry = 2 * (floor.recent % RECENT)
            books.recent[entry], books.recent[entry + 1] = slot, agent.id
            floor.recent += 1
        agent.last_win, agent.newborn, agent.won, agent.gain = floor.now, False, False, 0.0


@kernel
def tax(books: Books) -> None:
    """Collects the tax and removes those who fail. What they leave goes to their parents."""
    floor = books.floor[0]
    collected, survivors = 0.0, 0
    for place in range(floor.population):
        slot = books.order[place]
        agent = books.accounts[slot]
        due = tax_due(books, agent)
        broke = due > agent.wealth
        due = min(due, agent.wealth)
        agent.wealth -= due
        collected += due
        agent.steps = agent.actions = agent.debut = 0
        if floor.settling and agent.last_win < floor.now:
            agent.last_win += 1
        if agent.pinned or not fails(books, agent, broke):
            books.order[survivors] = slot
            survivors += 1
        else:
            pay_parent(books, agent, agent.wealth)
            agent.id = 0
            books.vacant[floor.vacancies] = slot
            floor.vacancies += 1
    floor.population = survivors
    books.ledger[0].taxes += collected


@kernel
def tax_due(books: Books, agent: Account) -> float:
    tariff = books.tariffs[agent.language]
    return tariff.tax * (agent.steps + 1) + tariff.action_tax * agent.actions


@kernel
def fails(books: Books, agent: Account, broke: bool) -> bool:
    tariff, now = books.tariffs[agent.language], books.floor[0].now
    if agent.newborn:
        return now - agent.born + 1 >= tariff.grace
    return broke or agent.wealth < agent.stake or 0 < tariff.idle < now - agent.last_win


@kernel
def pay_parent(books: Books, agent: Account, amount: float) -> None:
    """Seed stands in for a parent that has died."""
    agent.wealth -= amount
    if agent.parent_slot != NOBODY and books.accounts[agent.parent_slot].id == agent.parent:
        books.accounts[agent.parent_slot].wealth += amount
    else:
        books.floor[0].seed_wealth += amount


@kernel
def census(books: Books, _: int) -> int:
    """Puts the agents in order and lists the rich. Insertion sort: the order hardly changes."""
    floor, order = books.floor[0], books.order
    for place in range(1, floor.population):
        slot, gap = order[place], place
        while gap > 0 and asked_before(books.accounts[slot], books.accounts[order[gap - 1]]):
            order[gap] = order[gap - 1]
            gap -= 1
        order[gap] = slot
    floor.rich = 0
    for place in range(floor.population):
        agent = books.accounts[order[place]]
        if not agent.newborn and agent.wealth > books.tariffs[agent.language].rich * floor.endowment:
            books.rich[floor.rich] = order[place]
            floor.rich += 1
    return floor.population


@kernel
def asked_before(one: Account, other: Account) -> bool:
    """High fixed bids first, so that the low ones need not run; last, those who must see the rest bid."""
    if (one.price == UNPRICED) != (other.price == UNPRICED):
        return other.price == UNPRICED
    if one.newborn != other.newborn:
        return other.newborn
    return one.price > other.price if one.price != other.price else one.id < other.id
