"""What every result has in common: a drawing, and tables of rows."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

import attrs
lazy from markupsafe import Markup

from hayek.core.errors import HayekError, printable, unknown
from hayek.lab import notebook
lazy from hayek.lab.notebook.markup import clipped, whole

Row = dict[str, Any]

LONGEST_REPR = 2000


class Shown:
    __slots__ = ()

    def rows(self, table: str | None = None) -> list[Row]:
        """One of its tables, as `pandas.DataFrame` takes it; by default the first."""
        view = self._view()
        if (table := table or view.tables[0]) not in view.tables:
            raise HayekError(unknown("table", table, view.tables))
        return list(getattr(view, table)())

    def _repr_html_(self) -> str:
        return whole(self._view().parts())

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        """A notebook stores this beside the drawing, so it is kept short."""
        return {"text/plain": clipped(repr(self), LONGEST_REPR)}

    def _view(self) -> View[Any]:
        view: View[Any] = getattr(notebook, f"{type(self).__name__}View")(self)
        return view


class Text(str):
    """A notebook shows its lines, and not its quotes and escapes."""

    __slots__ = ()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text("\n".join(map(printable, self.split("\n"))))


class View[Result]:
    #: The methods that give rows.
    tables: ClassVar[tuple[str, ...]]

    def __init__(self, result: Result) -> None:
        self.result = result

    def parts(self) -> Iterator[Markup]:
        """The drawing, from the top down. It plays nothing, and its size is bounded."""
        raise NotImplementedError


def row_of(record: Any, *left_out: str) -> Row:
    """An attrs record's fields. A list becomes text, since pandas cannot group or sort by one."""
    fields = attrs.asdict(record, recurse=False, filter=lambda field, _: field.name not in left_out)
    return {name: joined(own) if isinstance(own, list | tuple) else own for name, own in fields.items()}


def joined(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
