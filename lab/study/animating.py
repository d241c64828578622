"""A replay as one SVG picture that moves."""

import re
from collections.abc import Callable, Sequence
from html import escape

lazy from hayek.lab.study.tracing import Trace

MOST_FRAMES, FEWEST_FRAMES = 200, 24
MOST_CHARACTERS = 5 * 10**6  # in all the pictures
SECONDS_A_FRAME, HOLD = 0.5, 4  # the last frame is held for as long as that many
CAPTION, NARROWEST = 24, 300
SIDE = r'<svg[^>]*?\s{}="([\d.]+)'


def shown(trace: Trace) -> list[int]:
    """The places of the auctions that there is room to draw, each before and after.

    Of too many: the first, those round where it went wrong, the last, and a few from all along the way.
    """
    count, room = len(trace.auctions), MOST_CHARACTERS // len(trace.end._repr_svg_())
    room = max(FEWEST_FRAMES, min(MOST_FRAMES, room))
    if count <= room:
        return list(range(count))
    part, turn = room // 6, trace.diagnosis.auction - 1 if trace.diagnosis else count // 2
    places = {*range(part), *range(turn - part // 2, turn + 2 * part), *range(count - part, count)}
    return sorted(places.intersection(range(count)) | set(range(0, count, 2 * count // part)))


def animation(trace: Trace, picture: Callable[[int], str] | None = None) -> str:
    """`picture` draws the state after that many auctions."""
    positions = trace.positions
    draw = picture or (lambda place: positions[place]._repr_svg_())
    frames = [(draw(0), "the start")]
    for place in shown(trace):
        winner = trace.auctions[place].winner
        frames.append(
            (draw(place + 1), f"after auction {place + 1}: " + (f"agent {winner}" if winner else "no bid"))
        )
    return _moving([*frames, (frames[-1][0], trace.outcome)])


def _moving(frames: Sequence[tuple[str, str]]) -> str:
    """A viewer that cannot animate shows the last frame."""
    width, height = (
        max(
            float(found[1]) if (found := re.search(SIDE.format(side), svg)) else NARROWEST
            for svg, _ in frames
        )
        for side in ("width", "height")
    )
    width, height, whole = (
        max(width, NARROWEST, 7 * len(frames[-1][1])),
        height + CAPTION,
        len(frames) - 1 + HOLD,
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" width="{width:g}" '
        f'height="{height:g}"><rect width="100%" height="100%" fill="#fff"/>'
    ]
    for place, (svg, caption) in enumerate(frames):
        last = place == len(frames) - 1
        times = f"0;{place / whole:.6f};{1 if last else (place + 1) / whole:.6f}"
        parts.append(
            f'<g display="{"inline" if last else "none"}">'
            f'<animate attributeName="display" values="none;inline;none" keyTimes="{times}" '
            f'calcMode="discrete" dur="{whole * SECONDS_A_FRAME:g}s" repeatCount="indefinite"/>'
            f'<text x="4" y="16" font-family="sans-serif" font-size="13">{escape(caption)}</text>'
            f'<g transform="translate(0 {CAPTION})">{svg}</g></g>'
        )
    return "".join(parts) + "</svg>\n"
