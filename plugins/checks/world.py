"""One check for each property that the framework relies on in a world."""

import re
from array import array
from collections.abc import Iterator
from numbers import Integral
from random import Random
from typing import Any, NamedTuple

import numpy as np

from hayek.core.kernels.linking import link_world
from hayek.core.kernels.primitives import kernel
from hayek.core.plain.world import PlainWorld
from hayek.core.state import DICE, HEADER, IDENTITY, POINTS, RUNNING, SCENERY, SIZE, STATUS, State
from hayek.core.vocabulary import TEXT_LENGTH, TEXT_SYMBOL, Action, Choice, Number, Use
from hayek.core.world import World
from hayek.plugins.checks.checkup import Broken, Unsafe, require
from hayek.plugins.checks.guards import Guarded, watchdog
lazy from hayek.core.kernels.compiler import compile_kernel  # numba is slow to import

WALKS, WALK_LENGTH = 12, 60
UNUSUAL = (-1_000_000, -1, 999_999)


class Step(NamedTuple):
    before: State
    use: Use
    result: Any
    after: State


def deals_instances(world: World) -> None:
    """Build each instance with `new_state(cells, size=size, limit=...)`, and let `sizes` ascend."""
    sizes = list(world.sizes)
    if not sizes or sizes != sorted(set(sizes)) or not 1 <= sizes[0] <= sizes[-1] <= world.max_size:
        raise Unsafe(f"`sizes` is {world.sizes}; they must ascend from 1 to max_size, {world.max_size}")
    for size in 1, *sizes:
        with watchdog("`deal`"):
            state = world.deal(size, Random(0))
        if not (
            isinstance(state, array) and state.typecode == "i" and HEADER <= state[SCENERY] <= len(state)
        ):
            raise Unsafe(f"`deal` returned {state!r:.100}")
        require(
            state[STATUS] == RUNNING and state[SIZE] > 0, lambda: "a new instance must have a size, and run"
        )


def stays_inside_the_state(world: World) -> None:
    """Test each number before indexing with it, and bound each loop. A sense writes nothing. An action
    writes only STATUS, POINTS and its own cells, never the scenery."""
    for step in _walk(world):
        _text(world, step.after)


def types(world: World) -> None:
    """Give each word its own name, with no space or bracket. A sense returns a value of its type. An action
    returns 1, or changes nothing and returns 0."""
    names = [word.name.lower() for word in world.vocabulary.words]
    for name in names:
        if names.count(name) > 1 or not re.fullmatch(r"[a-z][\w-]*", name):
            raise Broken(f"the word {name!r} needs another name")
    require(world.vocabulary.actions, lambda: "the world has no actions")
    for before, use, result, after in _walk(world):
        word, where = use.word, f"`{use}` in {world.write(before)}"
        if isinstance(word, Action):
            if result not in (0, 1) or (not result and _luckless(before) != _luckless(after)):
                raise Broken(f"{where} returned {result!r}" + " but changed the state" * (result == 0))
            if result and word.final and after[STATUS] == RUNNING:
                raise Broken(f"{where} is final, but did not end the instance")
        elif not isinstance(result, Integral) or (
            isinstance(word.gives, Choice) and result not in word.gives.values
        ):
            raise Broken(f"{where} returned {result!r}, which is not of its type")
        text = world.vocabulary.text
        if text and not all(symbol in text.symbols.values for symbol in _text(world, after)):
            raise Broken(f"after {where}, the text has a symbol that is not in its alphabet")


def rewards(world: World) -> None:
    """Let no instance pay more than `top_reward(size)`, and keep the first measure from 0 to 1."""
    for *_, state in _walk(world):
        paid, first = round(state[POINTS] * world.worth(state), 9), next(iter(world.measure(state).values()))
        if not paid <= (top := world.top_reward(state[SIZE])):
            raise Broken(f"an instance of size {state[SIZE]} paid {paid}, but `top_reward` is {top}")
        if not 0 <= first <= 1:
            raise Broken(f"the first measure of {world.write(state)} is {first}")


