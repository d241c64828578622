"""Planning domains, tasks and policies for tests."""

import runpy
from pathlib import Path

from samples import EXAMPLES, empty

import hayek

GARDEN = EXAMPLES / "planning" / "domain.pddl"
GENERATOR = runpy.run_path(str(EXAMPLES / "planning" / "generate.py"))

# Written, not learned.
GARDENER = """(store ?plant)
(pick ?plant ?place) if wanted (stored ?plant)
(water ?plant ?place) if (dry ?plant)
(fill ?place)
toward (walk ?from ?to) if (grows ?a ?to), (dry ?a), (can-full)
toward (walk ?from ?to) if (tap ?to), (dry *), not (can-full)
toward (walk ?from ?to) if (grows ?a ?to), wanted (stored ?a), not (carried ?a)
toward (walk ?from ?to) if (= ?to shed)"""

# It has what the garden lacks: subtypes, equality, wide facts and actions, and effects that undo each other.
ODD = """(define (domain odd)
  (:types box ball - thing thing room)
  (:constants home - room)
  (:predicates (in ?t - thing ?r - room) (tied ?a ?b - thing ?r - room ?c - box)
    (lit) (red ?x - (either box room)))
  (:action push :parameters (?t - thing ?from ?to - room)
    :precondition (in ?t ?from) :effect (and (in ?t ?to) (not (in ?t ?from))))
  (:action tie :parameters (?a - ball ?b - thing ?r ?s - room ?c ?d - box)
    :precondition (and (in ?a ?r) (not (= ?a ?b)) (= ?c ?d) (not (lit)))
    :effect (and (tied ?a ?b ?s ?c) (not (tied ?b ?a ?r ?d)) (red home)))
  (:action switch :effect (lit))
  (:action dim :effect (not (lit)))
  (:action wash :parameters (?x - (either box room)) :precondition (red ?x) :effect (not (red ?x))))
"""
ODD_TASK = """(define (problem small) (:domain odd)
  (:objects a b - box c - ball hall - room)
  (:init (in a home) (in b hall) (in c hall) (red a) (red hall) (tied a c hall b))
  (:goal (and (in a hall) (in b hall) (tied c a home b) (not (red a)) (not (in c home)) (lit))))
"""


def saved(name, text):
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def planner(domain, *programs, **changes):
    """A population of those programs. It has no training tasks, which solving does not need."""
    snapshot = empty("relational", world="pddl", domain=str(domain), **changes)
    parse = snapshot.setup.languages[0].parse
    return snapshot.with_agents(
        hayek.Agent(number, "relational", parse(text), 10.0) for number, text in enumerate(programs, 1)
    )
