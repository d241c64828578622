"""Each check fails on a plugin that is broken in just that way, and says how to mend it."""

import random

import attrs
import pytest
from plans import Plans
from reflex import ReflexLanguage as Reflex
from samples import bench, scaffolded
from shell import cli

import hayek
from hayek.plugins.checks import language, world
from hayek.plugins.checks.stretching import extremes

Corridor = scaffolded("world", "passage", kernels=True)
TABLE = {"bid": 1.0}


def broken(base, **members):
    return type("Broken", (base,), members)


def with_kernel(function):
    return broken(Plans, kernel=staticmethod(hayek.kernel(function)))


def with_words(actions=(), senses=()):
    old = Corridor.vocabulary
    return broken(Corridor, vocabulary=hayek.Vocabulary([*old.actions, *actions], [*old.senses, *senses]))


def endless(self, program, world):
    while True:
        pass


def scribbling(call, code, start, state):
    state[hayek.POINTS] = 99
    return 0.0, 1


def overflowing(call, code, start, state):
    call(2, state, 0, 0, 0)
    return ((state[hayek.SIZE] << 40) * (1 << 40) > 0) * 1.0, 1


def uncompilable(call, code, start, state):
    return TABLE["bid"], 1


class Trusting(Reflex):
    def transformer(self):
        reader = super().transformer()
        reader.move = lambda tokens: self.vocabulary.use(
            self.vocabulary.numbers[tokens[0]], *map(int, tokens[1:])
        )
        return reader


def short_of_room(call, code, start, state):
    stack = hayek.integers(100)
    for move in range(code[start]):
        stack[move] = move
    return 0.0, 1


BROKEN_LANGUAGES = {
    "bounded steps": broken(Reflex, run=endless),
    "stays inside the state": with_kernel(scribbling),
    "types": broken(Reflex, run=lambda self, program, world: None),
    "round trip": broken(
        Reflex, format=lambda self, program: Reflex.format(self, program._replace(tests=()))
    ),
    "bounded size": broken(Reflex, mutate=lambda self, p, rng, donor: p._replace(moves=p.moves * 2)),
    "determinism": broken(Reflex, random=lambda self, rng: Reflex.random(self, random)),
    "refuses bad text": Trusting,
    "programs at their limits": with_kernel(short_of_room),
    "simplify keeps meaning": broken(Reflex, simplify=lambda self, program: program._replace(tests=())),
    "compiled equals uncompiled": with_kernel(overflowing),
}


def poke(state, cell):
    state[cell] = 1
    return 1


BROKEN_WORLDS = {
    "deals instances": broken(Corridor, deal=lambda self, size, rng: [0] * 20),
    "stays inside the state": with_words(actions=[hayek.Action("poke", poke, [hayek.Number(12, 12)])]),
    "types": with_words(senses=[hayek.Sense("sure", lambda state: 7, [], hayek.BOOL)]),
    "rewards": broken(Corridor, top_reward=lambda self, size: 0.5),
    "inverses": broken(
        Corridor,
        vocabulary=attrs.evolve(
            Corridor.vocabulary, inverses={m: [m] for m in map(str, Corridor.vocabulary.moves)}
        ),
    ),
    "determinism": broken(Corridor, deal=lambda self, size, rng: Corridor.deal(self, size, random)),
    "round trip": broken(Corridor, write=lambda self, state: "1"),
    "compiled equals uncompiled": with_words(senses=[hayek.Sense("unmarked", lambda state: 1)]),
}


def test_every_check_has_a_broken_plugin():
    for checks, plugins in (language.CHECKS, BROKEN_LANGUAGES), (world.CHECKS, BROKEN_WORLDS):
        assert [check.__name__.replace("_", " ") for check in checks] == list(plugins)


@pytest.mark.parametrize("check", BROKEN_LANGUAGES)
def test_a_broken_language_fails(check):
    checkup = hayek.check_language(BROKEN_LANGUAGES[check])
    assert checkup.failed[0] == check
    with pytest.raises(AssertionError, match=r"To mend it: \S"):
        checkup.require()


@pytest.mark.parametrize("check", BROKEN_WORLDS)
def test_a_broken_world_fails(check):
    checkup = hayek.check_world(BROKEN_WORLDS[check])
    assert checkup.failed[0] == check
    assert "To mend it: " in str(checkup)


def test_a_language_is_tried_in_every_built_in_world():
    def run(self, program, world):
        return None if "turn" in self.vocabulary.named else Reflex.run(self, program, world)

    assert not hayek.check_language(broken(Reflex, run=run), "blocks").failed
    assert "in the rubik world\nok" in str(checkup := hayek.check_language(broken(Reflex, run=run)))
    assert checkup.failed[0] == "types"


def test_the_limits_that_are_tried_are_the_stated_ones():
    own = bench("guards")
    trees = [own.language.tree(program) for _, program in extremes(own.language, own.programs)]
    assert max(tree.depth for tree in trees) >= 63
    assert max(len(tree.children[0].children) for tree in trees) >= 600


def test_a_stray_write_names_the_authors_line():
    assert "state[hayek.POINTS] = 99" in str(hayek.check_language(with_kernel(scribbling)))


def test_a_kernel_that_numba_cannot_compile_gets_a_short_message_with_the_authors_line():
    with pytest.raises(hayek.HayekError) as caught:
        hayek.train(language=with_kernel(uncompilable), instances=10)
    message = str(caught.value)
    assert f"test_checks.py:{uncompilable.__code__.co_firstlineno + 1}: numba cannot compile" in message
    assert len(message) < 700


def test_a_sound_language_that_cannot_learn_is_told_why():
    checkup = hayek.check_language(broken(Reflex, run=lambda self, program, world: hayek.ABSTAIN), "blocks")
    assert not checkup.failed
    assert [vital.share for vital in checkup.vitals] == [0, 0, 0, 0]
    assert str(checkup).count("Low: ") == 4


def test_the_command_fails_when_a_check_does():
    hayek.register(broken(BROKEN_WORLDS["round trip"], name="bent"))
    assert "FAILED  round trip" in cli("check", "--world", "bent", fails=True).stdout
    assert "FAILED" not in cli("check", "--language", "reflex", "--world", "corridor").stdout
