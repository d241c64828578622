"""The errors a user can cause. The command line prints these without a traceback."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from attrs import evolve, frozen

FAULTS_SHOWN = 50
EXCERPT_WIDTH = 100
UNNAMED = "<text>"


class HayekError(Exception):
    """A mistake in a name, a setting, a file or a plugin."""


@frozen(order=True)
class Fault:
    """One mistake in a text. Lines and columns count from 1."""

    line: int
    column: int
    cause: str
    #: True if the text still reads, but probably does not do what its writer meant.
    warning: bool = False
    #: The file, where a list of faults covers several.
    source: str = ""

    @classmethod
    def at(cls, text: str, offset: int, cause: str) -> Fault:
        above = text[: max(0, offset)]
        return cls(above.count("\n") + 1, len(above) - above.rfind("\n"), cause)

    def below(self, lines: int) -> Fault:
        return evolve(self, line=self.line + lines)


class TextError(HayekError):
    """Every mistake found in a text, each shown under its line with a caret."""

    def __init__(self, faults: Iterable[Fault], text: str = "", source: str = UNNAMED) -> None:
        self.faults, self.text, self.source = sorted(faults), text, source
        super().__init__(self.faults, text, source)

    def __str__(self) -> str:
        lines = self.text.split("\n")
        gravest = sorted(self.faults, key=lambda fault: fault.warning)[:FAULTS_SHOWN]
        shown = [self._show(fault, lines) for fault in sorted(gravest)]
        if len(self.faults) > FAULTS_SHOWN:
            shown.append(f"... and {len(self.faults) - FAULTS_SHOWN} more")
        return "\n".join(shown)

    def heading(self, fault: Fault) -> str:
        return f"{self.source}:{fault.line}:{fault.column}: {'warning: ' * fault.warning}{fault.cause}"

    def _show(self, fault: Fault, lines: list[str]) -> str:
        heading = printable(self.heading(fault))
        if not self.text or fault.line > len(lines):
            return heading
        start = max(0, fault.column - EXCERPT_WIDTH * 3 // 4)
        excerpt = printable(lines[fault.line - 1][start : start + EXCERPT_WIDTH])
        return f"{heading}\n    {excerpt}\n    {' ' * (fault.column - 1 - start)}^"


class Faults(list[Fault]):
    """Gathers mistakes, so that a user sees them all at once."""

    @contextmanager
    def at(self, line: int, column: int = 1) -> Iterator[None]:
        """Notes a mistake in the text that begins at `line`, and goes on."""
        try:
            yield
        except TextError as error:
            if error.source == UNNAMED:
                self.extend(fault.below(line - 1) for fault in error.faults)
            else:  # in a file that this text names
                self.extend(Fault(line, column, error.heading(fault)) for fault in error.faults)
        except HayekError as error:
            self.append(Fault(line, column, str(error)))

    def each[T, U](self, read: Callable[[T], U], items: Iterable[T]) -> list[U]:
        """Reads every item, and leaves out those with a mistake."""
        results = []
        for item in items:
            try:
                results.append(read(item))
            except TextError as error:
                self.extend(error.faults)
        return results


def printable(text: str) -> str:
    """Blanks control characters, so that a file cannot drive the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def quoted(text: str) -> str:
    return repr(text[:40] + "..." if len(text) > 40 else str(text))


def indefinite(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` is a slip for. Marks never are: `!=` is no way to misspell `=`."""
    names = {own.lower(): own for own in known if any(map(str.isalnum, own))}
    return next((names[own] for own in get_close_matches(name[:100].lower(), names, n=1)), None)


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Words an unknown name, with the nearest known one or else the choices."""
    choices = sorted(set(known))
    if close := nearest(name, choices):
        return f"unknown {kind} {quoted(name)}; did you mean {close!r}?"
    listing = ", ".join(choices[:40]) + (", ..." if len(choices) > 40 else "")
    return f"unknown {kind} {quoted(name)}; " + (f"choose from {listing}" if choices else "there are none")
