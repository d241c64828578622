"""The paper's `tax`: every agent pays for the steps that it ran, and those who fail are removed."""

from hayek.core.economy.departures.lifespans import fails
from hayek.core.economy.departures.royalties import heir
from hayek.core.economy.money import TAXES, transfer
from hayek.core.economy.seams import Dies, Levy
from hayek.core.kernels.primitives import kernel
from hayek.core.market.books import Account, Books


@kernel
def tax(levy: Levy, dies: Dies, books: Books) -> None:
    floor, survivors = books.floor[0], 0
    for place in range(floor.population):
        slot = books.order[place]
        agent = books.accounts[slot]
        due = levy(agent, tax_due(books, agent))
        # Untaxed, the first penniless agents would hold the market for good, and never earn anything.
        broke = due > agent.wealth or agent.wealth == floor.endowment == 0
        transfer(books, slot, TAXES, min(due, agent.wealth) if due > 0 else 0.0)
        agent.steps = agent.actions = agent.debut = 0
        if dies(agent, fails(books, agent, broke)) and not agent.pinned:
            remove(books, slot)
        else:
            agent.newborn &= not agent.creates
            books.order[survivors], survivors = slot, survivors + 1
    floor.population = survivors
    floor.now += 1


@kernel
def tax_due(books: Books, agent: Account) -> float:
    tariff = books.tariffs[agent.language]
    return tariff.tax * (agent.steps + (not agent.creates)) + tariff.action_tax * agent.actions


@kernel
def remove(books: Books, slot: int) -> None:
    """What it leaves goes to its parent."""
    floor, agent = books.floor[0], books.accounts[slot]
    parent = heir(books, agent.parent_slot, agent.parent)
    transfer(books, slot, parent, agent.wealth)
    if parent >= 0:
        books.accounts[parent].sons -= 1
    agent.id, books.vacant[floor.vacancies] = 0, slot
    floor.vacancies += 1
