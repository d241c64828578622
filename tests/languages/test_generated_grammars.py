"""In any derived language, whatever text is accepted runs to an end. The grammars here are random."""

from random import Random
from types import SimpleNamespace

import pytest
from samples import bench

import hayek
from hayek.plugins.checks import language as checks

LEAVES = ["MOVE", "READING", "TEST", "CONSTANT", "SYMBOL", "REGISTER", "NAME"]


def none(run):
    return run.roll(3) + run.size


def one(run, a):
    return run.set(a(), run.get(0) - 1e300) if len(a) % 2 else a[a()]()


def two(a, b):
    total = 0.0
    while a():
        total += b()
    return total


def three(a, b, c):
    return a() * b() / c() if not a.is_a("MOVE") else max(b(), c())


def generated(seed):
    """Each alternative has a keyword and brackets of its own, so that no program reads in two ways."""
    rng, meanings, lines = Random(seed), {}, []
    kinds = ["start", *(f"kind{number}" for number in range(rng.randint(0, 4)))]

    def item():
        atom = rng.choice(
            [*kinds, *LEAVES, f"READING{{{rng.choice(kinds)}}}", f"MOVE{{{rng.choice(kinds)}}}"]
        )
        forms = [
            "{}",
            "{}",
            "{}+",
            "{}*",
            "{}?",
            "{}~2..3",
            '{0} ("," {0})*',
            '["with" {}]',
            '({} | "<" MOVE MOVE ">")',
        ]
        return rng.choice(forms).format(atom)

    for kind in kinds:
        alternatives = [f'"end-{kind}" "[" {rng.choice(LEAVES[:4])} "]"']
        for _ in range(rng.randint(1, 4)):
            name, items = f"rule{len(meanings)}", [item() for _ in range(rng.randint(0, 3))]
            meanings[name] = (none, one, two, three)[len(items)]
            alternatives.append(f'"{name}" "(" {' ";" '.join(items)} ")" -> {name}')
        lines.append(f"{kind}: " + "\n | ".join(rng.sample(alternatives, len(alternatives))))
    members = {
        "name": "generated",
        "grammar": "\n".join([*lines, 'REGISTER: "p" | "q"', "NAME: /n[0-9]+/"]),
        "meanings": SimpleNamespace(**meanings),
        "variables": {"NAME": "n{}"},
        "scope": rng.choice(kinds),
        "memory": rng.randint(0, 3),
        "steps": (50, 10),
    }
    return hayek.register(type("Generated", (hayek.DerivedLanguage,), members))


@pytest.mark.parametrize("seed", range(12))
def test_its_programs_read_back_and_end(seed):
    generated(seed)
    own = bench("generated", ["blocks", "rubik", "rushhour", "forage"][seed % 4])
    for check in (
        checks.stays_inside_the_state,
        checks.round_trip,
        checks.refuses_bad_text,
        checks.simplify_keeps_meaning,
    ):
        check(own)
    language, rng = own.language, Random(seed)
    for _ in range(20):
        child = language.create(language.random_creator(rng), rng, lambda: rng.choice(own.programs))
        assert child is None or language.parse(language.format(child)) == child


@pytest.mark.parametrize("seed", [100, 101])
def test_it_conforms_compiled_and_at_its_limits(seed):
    hayek.check_language(generated(seed), "blocks").require()
