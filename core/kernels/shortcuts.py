"""Halves the time that numba takes over a kernel made of many small ones."""

import gc
from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target


@contextmanager
def shortcuts(inner: Container[str]) -> Iterator[None]:
    """numba would turn each function into machine code, and again inside each of its callers.

    Those named in `inner` are only ever linked into others, so they are left as they are until then.
    The caller holds numba's lock.
    """
    codegen, constants = cpu_target.target_context.codegen(), {}

    class Library(JITCodeLibrary):  # type: ignore[misc]
        def _optimize_functions(self, module: Any) -> None:
            module.data_layout = codegen._data_layout

        def _optimize_final_module(self) -> None:
            if self._is_called():
                super()._optimize_final_module()

        def _finalize_final_module(self) -> None:
            if self._is_called():
                super()._finalize_final_module()
            self._finalized = True

        def _is_called(self) -> bool:
            wrapped = any(
                function.name.startswith("_ZN7cpython") for function in self._final_module.functions
            )
            return wrapped or self.name not in inner

    def set_constants(name: str, own: Any) -> None:
        constants[name] = own

    collecting = gc.isenabled()
    gc.disable()  # numba makes millions of small objects, and looking through them is dear
    codegen._library_class, codegen.set_env = Library, set_constants
    try:
        yield
    finally:
        del codegen._library_class, codegen.set_env
        for name, own in constants.items():
            if codegen._engine.is_symbol_defined(name):
                codegen.set_env(name, own)
        if collecting:
            gc.enable()
