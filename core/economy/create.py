"""The paper's `create`: the rich have children, and give each an endowment."""

from hayek.core.derived.mutation import MUTATE
from hayek.core.economy.drafting import draft_child
from hayek.core.economy.fertility import may_breed
from hayek.core.economy.money import MINT, SEEDS, transfer
from hayek.core.economy.turn import CONCEIVE, CREATOR_CREATES, REMEMBER, SEED_CREATES, LoopBooks, draw
from hayek.core.kernels.primitives import kernel, routine
from hayek.core.learner import WORK_PER_BIRTH
from hayek.core.market.books import NOBODY
from hayek.core.market.market import adopt, open_account
from hayek.core.market.tables import errand
from hayek.core.population import MAX_AGENTS, SEED

DRAWS = 10  # tries at drawing a living agent of one language
BROOD = 2000  # births before the auctions of one instance. Each newborn makes every later auction dearer

# The choices of `breeding` and of `stakes`, in their order.
RICH, STEADY, CREATORS = range(3)
PARENT, CREDIT, MINTED = range(3)


@kernel
def create(books: LoopBooks) -> bool:
    """Seed, if rich, has a random child, each rich agent a mutant of itself, and each creator its own.

    Returns whether Seed had one. If not, it will have none in this instance.
    """
    floor, turn, last_id = books.floor[0], books.turn[0], books.turn[0].last_id
    if floor.auctions == 0:
        turn.room = min(floor.population + BROOD, MAX_AGENTS - turn.languages)
    if floor.population >= turn.room:
        floor.breeding = False
        return False
    for language in range(turn.languages):
        tariff = books.tariffs[language]
        if tariff.breeding == RICH and books.ledger[0].seed_wealth > tariff.rich * floor.endowment:
            breed(books, language, NOBODY, NOBODY)
        elif tariff.breeding == CREATORS and seed_can_pay(books, language):
            errand(books.errands, SEED_CREATES, language)
    seed_bred = turn.last_id > last_id
    for place in range(min(floor.fertile, turn.room - floor.population)):
        slot = books.fertile[place]
        if books.accounts[slot].creates:
            errand(books.errands, CREATOR_CREATES, slot)
        elif books.tariffs[books.accounts[slot].language].breeding == RICH:
            breed(books, books.accounts[slot].language, slot, slot)
    return seed_bred


@routine
def breed(books: LoopBooks, language: int, parent: int, model: int) -> int:
    """`parent` pays for a mutant of `model`, or for random code. All are slots, and so is the child."""
    turn = books.turn[0]
    turn.model = NOBODY if model == NOBODY or draw(books) < books.tariffs[language].random_share else model
    turn.donor = NOBODY if turn.model == NOBODY else anyone(books, language, False)
    if turn.drafts and turn.model != NOBODY and not books.accounts[turn.model].creates:
        draft_child(books, MUTATE)
    else:
        errand(books.errands, CONCEIVE, language)
    return enrol(books, language, parent, turn.model)


@kernel
def enrol(books: LoopBooks, language: int, parent: int, model: int) -> int:
    """Gives the program that has been made ready an account and an endowment."""
    forebear = parent if model == NOBODY else model
    if forebear != NOBODY and books.accounts[forebear].edits:  # on trial, so not yet in the pedigree
        errand(books.errands, REMEMBER, forebear)
    floor, stakes, slot = books.floor[0], books.tariffs[language].stakes, open_account(books, language)
    child = books.accounts[slot]
    child.id = books.turn[0].last_id = books.turn[0].last_id + 1
    child.newborn, child.born, floor.work = True, floor.now, floor.work + WORK_PER_BIRTH
    if parent != NOBODY and (stakes != CREDIT or books.accounts[parent].creates):
        adopt(books, parent, child)
    if model != NOBODY and model != child.parent_slot:
        child.source = books.accounts[model].id
    payer = MINT if stakes == MINTED else SEEDS if child.parent == SEED else parent
    if payer != SEEDS or seed_can_pay(books, language):
        child.stake = floor.endowment
        transfer(books, payer, slot, child.stake)
    return slot


@kernel
def seed_can_pay(books: LoopBooks, language: int) -> bool:
    return books.tariffs[language].stakes == CREDIT or books.ledger[0].seed_wealth >= books.floor[0].endowment


@kernel
def sponsor(books: LoopBooks) -> int:
    """A rich agent, or else Seed."""
    if not books.floor[0].rich:
        return NOBODY
    slot = books.rich[int(draw(books) * books.floor[0].rich)]
    return slot if may_breed(books, books.accounts[slot]) and not books.accounts[slot].creates else NOBODY


@routine
def anyone(books: LoopBooks, language: int, creators: bool) -> int:
    population = books.floor[0].population
    for _ in range(DRAWS if population else 0):
        slot = books.order[int(draw(books) * population)]
        agent = books.accounts[slot]
        if agent.language == language and not agent.merged and (creators or not agent.creates):
            return slot
    return NOBODY
