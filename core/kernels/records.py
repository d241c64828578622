"""Tables that Python and compiled code share, and that both read as `table[row].field`."""

import ctypes
from typing import Any, get_type_hints

import numpy as np
from numpy.typing import NDArray

Record = ctypes.Structure

_C_TYPES: dict[type, Any] = {bool: ctypes.c_bool, int: ctypes.c_int64, float: ctypes.c_double}
_CLASSES: dict[np.dtype[Any], type[Record]] = {}


def record[R: Record](cls: type[R]) -> type[R]:
    """Lays out a Record from its annotations."""
    cls._fields_ = [(name, _C_TYPES[kind]) for name, kind in get_type_hints(cls).items()]
    cls.__numpy_dtype__ = np.dtype(cls)  # type: ignore[attr-defined]  # or NumPy works it out for each array
    _CLASSES[np.dtype(cls)] = cls
    return cls


def view(array: NDArray[Any]) -> Any:
    """The same memory, bounds-checked and giving plain Python values, which NumPy's indexing does not."""
    if array.dtype.names:
        return (_CLASSES[array.dtype] * len(array)).from_buffer(array.data)
    return array.data
