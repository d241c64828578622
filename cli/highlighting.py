"""Colours a population file by the look of its words, so that it works for any language."""

import re
import sys

import click

lazy from hayek.core.errors import printable

WORDS = re.compile(
    r"(?P<comment>#.*)"
    r"|(?P<envelope>^[a-z]+(?: \d+)?)"
    r"|(?P<key>[\w-]+=)"
    r"|(?P<number>(?<![\w.])-?\d[\d.]*(?:e[-+]?\d+)?)"
    r"|(?P<operator>->|(?<=\()[^\s()]+(?=[ )]))"
    r"|(?P<constant>'[^\s()]+)",
    re.MULTILINE,
)
# A world may keep whole files in its settings, and they would push the agents off the screen.
PACKED = re.compile(r"^(world .{200}).+", re.MULTILINE)
COLOURS = {
    "comment": "green",
    "envelope": "yellow",
    "key": "bright_black",
    "number": "cyan",
    "operator": "magenta",
    "constant": "cyan",
}


def print_population(text: str) -> None:
    if sys.stdout.isatty():
        text = PACKED.sub(r"\1...", text)
        text = "\n".join(map(printable, text.split("\n")))
        text = WORDS.sub(lambda word: click.style(word[0], fg=COLOURS[word.lastgroup or ""]), text)
    sys.stdout.buffer.write(text.encode())
