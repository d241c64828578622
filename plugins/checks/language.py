"""One check for each property that the framework relies on in a language."""

import re
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any

import attrs

from hayek.core.economy.learner import Economy
from hayek.core.economy.rules import Rules, Terms
from hayek.core.errors import TextError
from hayek.core.learner import Setup
from hayek.plugins.checks.bench import Bench
from hayek.plugins.checks.checkup import Broken, Unsafe, require
from hayek.plugins.checks.guards import Endless, watchdog
from hayek.plugins.checks.stretching import extremes

GROWTH_STEPS = 1500
GARBLED_TEXTS = 400
STRAY_WORDS = ("", "-1", "99", "99999999999", "1e999", "nan", "(", ")", "x", "*", "\u0663")


def bounded_steps(bench: Bench) -> None:
    """Count steps, and return ABSTAIN past a limit that depends only on the instance's size."""
    bench.language.prepare()  # compiling is not a step
    with watchdog("growing and mutating programs"):
        bench.breed(Random(1), families=5)
    for program, state in bench.cases:
        try:
            with watchdog(f"the program\n{bench.show(program)}\n"):
                bench.run(program, state)
        except Endless:
            raise
        except Exception:
            continue  # for a later check to name


def stays_inside_the_state(bench: Bench) -> None:
    """Change the state only through `call`, read only your own code, and keep to each argument's type."""
    for program, state in bench.cases:
        try:
            bench.run(program, state)
        except Unsafe:
            raise
        except IndexError as error:
            raise Unsafe(f"an index is out of range: {error}").with_traceback(error.__traceback__) from None
        except Exception:
            continue


def types(bench: Bench) -> None:
    """Make programs hashable values, such as tuples. `run` returns a number; a kernel, (bid, steps)."""
    for program, state in bench.cases:
        hash(program)
        bench.run(program, state)


def round_trip(bench: Bench) -> None:
    """Make `format` and the grammar agree, and give programs an `==` that compares their contents."""
    for program in bench.programs:
        text = bench.language.format(program)
        if not text.strip() or re.search(r"#|^\s*agent(\s|$)", text, re.IGNORECASE | re.MULTILINE):
            raise Broken(f"a program's text may not be empty, hold a # or begin a line with `agent`:\n{text}")
        indented = "".join(f"  {line}\n" for line in text.split("\n"))
        if (again := bench.language.parse(indented)) != program:
            raise Broken(f"this text:\n{text}\nreads back as {again!r}\nand not as {program!r}"[:1000])


def bounded_size(bench: Bench) -> None:
    """Give `mutate` a size limit, best as an option, and return the parent when a child would pass it."""
    language, rng = bench.language, Random(0)
    largest, size, sizes = bench.programs[0], 0, []
    for _ in range(2):
        for _ in range(GROWTH_STEPS):
            child = language.mutate(largest, rng, lambda: rng.choice(bench.programs))
            if (words := len(language.format(child).split())) >= size:
                largest, size = child, words
            if size > 50_000:
                raise Broken(f"mutation grew a program to {size} words")
        sizes.append(size)
    require(
        size < 1.5 * sizes[0] + 30, lambda: f"mutation grew a program to {sizes[0]} words, and on to {size}"
    )


def determinism(bench: Bench) -> None:
    """Draw only from the `rng` passed in, or from `roll` while running. Never change a program in place."""
    texts = [list(map(bench.language.format, bench.breed(Random(2)))) for _ in range(2)]
    require(texts[0] == texts[1], lambda: "the same seed grew different programs")
    for program, state in bench.cases:
        text = bench.show(program)
        if bench.run(program, state) != bench.run(program, state):
            raise Broken(f"this program did two different things in one state:\n{text}")
        bench.language.mutate(program, Random(3), lambda: bench.programs[0])
        require(
            bench.show(program) == text, lambda: "`mutate` or `run` changed the program that it was given"
        )


def refuses_bad_text(bench: Bench) -> None:
    """In the transformer, check each name and number, and `raise mistake(token, cause)` for a bad one."""
    rng = Random(0)
    texts = [re.findall(r"[\w.'?-]+|.|\n", bench.language.format(program)) for program in bench.programs]
    for _ in range(GARBLED_TEXTS):
        words = list(rng.choice(texts))
        place = rng.choice([place for place, word in enumerate(words) if word.strip()] or [0])
        words[place : place + 1] = [
            rng.choice(STRAY_WORDS if rng.random() < 0.5 else rng.choice(texts) or [""])
        ]
        text = "".join(words)
        try:
            with watchdog("it"), suppress(TextError):
                bench.run(bench.language.parse(text), rng.choice(bench.states))
        except Exception as error:
            raise Broken(f"{type(error).__name__}: {error}, on the text\n{text}").with_traceback(
                error.__traceback__
            ) from None


def programs_at_their_limits(bench: Bench) -> None:
    """State a limit on length and on depth, and refuse what is past it when reading."""
    for text, program in extremes(bench.language, bench.programs):
        try:
            if bench.language.parse(bench.language.format(program)) != program:
                raise Broken("it does not read back")
            with suppress(Endless), watchdog("it"):  # a long program may take long
                for state in bench.states[1::11]:
                    bench.run(program, state)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}, on a long text:\n{text[:200]}..."
            raise Unsafe(cause).with_traceback(error.__traceback__) from None


def simplify_keeps_meaning(bench: Bench) -> None:
    """`simplify` must keep every action and bid. It and `parts` must give programs that print and parse."""
    language = bench.language
    for program, state in bench.cases:
        plain = language.simplify(program)
        before, after = bench.run(program, state), bench.run(plain, state)
        if before != after and not before.bid is after.bid is None:
            raise Broken(f"this program:\n{bench.show(program)}\nbehaves unlike\n{bench.show(plain)}")
    for program in bench.programs:
        for other in language.simplify(program), *islice(language.parts(program), 3):
            if language.parse(language.format(other)) != other:
                raise Broken(f"this program does not read back:\n{bench.show(other)}")


def compiled_equals_uncompiled(bench: Bench) -> None:
    """Keep to numbers, tuples, loops and @kernel functions. Compiled, integers wrap at 64 bits."""
    if not bench.language.kernel:
        return
    setup = Setup(bench.world, [bench.language], Rules(), {bench.language.name: Terms()})
    offers = [_offers(attrs.evolve(setup, compiled=compiled), bench) for compiled in (False, True)]
    for (program, plain), (_, compiled) in zip(*offers, strict=True):
        if plain != compiled:
            text = bench.show(program)
            raise Broken(f"(bid, steps) is {plain} uncompiled, but {compiled} compiled, for\n{text}")


def _offers(setup: Setup, bench: Bench) -> list[tuple[Any, tuple[float, int]]]:
    population = Economy.untrained(setup, len(bench.programs), "check")
    agents = [attrs.evolve(a, program=p) for a, p in zip(population.agents, bench.programs, strict=True)]
    market = Economy.freeze(setup, attrs.evolve(population, agents=tuple(agents))).market
    market.floor.thorough = True
    offers = []
    for state in bench.states:
        market.open(state)
        market.trade(1)
        offers += [(bench.programs[a.id - 1], (a.offer, a.steps)) for a in market.accounts()]
    return offers


CHECKS = (
    bounded_steps,
    stays_inside_the_state,
    types,
    round_trip,
    bounded_size,
    determinism,
    refuses_bad_text,
    programs_at_their_limits,
    simplify_keeps_meaning,
    compiled_equals_uncompiled,
)
