"""Writes tasks for the garden domain: 60 small ones in FOLDER/small, and 3 large ones in FOLDER/large."""

import sys
from pathlib import Path
from random import Random

SMALL = [1 + number // 5 for number in range(60)]
LARGE = [100, 300, 1000]


def task(name: str, size: int, rng: Random) -> str:
    """`size` plants, in places that are joined by a tree of paths and a few more."""
    places = ["shed", *(f"bed{number}" for number in range(1, 2 + size // 2 + rng.randrange(3)))]
    plants = [f"plant{number}" for number in range(1, size + 1)]
    paths = {(place, rng.choice(places[:at])) for at, place in enumerate(places) if at}
    paths |= {(one, other) for one, other in (rng.sample(places, 2) for _ in places[::3])}
    facts = [f"(at {rng.choice(places)})", "(= (total-cost) 0)"]
    facts += [f"(path {one} {other}) (path {other} {one})" for one, other in sorted(paths)]
    facts += [f"(tap {place})" for place in rng.sample(places, 1 + len(places) // 5)]
    goals = []
    for plant in plants:
        dry = rng.random() < 0.7
        facts.append(f"(grows {plant} {rng.choice(places[1:])})" + f" (dry {plant})" * dry)
        goals.append(f"(not (dry {plant}))" if dry and rng.random() < 0.5 else f"(stored {plant})")
    return f"""(define (problem {name}) (:domain garden)
  (:objects {" ".join(places[1:])} - place
    {" ".join(plants)} - plant)
  (:init {"\n    ".join(facts)})
  (:goal (and {"\n    ".join(goals)}))
  (:metric minimize (total-cost)))
"""


def generate(folder: Path) -> None:
    names = {f"small/p{number:02}": size for number, size in enumerate(SMALL, 1)}
    for name, size in (names | {f"large/p{size}": size for size in LARGE}).items():
        path = folder / f"{name}.pddl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(task(f"garden-{path.stem}", size, Random(name)), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(f"usage: {sys.argv[0]} FOLDER\n{__doc__}")
    generate(Path(sys.argv[1]))
