"""What happens to the money after an instance: profit shares, re-bids, tax and deaths."""

from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import COMPUTED, NOBODY, RECENT, UNPRICED, Account, Books
from hayek.core.population import HOLDERS, SEED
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
        if agent.creates:  # it passes on a share of what its own children paid it
            income, agent.gain = agent.gain, 0.0
            pay_royalty(books, slot, floor.profit_share * income)
        elif agent.parent_slot != NOBODY and books.accounts[agent.parent_slot].creates:
            pay_royalty(books, slot, books.tariffs[agent.language].fee)
        if not agent.won:
            continue
        tariff = books.tariffs[agent.language]
        profit = agent.gain - tax_due(books, agent)
        if profit > 0:
            pay_royalty(books, slot, floor.profit_share * profit)
        if agent.price != COMPUTED:
            agent.price = max(0.0, agent.price + tariff.rebid * (profit - tariff.margin * agent.first_paid))
        if rewarded and not agent.merged:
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
        # Untaxed, the first penniless agents would hold the market for good, and never earn anything.
        broke = due > agent.wealth or agent.wealth == floor.endowment == 0
        due = min(due, agent.wealth)
        agent.wealth -= due
        collected += due
        agent.steps = agent.actions = agent.debut = 0
        if floor.settling and agent.last_win < floor.now:
            agent.last_win += 1
        if agent.pinned or not fails(books, agent, broke):
            agent.newborn = agent.newborn and not agent.creates
            books.order[survivors] = slot
            survivors += 1
        else:
            bequeath(books, agent)
            agent.id = 0
            books.vacant[floor.vacancies] = slot
            floor.vacancies += 1
    floor.population = survivors
    books.ledger[0].taxes += collected


@kernel
def tax_due(books: Books, agent: Account) -> float:
    tariff = books.tariffs[agent.language]
    return tariff.tax * (agent.steps + (not agent.creates)) + tariff.action_tax * agent.actions


@kernel
def fails(books: Books, agent: Account, broke: bool) -> bool:
    tariff, now = books.tariffs[agent.language], books.floor[0].now
    if agent.creates:
        return agent.sons == 0 and agent.wealth < books.floor[0].endowment and not agent.newborn
    if agent.newborn:
        return now - agent.born + 1 >= tariff.grace
    return (
        broke or agent.wealth < agent.stake * (1 - tariff.cushion) or 0 < tariff.idle < now - agent.last_win
    )


@kernel
def pay_royalty(books: Books, slot: int, amount: float) -> None:
    """The parent takes half, the first holder of rights half of the rest, and so on; the last takes all."""
    agent = books.accounts[slot]
    amount = min(amount, agent.wealth)
    agent.wealth -= amount
    payee_slot, payee = agent.parent_slot, agent.parent
    for entry in range(slot * HOLDERS, slot * HOLDERS + agent.holders):
        amount /= 2
        deposit(books, payee_slot, payee, amount)
        payee_slot, payee = books.rights[2 * entry], books.rights[2 * entry + 1]
    deposit(books, payee_slot, payee, amount)


@kernel
def deposit(books: Books, slot: int, payee: int, amount: float) -> None:
    """Seed stands in for the dead."""
    if lives(books, slot, payee):
        books.accounts[slot].wealth += amount
        books.accounts[slot].gain += amount if books.accounts[slot].creates else 0.0
    else:
        books.floor[0].seed_wealth += amount


@kernel
def bequeath(books: Books, agent: Account) -> None:
    if lives(books, agent.parent_slot, agent.parent):
        books.accounts[agent.parent_slot].wealth += agent.wealth
        books.accounts[agent.parent_slot].sons -= 1
    else:
        books.floor[0].seed_wealth += agent.wealth


@kernel
def lives(books: Books, slot: int, agent: int) -> bool:
    return slot != NOBODY and agent != SEED and books.accounts[slot].id == agent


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
    floor.rich = floor.established = 0
    for place in range(floor.population):
        agent = books.accounts[order[place]]
        floor.established += not agent.newborn
        if not agent.newborn and may_breed(books, agent):
            books.rich[floor.rich] = order[place]
            floor.rich += 1
    list_fertile(books)
    return floor.population


@kernel
def list_fertile(books: Books) -> int:
    floor = books.floor[0]
    floor.fertile = 0
    for place in range(floor.rich):
        books.fertile[floor.fertile] = books.rich[place]
        floor.fertile += may_breed(books, books.accounts[books.rich[place]])
    return floor.fertile


@kernel
def may_breed(books: Books, agent: Account) -> bool:
    if agent.creates:
        return agent.wealth >= books.floor[0].endowment
    return agent.wealth > books.tariffs[agent.language].rich * books.floor[0].endowment and not agent.merged


@kernel
def asked_before(one: Account, other: Account) -> bool:
    """High fixed bids first, so that the low ones need not run; last, those who must see the rest bid."""
    if (one.price == UNPRICED) != (other.price == UNPRICED):
        return other.price == UNPRICED
    if one.newborn != other.newborn:
        return other.newborn
    return one.price > other.price if one.price != other.price else one.id < other.id
