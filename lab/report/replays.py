"""The instances that the page replays: one that goes well, and the smallest failure of each kind."""

import gzip
import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import cache

from attrs import frozen

from hayek.core.state import State
from hayek.lab.activity import busy
from hayek.lab.allowance import Allowance
from hayek.lab.study.animating import animation, shown
from hayek.lab.study.failing import Lost
from hayek.lab.study.markets import origin
from hayek.lab.study.observing import Observation
from hayek.lab.study.tracing import Auction, Trace, detailed, follow

LARGEST_SUCCESS = 10
FAILURES = 2
ASKING = 0.25  # seconds for each replay, to ask the losers what they bid
FOLLOWING = 1.0  # seconds, after which no further kind of failure is begun


@frozen
class Replay:
    title: str
    trace: Trace
    #: By place, the auctions that are shown; and the places at which the runners-up are known.
    auctions: dict[int, Auction]
    asked: set[int]
    #: The pictures before and after the first auction, which need no script.
    opening: tuple[str, str]
    #: Gzipped JSON in base64: the pictures, by how many auctions have been held, and the animation.
    packed: str


def replays(seen: Observation, lost: Sequence[Lost]) -> list[Replay]:
    with busy("drawing the replays"):
        found, allowance = list[Replay](), Allowance.of(seen.snapshot, FOLLOWING)
        for title, start, source in _chosen(seen, lost):
            if len(found) < FAILURES or allowance.fits():
                found.append(_replay(seen, title, start, source))
        return found


def _chosen(seen: Observation, lost: Sequence[Lost]) -> Iterator[tuple[str, State, str]]:
    world = seen.snapshot.setup.world
    kind, results = origin(world), [each for each in seen.results if each.trained_on == world.trained_on]
    good = [each.size for each in results if 2 * each.solved >= each.count and each.size <= LARGEST_SUCCESS]
    size = max(good, default=seen.sizes[0])
    first = max(seen.played[size][: results[0].count], key=lambda each: each.score > 0).instance
    yield f"A {kind} instance of size {size}", first, kind

    smallest: dict[str, Lost] = {}
    for each in sorted(lost, key=lambda each: (each.trained_on, each.size)):
        if each.start != first:
            smallest.setdefault(seen.endings.ending(each.end), each)
    for each in list(smallest.values())[:FAILURES]:
        source = "trained-on" if each.trained_on else kind
        yield f"A failure on a {source} instance of size {each.size}", each.start, source


def _replay(seen: Observation, title: str, start: State, source: str) -> Replay:
    trace = follow(seen.snapshot, start, seen.endings.progress, source, seen.payments)
    places, positions = shown(trace), trace.positions
    asked = detailed(seen.snapshot, trace, places, allowance=Allowance.of(seen.snapshot, ASKING))

    @cache
    def picture(place: int) -> str:
        return positions[place]._repr_svg_()

    pictures = {each: picture(each) for place in places for each in (place, place + 1)}
    data = json.dumps({"pictures": pictures, "animation": animation(trace, picture)})
    packed = b64encode(gzip.compress(data.encode(), compresslevel=4, mtime=0)).decode()
    auctions = {place: asked.get(place, trace.auctions[place]) for place in places}
    return Replay(title, trace, auctions, set(asked), (picture(0), picture(1)), packed)
