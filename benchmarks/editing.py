"""What the language server does for one keystroke, beside reading the whole file, in CPU time."""

import time
from collections.abc import Callable
from functools import partial

import click

import hayek
from benchmarks.derived import LANGUAGES, mutants
from benchmarks.populations import EXAMPLES
from hayek.cli.output import print_table
from hayek.lab.editor.completing import complete
from hayek.lab.editor.describing import hover
from hayek.lab.editor.document import Document
from hayek.lab.editor.highlighting import spans

COLUMNS = [
    "language",
    "agents",
    "opening, ms",
    "a keystroke",
    "completion",
    "hover",
    "colouring all",
    "ratio",
]


def timed[T](task: Callable[[], T]) -> tuple[float, T]:
    start = time.process_time()
    result = task()
    return 1000 * (time.process_time() - start), result


def checked(text: str, earlier: Document | None = None) -> Document:
    document = Document(text, earlier=earlier)
    document.faults()
    return document


def row(language: str, count: int) -> list[object]:
    text = hayek.show(mutants(hayek.load(EXAMPLES / f"{language}.hayek"), count))
    opening, first = timed(partial(checked, text))
    line = first.entries[len(first.entries) // 2].number

    def colour(document: Document) -> None:
        for number in range(len(document.lines)):
            spans(document, number)

    colour(first)
    edited = "\n".join([*first.lines[:line], f"{first.lines[line]} (", *first.lines[line + 1 :]])
    keystroke, document = timed(partial(checked, edited, first))
    tasks = (
        partial(complete, document, line, len(first.lines[line])),
        partial(hover, document, document.entries[-1].number - 1, 0),
        partial(colour, document),
    )
    times = [opening, keystroke, *(timed(task)[0] for task in tasks)]
    return [language, count, *(f"{own:.0f}" for own in times), f"{keystroke / opening:.2f}"]


@click.command(help=__doc__)
def main() -> None:
    checked(hayek.show(EXAMPLES / "hand-written.hayek"))  # imports
    print_table(
        COLUMNS, [row(language, count) for language in LANGUAGES for count in (300, 3000)], ["language"]
    )


if __name__ == "__main__":
    main()
