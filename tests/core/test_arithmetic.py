"""Overflow is defined, so compiled code gives Python's answers whichever processor it is tuned for."""

import platform
import sys
from typing import Any, NamedTuple

import numpy as np
import pytest
from llvmlite.binding import get_host_cpu_name
from numba import njit
from samples import ROOT
from shell import HAYEK, run

import hayek
from hayek.core.kernels.compiler import compile_kernel
lazy from hayek.core.kernels.primitives import scrambled


class Numbers(NamedTuple):
    values: Any


@hayek.kernel
def dice(numbers, count):
    value = numbers.values[0]
    for place in range(count):
        value = (value * 6364136223846793005 + 1) & 0x7FFFFFFFFFFFFFFF
        numbers.values[place] = value >> 39
    return 0


@hayek.kernel
def sign_of_square(numbers, _):
    return int(numbers.values[0] * numbers.values[0] < 0)


@njit
def successor_is_greater(value):
    return int(value + 1 > value)


@hayek.kernel
def shifts(numbers, places):
    numbers.values[0], numbers.values[1] = (numbers.values[0] << places) & 0xFFFF, numbers.values[1] >> places
    return 0


def both_ways(body, values, number):
    plain, compiled = Numbers(list(values)), Numbers(np.array(values, np.int64))
    results = body(plain, number), compile_kernel(body, compiled)(compiled, number)
    return (results[0], plain.values), (results[1], compiled.values.tolist())


def compiled(body, value):
    numbers = Numbers(np.array([value], np.int64))
    return compile_kernel(body, numbers)(numbers, 0)


def test_a_mask_after_an_overflow_is_kept():
    plain, compiled = both_ways(dice, [12345] * 64, 64)
    assert compiled == plain


def test_products_wrap_and_so_do_sums_in_a_helper_under_njit():
    assert compiled(sign_of_square, 3_100_000_000) == 1
    assert compiled(hayek.kernel(lambda numbers, _: successor_is_greater(numbers.values[0])), 2**63 - 1) == 0


@pytest.mark.parametrize("places", [3, 63, 64, 67, 200])
def test_long_shifts_are_pythons(places):
    plain, compiled = both_ways(shifts, [5, -500], places)
    assert compiled == plain


def test_a_huge_float_becomes_the_largest_integer():
    assert compiled(hayek.kernel(lambda numbers, _: int(numbers.values[0] * 1e300)), 1) == 2**63 - 1


def test_a_kernel_may_use_what_was_imported_lazily():
    assert compiled(hayek.kernel(lambda numbers, _: scrambled(numbers.values[0])), 7) == scrambled(7)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the tunings are for x86")
def test_compiled_equals_uncompiled_under_another_processors_tuning():
    other = "skylake" if get_host_cpu_name().startswith("znver") else "znver3"
    chosen = "(test_arithmetic and not tuning) or in_step or (compiled_or_not and sexpr and not post)"
    done = run(sys.executable, "-m", "pytest", "-k", chosen, "-q", cwd=ROOT, NUMBA_CPU_NAME=other)
    assert " passed" in done.stdout


def test_numbas_own_switch_runs_everything_uncompiled():
    for folder, switch in ("plain", 1), ("compiled", 0):
        run(*HAYEK, "train", "--instances", 300, "--out", folder, NUMBA_DISABLE_JIT=switch)
    assert hayek.show("plain/population.hayek") == hayek.show("compiled/population.hayek")
