"""A program without the parts that make no difference, such as steps that are never possible."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from attrs import evolve

from hayek.core.language import Language
from hayek.core.market.what_if import Audition
from hayek.core.population import Agent
from hayek.core.state import State
from hayek.lab.allowance import Allowance
from hayek.lab.study.editing import rewritten

FIRST_WITNESSES = 4
BATCH = 8  # cuts, between checks in all the states
UNFINISHED = "# There was no time to find all that is needless here; a higher --effort gives more."


def trimmed(
    audition: Audition, language: Language[Any], agent: Agent, states: Sequence[State], time: Allowance
) -> Agent:
    """It moves and bids as before in these states.

    Each cut is tried in a few of them, the witnesses. A state that refutes a batch of cuts becomes one.
    """
    cases = [(state, audition.plan(agent, agent.program, state)[:2]) for state in states]
    witnesses = FIRST_WITNESSES

    def holds(program: Any, count: int) -> bool:
        for place, (state, conduct) in enumerate(cases[:count]):
            if audition.plan(agent, program, state)[:2] != conduct:
                cases.insert(0, cases.pop(place))  # it is likely to refute the next one too
                return False
        return True

    simple, refused, done = language.simplify(agent.program), 0, False
    sound = simple if holds(simple, len(cases)) else agent.program
    while not done and time.fits():
        program, tried, cuts = sound, refused, 0
        parts = islice(language.parts(program), tried, None)
        while cuts < BATCH and time.fits() and not (done := (part := next(parts, None)) is None):
            if part != program and holds(part, witnesses):
                program, cuts, parts = part, cuts + 1, islice(language.parts(part), tried, None)
            else:
                tried += 1
        if holds(program, len(cases)):
            sound, refused = program, tried
        else:
            witnesses, done = witnesses + 1, False
    agent = rewritten(agent, language.simplify(sound))
    return agent if done else evolve(agent, notes=evolve(agent.notes, above=(*agent.notes.above, UNFINISHED)))
