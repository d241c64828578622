"""How each agent came from another, back to Seed."""

from collections.abc import Iterable, Iterator, Mapping

from attrs import evolve, frozen

from hayek.core.population import SEED

#: What made a program, where no edit of its language has a name for it.
RANDOM, MERGER, CREATED, MUTATION, BY_HAND = "random code", "merger", "creator", "mutation", "by hand"
#: Training began with this agent, and knows no more of it.
GIVEN = "given"


@frozen
class Birth:
    """One step of an ancestry."""

    #: The agent that was born.
    id: int
    #: Whose program its own was made from; 0 for Seed.
    forebear: int
    #: The instance of its birth.
    born: int
    #: What made its program: the names of its language's edits, or such as "random code" or "by hand".
    edit: str
    #: As text.
    program: str
    #: How many generations between it and `forebear` were forgotten, to keep a long run's record small.
    skipped: int = 0


def birth_of(births: Mapping[int, Birth], number: int, born: int, program: str) -> Birth:
    """A person may have changed the agent since, or put in one whose id once meant another."""
    known = births.get(number)
    if known is None or known.born != born:
        return Birth(number, SEED, born, GIVEN, program)
    if known.program == program:
        return known
    return evolve(known, edit=f"{known.edit.removesuffix(f', {BY_HAND}')}, {BY_HAND}", program=program)


def line_of(births: Mapping[int, Birth], number: int) -> Iterator[Birth]:
    """From that agent back, as far as is known."""
    seen = {SEED}  # a file may say anything of its agents' parents
    while number in births and number not in seen:
        seen.add(number)
        yield births[number]
        number = births[number].forebear


def forebears(births: Mapping[int, Birth], ids: Iterable[int]) -> dict[int, Birth]:
    """The births of these agents and of all that they come from, in the order of their ids."""
    found: dict[int, Birth] = {}
    for number in ids:
        while number in births and number not in found:
            found[number] = births[number]
            number = births[number].forebear
    return dict(sorted(found.items()))


def forgetting(births: Mapping[int, Birth], ids: set[int]) -> dict[int, Birth]:
    """Leaves these out, and joins their children to the nearest forebear that stays."""
    joined: dict[int, Birth] = {}
    for number, birth in sorted(births.items()):
        if birth.forebear in ids and (gone := joined.get(birth.forebear)):
            birth = evolve(birth, forebear=gone.forebear, skipped=birth.skipped + 1 + gone.skipped)
        joined[number] = birth
    return {number: birth for number, birth in joined.items() if number not in ids}
