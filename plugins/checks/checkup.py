"""Runs checks and words their results."""

import inspect
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from textwrap import indent
from typing import Any

from attrs import asdict, frozen

from hayek.core.errors import HayekError

_OURS = Path(__file__).parent, Path(inspect.getfile(HayekError)).parent


class Broken(Exception):
    """What a check found."""


class Unsafe(Broken):
    """A fault that could hang or crash the checks after it."""


@frozen
class Finding:
    check: str
    #: Empty if the check passed.
    fault: str = ""
    remedy: str = ""

    def __str__(self) -> str:
        if not self.fault:
            return f"ok      {self.check}"
        return f"FAILED  {self.check}\n" + indent(f"{self.fault}\nTo mend it: {self.remedy}", " " * 8)


@frozen
class Vital:
    """A share that bears on whether anything will be learned. A low one is advice, not a failure."""

    name: str
    share: float
    least: float
    advice: str

    def __str__(self) -> str:
        return f"{self.share:6.1%}  {self.name}" + (
            f"\n        Low: {self.advice}" if self.share < self.least else ""
        )


@frozen
class Checkup:
    subject: str
    findings: tuple[Finding, ...]
    vitals: tuple[Vital, ...] = ()
    #: What may be wrong, though no check can be sure.
    warnings: tuple[str, ...] = ()

    @property
    def failed(self) -> list[str]:
        return [finding.check for finding in self.findings if finding.fault]

    def require(self) -> None:
        """For a test: fails with the whole report."""
        if self.failed:
            raise AssertionError(str(self))

    def rows(self) -> list[dict[str, Any]]:
        """One for each check, as `pandas.DataFrame` takes them."""
        return [asdict(finding) | {"passed": not finding.fault} for finding in self.findings]

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def __str__(self) -> str:
        warnings = [f"WARNING {warning}" for warning in self.warnings]
        return "\n".join(map(str, [self.subject, *self.findings, *warnings, *self.vitals]))


def examine[Subject](
    title: str,
    subject: Subject,
    checks: Iterable[Callable[[Subject], None]],
    vitals: Callable[[Subject], Iterable[Vital]],
) -> Checkup:
    """A check's name is its function's, and its docstring says how to mend a failure."""
    findings = []
    for check in checks:
        name, remedy = check.__name__.replace("_", " "), " ".join((check.__doc__ or "").split())
        try:
            check(subject)
            findings.append(Finding(name))
        except Exception as error:
            findings.append(Finding(name, _describe(error), remedy))
            if isinstance(error, Unsafe):
                break
    healthy = not any(finding.fault for finding in findings)
    return Checkup(title, tuple(findings), tuple(vitals(subject)) if healthy else ())


def require(holds: Any, fault: Callable[[], str]) -> None:
    if not holds:
        raise Broken(fault())


def _describe(error: Exception) -> str:
    """Names the innermost line that is the author's."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if not any(Path(f.filename).is_relative_to(folder) for folder in _OURS)]
    if isinstance(error, HayekError) or (isinstance(error, Broken) and not theirs):
        return str(error)
    cause = str(error) if isinstance(error, Broken) else f"{type(error).__name__}: {error}"
    frame = (theirs or frames)[-1]
    return f"{frame.filename}:{frame.lineno}: {cause}\n    {frame.line}"
