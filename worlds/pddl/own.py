"""The domain that the world has until it is given one: a lamplighter walks a street and lights it."""

from itertools import pairwise
from random import Random

DOMAIN = """
(define (domain street)
  (:predicates (at ?lamp) (lit ?lamp) (beside ?one ?other))
  (:action walk :parameters (?from ?to)
    :precondition (and (at ?from) (beside ?from ?to)) :effect (and (not (at ?from)) (at ?to)))
  (:action light :parameters (?lamp) :precondition (at ?lamp) :effect (lit ?lamp)))
"""


def tasks() -> dict[str, str]:
    return {f"street-{number}": _task(number, 2 + number // 6) for number in range(48)}


def _task(number: int, length: int) -> str:
    rng, lamps = Random(number), [f"lamp{place}" for place in range(length)]
    street = " ".join(f"(beside {a} {b}) (beside {b} {a})" for a, b in pairwise(lamps))
    goals = " ".join(f"(lit {lamp})" for lamp in rng.sample(lamps, rng.randint(1, length - 1)))
    return (
        f"(define (problem street-{number}) (:domain street) (:objects {' '.join(lamps)})"
        f" (:init (at {rng.choice(lamps)}) {street}) (:goal (and {goals})))"
    )