def inverses(world: World) -> None:
    """Declare as a move's inverse only moves that lead back to the state before it."""
    for before, use, result, after in _walk(world):
        if result and after[STATUS] == RUNNING and use in world.vocabulary.undoing:
            back = after[:]
            for undo in world.vocabulary.undoing[use]:
                undo.word.kernel(back, *undo.arguments)
            if back[back[IDENTITY] : back[SCENERY]] != before[before[IDENTITY] : before[SCENERY]]:
                raise Broken(f"in {world.write(before)}, the inverse of `{use}` does not undo it")


def determinism(world: World) -> None:
    """`deal` draws only from its `rng`, and senses and actions depend only on the state."""
    require(list(_walk(world)) == list(_walk(world)), lambda: "the same seed and moves gave different states")


def round_trip(world: World) -> None:
    """Make `read` give back the instance that `write` wrote; in plain Python, `parse` what `show` wrote."""

    def essence(state: State) -> object:
        return world.plain(state) if isinstance(world, PlainWorld) else _luckless(state)

    if type(world).read is not World.read:
        for state in _instances(world):
            if essence(world.read(line := world.write(state))) != essence(state):
                raise Broken(f"{line} reads back as another state")


class _Probe(NamedTuple):
    state: Any
    arguments: Any


def compiled_equals_uncompiled(world: World) -> None:
    """Mark each function with @kernel, and keep to numbers, tuples and loops. Options go in cells."""
    call = link_world(world.vocabulary)

    @kernel
    def body(probe: _Probe, number: int) -> int:
        return call(number, probe.state, probe.arguments[0], probe.arguments[1], probe.arguments[2])

    compiled = compile_kernel(body, _Probe(np.zeros(1, np.int32), np.zeros(3, np.int64)))
    texts = [(TEXT_LENGTH, 0, 0, 0), (TEXT_SYMBOL, 0, 0, 0)]
    for before, use, *_ in _walk(world):
        text = world.vocabulary.text
        for number, *arguments in use.encoded, *(texts if text and text.length(before, 0) else ()):
            plain = _Probe(before[:], arguments)
            probe = _Probe(np.array(before, np.int32), np.array(arguments, np.int64))
            if body(plain, number) != compiled(probe, number) or list(plain.state) != list(probe.state):
                raise Broken(f"`{use}` in {world.write(before)} differs when compiled")


def _luckless(state: State) -> State:
    state = state[:]
    state[DICE] = 0
    return state


def _instances(world: World) -> Iterator[State]:
    rng = Random(0)
    return (world.deal(min(1 + walk // 2, world.max_size), rng) for walk in range(WALKS))


def _walk(world: World) -> Iterator[Step]:
    """Uses random words, now and then with numbers that are far out of range."""
    rng, vocabulary = Random(0), world.vocabulary
    for state in _instances(world):
        for _ in range(WALK_LENGTH):
            number = rng.randrange(len(vocabulary.words))
            word, before = vocabulary.words[number], state[:]
            arguments = [
                rng.choice(
                    [*UNUSUAL, kind.high + 1]
                    if isinstance(kind, Number) and rng.random() < 0.2
                    else kind.values
                )
                for kind in word.takes
            ]
            changeable = {STATUS, POINTS, DICE, *range(HEADER, state[SCENERY])}
            writable = changeable if isinstance(word, Action) else ()
            with watchdog(f"`{word.name}`"):
                result = word.kernel(Guarded("state", state, writable), *arguments)
            yield Step(before, vocabulary.use(number, *arguments), result, state[:])
            if world.tick and state[STATUS] == RUNNING:
                with watchdog("`tick`"):
                    world.tick(Guarded("state", state, changeable))
            if state[STATUS] != RUNNING:
                state[:] = before


def _text(world: World, state: State) -> list[int]:
    text, cells = world.vocabulary.text, Guarded("state", state)
    if text is None:
        return []
    return [
        text.symbol(cells, group, at)
        for group in range(text.groups)
        for at in range(text.length(cells, group))
    ]


CHECKS = (
    deals_instances,
    stays_inside_the_state,
    types,
    rewards,
    inverses,
    determinism,
    round_trip,
    compiled_equals_uncompiled,
)
