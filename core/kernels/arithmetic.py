"""Leaves no arithmetic in a kernel undefined.

numba tells LLVM that signed integers never overflow, and LLVM then drops masks and tests that could only
matter if they did. What comes out depends on the processor. Here sums and products wrap at 64 bits, a
shift of 64 or more empties a number, and a float that is too large becomes the nearest integer.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba.core import lowering
from numba.core.compiler_lock import global_compiler_lock


class DefinedBuilder(ir.IRBuilder):  # type: ignore[misc]
    def add(self, left: Any, right: Any, name: str = "", flags: Any = ()) -> Any:
        return super().add(left, right, name)

    def sub(self, left: Any, right: Any, name: str = "", flags: Any = ()) -> Any:
        return super().sub(left, right, name)

    def mul(self, left: Any, right: Any, name: str = "", flags: Any = ()) -> Any:
        return super().mul(left, right, name)

    def shl(self, number: Any, places: Any, name: str = "", flags: Any = ()) -> Any:
        return self.select(self._within(places), super().shl(number, places), number.type(0), name)

    def lshr(self, number: Any, places: Any, name: str = "", flags: Any = ()) -> Any:
        return self.select(self._within(places), super().lshr(number, places), number.type(0), name)

    def ashr(self, number: Any, places: Any, name: str = "", flags: Any = ()) -> Any:
        most = places.type(places.type.width - 1)
        return super().ashr(number, self.select(self._within(places), places, most), name)

    def fptosi(self, real: Any, kind: Any, name: str = "") -> Any:
        signature = ir.FunctionType(kind, [real.type])
        saturating = self.module.declare_intrinsic("llvm.fptosi.sat", [kind, real.type], signature)
        return self.call(saturating, [real], name)

    def _within(self, places: Any) -> Any:
        return self.icmp_unsigned("<", places, places.type(places.type.width))


@contextmanager
def defined_arithmetic() -> Iterator[None]:
    """Holds for all that numba compiles meanwhile, so also for a plugin's helpers under `njit`."""
    with global_compiler_lock:
        usual, lowering.IRBuilder = lowering.IRBuilder, DefinedBuilder
        try:
            yield
        finally:
            lowering.IRBuilder = usual
