"""What differs between two populations, and how each does on the same instances."""

from contextlib import suppress
from difflib import SequenceMatcher, ndiff

from attrs import frozen

from hayek.core.errors import HayekError
from hayek.core.population import Agent
from hayek.core.world import World
from hayek.lab.evaluation import COUNT, Result, Sizes, checked_sizes, deal, note_on
from hayek.lab.notebook.shown import Shown
from hayek.lab.populations.lines import AGENT_FIELDS
from hayek.lab.populations.loading import Source, load
from hayek.lab.populations.snapshot import Snapshot
from hayek.lab.populations.writing import write_agent
from hayek.lab.study.pairing import play_both

#: What training moves in every agent. A change to these alone is reported apart.
BOOKKEEPING = ("wealth", "wins", "record", "stake", "born", "parent", "source", "holders")
SAMPLED = 10  # instances, to tell whether two worlds deal alike


@frozen
class Change:
    id: int
    #: "program", "comments", "id", or the names on the agent's line.
    what: list[str]
    #: Lines that begin with "- ", "+ " or two spaces.
    lines: list[str]


@frozen
class Success:
    size: int
    count: int
    old: int
    new: int
    #: Instances that only the new one solves, and that only the old one does.
    gained: int
    lost: int
    #: The means of the world's first measure, old and new.
    scores: tuple[float, float]
    #: That measure's name, in the old world and in the new.
    measures: tuple[str, str]
    distinct: int
    #: Whether either population was trained on these instances.
    trained_on: bool


@frozen
class Difference(Shown):
    settings: list[str]
    removed: list[Change]
    added: list[Change]
    changed: list[Change]
    #: Changed in bookkeeping alone.
    rebooked: list[Change]
    #: Empty if the two worlds deal different instances.
    success: list[Success]
    #: What to print about the instances, if anything.
    note: str


def diff(
    old: Source, new: Source, *, size: Sizes = None, count: int | None = COUNT, seed: int = 0
) -> Difference:
    """Agents are paired by id, and those left over by their program.

    With `count=None` both play as many instances of each size as fit in a few seconds, up to 100.
    """
    first, second = load(old), load(new)
    success, note = _success(first, second, size, count, seed)
    leaving, coming = ({agent.id: agent for agent in snapshot.agents} for snapshot in (first, second))
    pairs = [(leaving.pop(number), coming.pop(number)) for number in list(leaving) if number in coming]
    by_program = {_program(first, agent): agent for agent in leaving.values()}
    for agent in list(coming.values()):
        if twin := by_program.pop(_program(second, agent), None):
            pairs.append((leaving.pop(twin.id), coming.pop(agent.id)))

    changes = [change for one, other in pairs if (change := _change(first, one, second, other))]
    return Difference(
        [line for line in ndiff(_settings(first), _settings(second)) if line[0] in "+-"],
        [_whole("- ", first, agent) for agent in leaving.values()],
        [_whole("+ ", second, agent) for agent in coming.values()],
        [change for change in changes if not set(change.what) <= set(BOOKKEEPING)],
        [change for change in changes if set(change.what) <= set(BOOKKEEPING)],
        success,
        note,
    )


def _program(snapshot: Snapshot, agent: Agent) -> tuple[str, str]:
    return agent.language, snapshot.setup.language(agent.language).format(agent.program)


def _change(first: Snapshot, old: Agent, second: Snapshot, new: Agent) -> Change | None:
    what = [name for name in ("id", *AGENT_FIELDS) if getattr(old, name) != getattr(new, name)]
    what += ["program"] * (_program(first, old) != _program(second, new)) + ["comments"] * (
        old.notes != new.notes
    )
    if not what:
        return None
    before, after = write_agent(first, old).split("\n"), write_agent(second, new).split("\n")
    above, below = len(old.notes.above), len(new.notes.above)
    comments = _marked(before[:above], after[:below])
    line = _marked(before[above : above + 1], after[below : below + 1])
    return Change(new.id, what, [*comments, *line, *_marked(before[above + 1 :], after[below + 1 :])])


def _marked(old: list[str], new: list[str]) -> list[str]:
    """Spaces do not count, since one longer rule moves the arrows of all the others."""
    before, after = ([tuple(line.split()) for line in lines] for lines in (old, new))
    marked = []
    for tag, start, stop, first, last in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        marked += [f"- {line}" for line in old[start:stop] if tag != "equal"]
        marked += [f"{' ' if tag == 'equal' else '+'} {line}" for line in new[first:last]]
    return marked


def _whole(mark: str, snapshot: Snapshot, agent: Agent) -> Change:
    return Change(agent.id, ["program"], [mark + line for line in write_agent(snapshot, agent).split("\n")])


def _settings(snapshot: Snapshot) -> list[str]:
    settings = snapshot.settings
    lines = [" ".join(section) for section in settings.plugins]
    return lines + [
        f"{s[1]}.{key}={value}" for s in settings.plugins for key, value in settings.recorded(s).items()
    ]


def _success(
    first: Snapshot, second: Snapshot, size: Sizes, count: int | None, seed: int
) -> tuple[list[Success], str]:
    """Where only one world holds instances out, both populations play those."""
    dealer, other = sorted((first.setup.world, second.setup.world), key=lambda world: world.trained_on)
    sizes = checked_sizes(dealer, size)
    if type(dealer) is not type(other) or not _can_share(dealer, other, sizes[-1], seed):
        return [], ""

    pairs, shortfall = play_both(first, second, dealer, size, count, seed)
    note = note_on(dealer)
    if other.trained_on and not dealer.trained_on:
        seen, unseen = ("old", "new") if first.setup.world.trained_on else ("new", "old")
        note = (
            f"held out from the {unseen} population only: the {seen} one's are trained-on figures, or may be"
        )
    return [_paired(*pair) for pair in pairs], "; ".join(filter(None, [note, shortfall]))


def _can_share(dealer: World, other: World, size: int, seed: int) -> bool:
    sample = list(deal(dealer, size, SAMPLED, seed))
    if dealer.trained_on == other.trained_on:
        return size <= other.max_size and sample == list(deal(other, size, SAMPLED, seed))
    with suppress(HayekError):
        return sample == [other.read(dealer.write(instance)) for instance in sample]
    return False


def _paired(old: Result, new: Result) -> Success:
    pairs = list(zip(old.outcomes, new.outcomes, strict=True))
    return Success(
        old.size,
        old.count,
        old.solved,
        new.solved,
        gained=pairs.count((False, True)),
        lost=pairs.count((True, False)),
        scores=(old.score, new.score),
        measures=(old.measure, new.measure),
        distinct=old.distinct,
        trained_on=old.trained_on or new.trained_on,
    )
