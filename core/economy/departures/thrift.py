"""`thrift`: training allows fewer actions than the world does.

A wasteful economy fails only on large instances, which are dear. With less room it fails on small ones too.
"""

from hayek.core.state import LIMIT, SIZE, State

FULL_SIZE = 16  # below it the cut is smaller, since a young economy needs every reward


def tightened(instance: State, thrift: float) -> State:
    if not thrift:
        return instance
    tight = instance[:]
    tight[LIMIT] -= int(instance[LIMIT] * thrift * min(1, instance[SIZE] / FULL_SIZE))
    return tight
