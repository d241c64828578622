"""What a macro does to a cube, by the names of the places."""

from hayek.core.state import State
from hayek.worlds.rubik import cube
from hayek.worlds.rubik.geometry import CUBIE_NAMES

FEW = 6  # cubies, whose cycles are written out


def write_change(before: State, after: State) -> str:
    places = range(cube.COUNT)
    changed = [at for at in places if before[cube.PLACES + at] != after[cube.PLACES + at]]
    if not changed:
        return "moves no cubie"
    now = {cube.cubie_at(after, at): at for at in places}
    goes = {at: now[cube.cubie_at(before, at)] for at in changed}
    if len(changed) <= FEW:
        return "; ".join(_cycles(goes))
    done, reached = cube.in_order(before), cube.in_order(after)
    if reached <= done:
        spoilt = f", and spoils {CUBIE_NAMES[reached]}" if reached < done else ""
        return f"moves {len(changed)} cubies{spoilt}"
    source = next(at for at in changed if goes[at] == done)
    target = CUBIE_NAMES[done]
    deed = f"{_turning(done)} {target}" if source == done else f"takes {CUBIE_NAMES[source]} to {target}"
    return f"{deed}, and moves {len(changed) - 1} others"


def _cycles(goes: dict[int, int]) -> list[str]:
    cycles, left = [], dict(goes)
    while left:
        ring = [min(left)]
        while (place := left.pop(ring[-1])) != ring[0]:
            ring.append(place)
        verb = _turning(ring[0]) if len(ring) == 1 else "swaps" if len(ring) == 2 else "cycles"
        cycles.append(f"{verb} {(' and ' if len(ring) == 2 else ' > ').join(CUBIE_NAMES[at] for at in ring)}")
    return cycles


def _turning(place: int) -> str:
    return "twists" if len(CUBIE_NAMES[place]) == 3 else "flips"
