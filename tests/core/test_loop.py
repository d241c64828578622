"""Many instances a call learn exactly what one at a time does."""

import gc
import math
import weakref
from collections import Counter
from itertools import count
from random import Random

import pytest
from reflex import ReflexLanguage
from samples import EXAMPLES, economy, empty, trained
from scipy.stats import chi2_contingency

import hayek
from hayek.core.deadline import OutOfTime, deadline
from hayek.core.economy.audit import audit
from hayek.core.economy.create import breed
from hayek.core.market.books import NOBODY
from hayek.core.state import DICE

RICH = (EXAMPLES / "sexpr.hayek").read_text()
STEADY = {"breeding": "steady", "stakes": "credit", "fertility": 0.1, "merge_after": 1}


def in_batches(learner, instances):
    calls, done = 0, 0
    while done < instances:
        calls, done = calls + 1, done + learner.train_many(True, instances - done, math.inf, math.inf)
    assert done == instances
    return calls


@pytest.mark.parametrize("rules", [{}, STEADY, {"max_size": 2000}], ids=["rich", "steady", "dealt in Python"])
def test_batches_equal_single_instances_and_resume_exactly(rules, monkeypatch):
    monkeypatch.setattr("hayek.core.economy.learner.CALL_SECONDS", math.inf)
    single, first = trained(300, start=RICH, **rules), economy(start=RICH, **rules)
    assert in_batches(first, 150) < 50
    second = type(first)(empty(**rules).setup, "another seed", first.population(), first.memory())
    in_batches(first, 150)
    assert (first.population(), first.memory()) == (single.population(), single.memory())
    in_batches(second, 150)
    assert second.population() == single.population()


@pytest.mark.parametrize("limit", ["work", "actions"])
def test_a_batch_stops_at_the_instance_that_reaches_a_limit(limit):
    single, many = trained(200), economy()
    reached, limits = getattr(single, limit), {"work": math.inf, "actions": math.inf}
    while getattr(many, limit) < reached:
        many.train_many(True, math.inf, **limits | {limit: reached})
    assert getattr(many, limit) == reached


def test_instances_before_one_that_is_cut_short_are_counted():
    learner, done, looks = economy(start=RICH), 0, count(1)
    with deadline(lambda: bool(next(looks))):
        for _ in range(100):
            try:
                done += learner.train_many(True, math.inf, math.inf, math.inf)
            except OutOfTime:
                continue
    assert next(looks) > 1
    assert learner.memory()["tally"]["instances"] == done
    assert audit(learner.market) == pytest.approx(0, abs=1e-6)


def test_an_error_in_a_plugin_comes_out_of_the_compiled_loop():
    @hayek.register
    class Barren(ReflexLanguage):
        name = "barren"

        def random(self, rng):
            raise ValueError("no children")

    with pytest.raises(ValueError, match="no children"):
        trained(1, "barren")


@pytest.mark.parametrize(
    ("language", "start", "options"),
    [
        ("sexpr", RICH, {"loop": 0.3}),
        ("sexpr", f"agent sexpr pinned\n (act {'(grab 1) ' * 900}) (bid 1)", {}),
        ("post", (EXAMPLES / "post.hayek").read_text(), {"random_share": 0}),
    ],
    ids=["an edit in Python", "a long program", "post"],
)
def test_a_kernels_children_are_sound_encoded_and_counted(language, start, options):
    learner = economy(language, start=start, stakes="minted", **options)
    learner.train(explore=False)
    market, own, rng = learner.market, learner.market.languages[0], Random(0)
    own.mutate = None  # so that Python can have no hand in them
    models = list(market.slots().values())
    for _ in range(200):
        models.append(breed(market.books, 0, NOBODY, rng.choice(models)))
    for slot in models[-200:]:
        program, account = market.program(slot), market.books.accounts[slot]
        code = market.books.code[account.start : account.start + account.words - account.program_words]
        assert code.tobytes() == own.encode(program)
    assert all(own.parse(own.format(program)) == program for program in map(market.program, models[-10:]))
    assert len(set(map(market.program, models[-200:]))) > 150
    edits = [market.books.accounts[slot].edits for slot in models[-200:]]
    report = learner.report()
    for bit, name in enumerate(own.edits):
        assert report.get(f"{language}_{name}_children", 0) == sum(made >> bit & 1 for made in edits)


def test_a_finished_economy_is_freed():
    market = weakref.ref(trained(5).market)
    gc.collect()
    assert market() is None


@pytest.mark.parametrize(("size", "colours"), [(1, 3), (2, 3), (3, 2)])
def test_blocks_redeals_as_it_deals(size, colours):
    world, rng, dealt, redealt = empty(colours=colours).setup.world, Random(0), Counter(), Counter()
    for _ in range(12_000):
        state = world.deal(size, rng)
        dealt[state.tobytes()] += 1
        state[DICE] = rng.getrandbits(31)
        world.redeal(state)
        state[DICE] = 0
        redealt[state.tobytes()] += 1
    assert dealt.keys() == redealt.keys()
    assert chi2_contingency([[dealt[key], redealt[key]] for key in dealt]).pvalue > 0.01


def test_a_quota_may_end_inside_an_instance():
    learner = economy()
    assert [learner.train_many(True, 0.5, math.inf, math.inf) for _ in range(2)] == [1, 1]
