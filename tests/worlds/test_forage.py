from collections import Counter
from random import Random

import pytest
from samples import BUILT_IN, bench, evolved

import hayek
from hayek.core.market.visits import digest
from hayek.lab.populations.reading import read_population
from hayek.worlds.forage import field


def world(**changes):
    return bench("sexpr", "forage", **changes).world


def sitter(header=""):
    return read_population(f"{header or 'world forage'}\nagent sexpr\n (act (go 'halt)) (bid 0)")


def rate(population, place):
    (solution,) = hayek.solve(population, [f"{place} rounds=4000 luck=7"])
    return solution.end.state[hayek.POINTS] / 4000


@pytest.mark.parametrize(("place", "chance"), [("2 2", 0.8), ("1 3", 0.4), ("4 0", 0.2), ("5 5", 0)])
def test_food_falls_as_in_the_paper(place, chance):
    assert rate(sitter(), place) == pytest.approx(chance, abs=0.025)


def test_patches_of_any_shape_wrap_round_and_overlap_independently():
    population = sitter('world forage width=4 height=3 patches="0.5 1 / 0.25 @ 3 2; 0.5 @ 3 2"')
    assert [rate(population, place) for place in ("3 2", "0 2", "3 0", "0 0")] == pytest.approx(
        [0.75, 1, 0.25, 0], abs=0.025
    )


def test_the_grid_is_cyclic_and_a_round_takes_one_action():
    population = read_population("world forage\nagent sexpr\n (act (go 'west) (go 'south)) (bid 0)")
    (solution,) = hayek.solve(population, ["1, 9 rounds=3"])
    assert (solution.actions, repr(solution.end)[:4]) == (["west"] * 3, "18 9")


def test_patches_drift_together_at_the_rate_alpha_and_each_its_own_way():
    own, steps = world(alpha=0.25, patches="paper; paper"), Counter()
    state = own.deal(8000, Random(0))
    for _ in range(8000):
        before = own.scene(state)
        own.tick(state)
        steps[tuple((new - old + 1) % 20 - 1 for old, new in zip(before, own.scene(state), strict=True))] += 1
    assert steps.pop((0, 0, 0, 0)) == pytest.approx(6000, abs=150)
    assert list(steps.values()) == pytest.approx([125] * 16, abs=45)


@pytest.mark.parametrize("language", BUILT_IN)
def test_no_simulation_reveals_where_food_will_fall(language):
    own = bench(language, "forage", alpha=0.5, **({"random_node": True} if language == "sexpr" else {}))
    rich, poor = own.world.read("2 1 luck=1"), own.world.staged(own.world.read("2 1 luck=2"), (9, 9))
    population = hayek.Population(
        tuple(
            hayek.Agent(n + 1, language, p, 99, 1.0 if own.language.fixed_bids else None)
            for n, p in enumerate(evolved(own, 400))
        )
    )
    policy = read_population(f"world forage alpha=0.5\nlanguage {language}").holding(population).policy
    first, second = (next(policy.sales(state, offers=True)) for state in (rich, poor))
    assert sum(offer >= 0 for offer in first.offers.values()) > 20
    assert (first.offers, first.moves) == (second.offers, second.moves)
    assert digest(policy.market.books, rich) == digest(policy.market.books, poor)


def test_a_simulated_move_onto_certain_food_eats_nothing():
    own = bench("sexpr", "forage", patches="1 @ 1 0")
    bid, state = own.run(own.language.parse("(act (go 'east)) (bid (if (ate) 1 0))"), own.world.read("0 0"))
    assert (bid, state[hayek.POINTS], state[field.ROUND]) == (0, 0, 0)


def test_the_patches_stay_where_they_drifted_and_the_file_keeps_them():
    run = hayek.train("forage", settings={"alpha": 0.01}, instances=50)
    assert hayek.load(run.path / "population.hayek").population.scene not in ((), (0, 0))
    assert rate(sitter("world forage\nprogress scene=8/5"), "10 7") > 0.75


@pytest.mark.parametrize(
    ("patches", "cause"),
    [
        ("", "from 1 to"),
        ("0 0", "some food"),
        ("0,2 0,4", "chances from 0 to 1"),
        ("1 " * 21, "fit the 20 by 20"),
        ("1 @ 20 0", "x from 0 to 19"),
    ],
)
def test_a_faulty_patch_is_refused(patches, cause):
    with pytest.raises(hayek.HayekError, match=cause):
        world(patches=patches)
