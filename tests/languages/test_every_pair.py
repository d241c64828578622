"""Every language, in every world that is installed, with no code for the pair."""

from random import Random

import pytest
from samples import BUILT_IN, LANGUAGES, WORLDS, bench

import hayek

# Each pair costs a compile, and these worlds show a language nothing that the others do not.
SMALL = {"ant": "production", "gymnasium": "post", "hanoi": "sexpr"}
PAIRS = [
    (language, world) for language in LANGUAGES for world in WORLDS if SMALL.get(world, language) == language
]
PAIRS = [*(pair for pair in PAIRS if pair[1] != "pddl"), ("relational", "pddl")]


@pytest.mark.parametrize(("language", "world"), PAIRS)
def test_the_pair_conforms_trains_and_reads_back(language, world):
    hayek.check_language(language, world).require()
    run = hayek.train(world, language, instances=1500 if world in ("blocks", "corridor") else 500)
    for _ in range(5):  # the first reward is luck
        if not run.metrics[-1]["rewards"]:
            hayek.resume(run, instances=2000)
    assert run.metrics[-1]["rewards"] > 0
    assert hayek.show(run) == (run.path / "best.hayek").read_text()


@pytest.mark.parametrize("world", WORLDS)
def test_the_world_conforms(world):
    hayek.check_world(world).require()


def test_a_language_names_the_view_that_a_world_lacks():
    class Blind(hayek.World):
        name, deal = "blind", None
        vocabulary = hayek.Vocabulary([hayek.Action("go", lambda state: 1)])

    for language, view in ("post", "text"), ("production", "senses"):
        with pytest.raises(hayek.HayekError, match=f"the {language} language needs a world with {view}"):
            hayek.train(Blind, language, instances=1)


@pytest.mark.parametrize("language", BUILT_IN)
def test_ten_thousand_chained_mutations_stay_within_the_limit(language):
    own, rng = bench(language).language, Random(0)
    program = own.random(rng)
    for _ in range(10_000):
        program = own.mutate(program, rng, lambda parent=program: parent)
        parts = own.tree(program).children
        if language == "sexpr":
            assert max(tree.size for tree in parts) <= own.options.max_nodes
        else:
            assert 1 <= len(parts[0].children) <= own.options.max_rules
    assert own.parse(own.format(program)) == program
