"""Names a kernel by everything that goes into its machine code, so that no cached copy is stale.

numba's own cache notices a change to one file only. This follows every name that a kernel uses.
"""

import hashlib
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, LazyImportType, ModuleType
from typing import Any

import numpy as np

_FOREIGN = {"numpy", "numba", *sys.stdlib_module_names}


class Fingerprint:
    def __init__(self, *roots: object) -> None:
        self.functions: list[FunctionType] = []
        self._hash = hashlib.sha256()
        for root in roots:
            self.add(root)

    def __str__(self) -> str:
        return self._hash.hexdigest()[:24]

    def add(self, value: Any) -> None:
        value = getattr(value, "py_func", value)  # a function under numba's own decorator
        if isinstance(value, FunctionType):
            self._add_function(value)
        elif isinstance(value, CodeType):
            self.add((value.co_code, value.co_names, value.co_consts))
        elif isinstance(value, np.ndarray):
            self.add((str(value.dtype), value.shape, value.tobytes()))
        elif isinstance(value, tuple):
            self.add(len(value))
            for item in value:
                self.add(item)
        elif isinstance(value, int | float | str | bytes | np.generic | None):
            self._hash.update(f"{value!r};".encode())
        else:
            self.add(_source(getattr(value, "__module__", None)))

    def _add_function(self, function: FunctionType) -> None:
        if function in self.functions:
            self.add(self.functions.index(function))
            return
        self.functions.append(function)
        # The file too: a function may stand for a compiled twin that is defined beside it.
        self.add((function.__code__, function.__defaults__, _source(function.__module__)))
        if not _is_foreign(function):
            self.add(tuple(_references(function)))


def reached(*roots: object) -> set[FunctionType]:
    """These functions, and all that they name."""
    found, waiting = set(), list(roots)
    while waiting:
        value = waiting.pop()
        value = getattr(value, "py_func", value)
        if isinstance(value, tuple):
            waiting += value
        elif isinstance(value, FunctionType) and value not in found:
            found.add(value)
            waiting += () if _is_foreign(value) else _references(value)
    return found


def _is_foreign(function: FunctionType) -> bool:
    return (function.__module__ or "").partition(".")[0] in _FOREIGN


def _references(function: FunctionType) -> Iterator[object]:
    names = list(_names(function.__code__))
    found = [cell.cell_contents for cell in function.__closure__ or ()]
    found += _resolved(function.__globals__, names)
    opened = set()
    for value in found:
        if not isinstance(value, ModuleType | type):
            yield value
        elif value not in opened:
            opened.add(value)
            found += _resolved(vars(value), names)
            if vars(value).get("is_kernel"):  # a class whose methods compile, named or not
                found += [getattr(member, "fget", member) for member in vars(value).values()]


def _resolved(scope: Any, names: list[str]) -> list[object]:
    """A lazy import is a proxy until Python uses it. numba reads the scope too, so it is replaced there."""
    for name in names:
        if isinstance(scope.get(name), LazyImportType):
            scope[name] = scope[name].resolve()
    return [scope[name] for name in names if name in scope]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


@cache
def _source(module: str | None) -> str:
    path = Path(getattr(sys.modules.get(module or ""), "__file__", None) or "")
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.suffix == ".py" and path.is_file() else ""
