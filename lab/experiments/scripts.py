"""Digests of classes that no module holds, as in a script or a notebook."""

import sys
from array import array
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from types import CellType, CodeType, FunctionType, LazyImportType, MethodType, ModuleType, NoneType
from typing import Any

import attrs
lazy import numpy as np

from hayek.lab.experiments.sources import digest, named_files

PLAIN = (int, float, complex, str, bytes, range, array, NoneType, Path)
#: What Python and attrs note in a class, besides its behaviour.
BOOKKEEPING = {"__module__", "__firstlineno__", "__dict__", "__weakref__", "__slotnames__", "_abc_impl"}
BOOKKEEPING |= {
    "__annotate_func__",
    "__annotations_cache__",
    "__attrs_props__",
    "__hash__",
    "__classdictcell__",
}


def is_loose(thing: Any) -> bool:
    """Whether importing a module would not yield this class or function."""
    module = sys.modules.get(thing.__module__)
    scripted = thing.__module__ in ("__main__", "__mp_main__") or not getattr(module, "__spec__", None)
    return scripted or "<locals>" in thing.__qualname__


class Script:
    """Follows a class to every function, constant and file that it names. The rest does not count."""

    def __init__(self, plugin: type, options: Collection[type]) -> None:
        #: Those that it leads to, whose files count too.
        self.modules: set[str] = set()
        self._options, self._texts = options, set[str]()
        self._known: dict[int, tuple[object, str]] = {}
        self.digests = {f"class {plugin.__name__}": self._digest(plugin)}
        script = Path(getattr(sys.modules.get(plugin.__module__), "__file__", None) or "notebook").resolve()
        for file in (*named_files(script.parent, self._texts), *named_files(Path(), self._texts)):
            if file.resolve() != script:
                self.digests[file.name] = digest(file.read_bytes())

    def _digest(self, value: Any) -> str:
        if isinstance(value, str | Path):
            self._texts.add(str(value))
        if isinstance(value, PLAIN):
            return repr(value)
        if id(value) not in self._known:
            self._known[id(value)] = value, "itself"  # held, so that no other object takes its id
            self._known[id(value)] = value, digest(" ".join(map(self._digest, self._parts(value))))
        return self._known[id(value)][1]

    def _parts(self, value: Any) -> Iterator[object]:
        yield type(value).__name__
        match value:
            case LazyImportType():
                yield value.resolve()
            case ModuleType():
                self.modules.add(value.__name__)
                yield value.__name__
            case type() | FunctionType() if not is_loose(value):
                self.modules.add(value.__module__)
                yield f"{value.__module__}.{value.__qualname__}"
            case type():
                yield value.__bases__
                yield {name: own for name, own in vars(value).items() if self._counts(value, name)}
            case FunctionType():
                yield from (value.__code__, value.__defaults__, value.__kwdefaults__)
                yield value.__closure__
                yield [
                    value.__globals__[name] for name in _names(value.__code__) if name in value.__globals__
                ]
            case CellType():
                with suppress(ValueError):  # it is empty
                    yield value.cell_contents
            case CodeType():
                yield from (value.co_code, value.co_consts, value.co_names, value.co_exceptiontable)
            case Mapping():
                yield from value.items()
            case set() | frozenset():
                yield from sorted(value, key=repr)
            case list() | tuple():
                yield from value
            case np.ndarray() | np.generic():
                yield from (str(value.dtype), value.shape, value.tobytes())
            case property():
                yield value.fget
            case cached_property():
                yield value.func
            case partial():
                yield from (value.func, value.args, value.keywords)
            case MethodType():
                yield from (value.__func__, value.__self__)
            case _ if hasattr(value, "__wrapped__"):
                yield value.__wrapped__
            case _:
                yield from self._contents(value)

    def _counts(self, kind: Any, member: str) -> bool:
        if kind in self._options and attrs.has(kind):  # a run records the values of its settings
            written = not member.startswith("__") or member == "__attrs_post_init__"
            return written and member not in attrs.fields_dict(kind)
        return member not in BOOKKEEPING

    def _contents(self, value: Any) -> Iterator[object]:
        kind = type(value)
        yield kind
        if attrs.has(kind):
            yield attrs.astuple(value, recurse=False)
        elif is_loose(kind):
            yield getattr(value, "__dict__", None)
        else:  # a library's object: its tables may differ from one process to the next
            yield [own for own in getattr(value, "__dict__", {}).values() if isinstance(own, PLAIN)]
            yield None if " at 0x" in repr(value) else repr(value)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
