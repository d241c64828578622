"""Instances as users write them: (babc)(cbb)(a)(), stacks 0 to 3, bottom first."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count, islice, product
from string import ascii_lowercase

from hayek.core.errors import HayekError, quoted
from hayek.worlds.blocks.table import STACKS


def colour_names(colours: int) -> tuple[str, ...]:
    """a to z, then aa, ab and so on."""
    names = ("".join(name) for length in count(1) for name in product(ascii_lowercase, repeat=length))
    return tuple(islice(names, colours))


def read_stacks(line: str, names: Sequence[str], max_size: int) -> list[list[int]]:
    line = line.partition("#")[0]
    if not re.fullmatch(r"\s*(\([^()]*\)\s*)+", line):
        raise HayekError(f"expected {STACKS} stacks in brackets, such as (babc)(cbb)(a)()")
    groups = re.findall(r"\(([^()]*)\)", line.lower())
    if len(groups) != STACKS:
        raise HayekError(f"expected {STACKS} stacks, found {len(groups)}")
    block = r"\S" if len(names) <= len(ascii_lowercase) else r"\S+"
    goal, *others = stacks = [re.findall(block, group) for group in groups]
    if not 1 <= len(goal) <= max_size:
        raise HayekError(f"stack 0, the goal, must have from 1 to {max_size} blocks, not {len(goal)}")

    numbers = {name: number for number, name in enumerate(names, 1)}
    wanted, present = Counter(goal), Counter(name for stack in others for name in stack)
    for name in wanted + present:
        if name not in numbers:
            known = f"this world has {len(names)} colours, {names[0]} to {names[-1]}"
            raise HayekError(f"unknown colour {quoted(name)}; {known}")
    for name in wanted + present:
        if wanted[name] != present[name]:
            raise HayekError(
                f"impossible: the goal has {wanted[name]} of colour {name}, "
                f"but stacks 1 to 3 have {present[name]}"
            )
    return [[numbers[name] for name in stack] for stack in stacks]
