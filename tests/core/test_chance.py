"""Nobody foresees a throw, and negative rewards are paid."""

from random import Random

import pytest
from samples import economy, empty

import hayek
from hayek.core.economy.audit import audit
from hayek.core.state import DICE
from hayek.lab.populations.reading import read_population

RIGHT = hayek.HEADER
SIDE = hayek.Choice("side", ("heads", "tails"))
PLAIN = {"compiled": False}


@hayek.kernel
def guess(state, side):
    state[RIGHT] = int(hayek.roll(state, 2) == side)
    state[hayek.STATUS] = hayek.SOLVED if state[RIGHT] else hayek.FAILED
    state[hayek.POINTS] += 3 if state[RIGHT] else -1
    return 1


@hayek.kernel
def right(state):
    return state[RIGHT]


class Coin(hayek.World):
    name, sizes, max_size = "coin", (1,), 1
    vocabulary = hayek.Vocabulary([hayek.Action("guess", guess, [SIDE])], [hayek.Sense("right", right)])

    def deal(self, size, rng):
        return hayek.new_state([0], size=1, limit=1)

    def top_reward(self, size):
        return 3


@hayek.kernel
def name_it(state, side):
    state[RIGHT] = side
    return 1


class LateCoin(Coin):
    """The throw is the world's own move."""

    name = "late-coin"
    vocabulary = hayek.Vocabulary([hayek.Action("guess", name_it, [SIDE])], [hayek.Sense("right", right)])
    tick = staticmethod(hayek.kernel(lambda state: guess(state, state[RIGHT])))


def seers(world):
    agents = "".join(f"agent sexpr\n (act (guess {side})) (bid (right))\n" for side in SIDE.names * 4)
    return read_population(agents, like=empty(world=world, **PLAIN))


@pytest.mark.parametrize("world", [Coin, LateCoin])
def test_bidders_that_bid_on_their_own_throw_do_no_better_than_luck(world):
    result = hayek.evaluate(seers(world), count=400).sizes[0]
    assert 0.42 < result.solved / 400 < 0.58
    assert result.distinct == 400


@pytest.mark.parametrize("world", [Coin, LateCoin])
@pytest.mark.parametrize("learner", ["td", "maxexpr", "random"])
def test_nor_does_a_learner_that_looks_ahead(learner, world):
    settings = PLAIN | ({} if learner == "random" else {"span": 1})
    run = hayek.train(world, learner=learner, instances=20, settings=settings)
    best, rng = run.best, Random(0)
    policy = best.settings.learner.freeze(best.settings.revised(PLAIN).setup(), best.population)
    ends = [policy.play(world().deal(1, rng)) for _ in range(400)]
    assert 0.42 < sum(end[hayek.STATUS] == hayek.SOLVED for end in ends) / 400 < 0.58


def test_the_luck_is_the_instances_own():
    policy, instance = seers(Coin).policy, Coin().deal(1, Random(5))
    assert len({policy.play(instance).tobytes() for _ in range(20)}) == 1


def test_a_world_without_chance_is_dealt_no_luck():
    world = empty().setup.world
    assert not world.has_chance and not world.revisits and world.deal(3, Random(0))[DICE] == 0
    assert Coin().has_chance and Coin().revisits


def test_a_world_with_chance_and_costs_conforms():
    hayek.check_world(Coin).require()


@pytest.mark.parametrize("wealth", [1000, 0.25])
def test_the_owner_pays_a_negative_reward_as_far_as_it_can(wealth):
    start = (
        f"progress level=1 endowment=1000\nagent sexpr wealth={wealth} pinned\n (act (guess heads)) (bid 0)"
    )
    learner = economy(start=start, world=Coin, tax=0, profit_share=0, **PLAIN)
    ledger, (account,) = learner.market.ledger, learner.market.accounts()
    for _ in range(40):
        before, charged = account.wealth, ledger.penalties
        learner.train(explore=False)
        lost = learner.market.books.state[hayek.STATUS] == hayek.FAILED
        assert account.wealth - before == (-min(1, before) if lost else 3)
        assert ledger.penalties - charged == (min(1, before) if lost else 0)
    assert ledger.penalties > 0 and audit(learner.market) == pytest.approx(0, abs=1e-9)
