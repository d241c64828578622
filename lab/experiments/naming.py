"""The shortest names that tell settings apart. `--set` and a preset take them too."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from hayek.lab.experiments.conditions import full_name
from hayek.lab.settings import Section, Settings

Place = tuple[Section, str]


def short_names(every: Iterable[Settings]) -> dict[Place, str]:
    """A bare name, unless it means two things in one of these, or is a world's in one and not in another."""
    places: dict[Place, None] = {}
    twice, of_world = set[str](), defaultdict[str, set[bool]](set)
    for settings in {tuple(own.sections): own for own in every}.values():
        own = [(section, name) for section, name, _ in settings.values()]
        counts = Counter(word for section, name in own for word in (name, f"{section[-1]}.{name}"))
        twice |= {word for word, count in counts.items() if count > 1}
        places |= dict.fromkeys(own)
    for section, name in places:
        of_world[name].add(section[0] == "world")
    twice |= {name for name, kinds in of_world.items() if len(kinds) > 1}
    return {
        (section, name): next(
            (word for word in (name, f"{section[-1]}.{name}") if word not in twice), full_name(section, name)
        )
        for section, name in places
    }


def slug(text: str) -> str:
    """For a file's name, an anchor or a label."""
    return re.sub("[^a-z0-9]+", "-", text.lower())[:40]
