"""Compiled kernels agree with plain ones, and their cache is never stale."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from samples import BUILT_IN, ROOT, trained
from shell import run


@pytest.mark.parametrize("languages", [*([name] for name in BUILT_IN), ["sexpr", "post"]], ids="+".join)
def test_training_is_the_same_compiled_or_not(languages):
    compiled, plain = (trained(1200, *languages, compiled=flag) for flag in (True, False))
    assert compiled.market.ledger.rewards > 0
    assert compiled.population() == plain.population()
    assert compiled.memory() == plain.memory()


PROBE = """
import numpy as np
from typing import NamedTuple
from hayek.core.kernels.compiler import compile_kernel
from hayek.core.kernels.linking import link_world
from hayek.core.kernels.primitives import kernel
from hayek.worlds.blocks.world import Blocks
from tables import Tables

world = Blocks()
call = link_world(world.vocabulary)
tables = Tables(np.array(world.read("(ab)(a)(b)()"), np.int32))
body = kernel(lambda tables, number: call(number, tables.state, 0, 0, 0))
print(compile_kernel(body, tables)(tables, world.vocabulary.numbers["num-correct"]))
"""


@pytest.fixture
def package(tmp_path):
    package = shutil.copytree(ROOT / "api", tmp_path / "hayek")
    for folder in "core", "worlds":
        shutil.copytree(ROOT / folder, package / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "probe.py").write_text(PROBE)
    (tmp_path / "tables.py").write_text(
        "from collections import namedtuple\nTables = namedtuple('Tables', 'state')"
    )
    return package


def probe(_=None):
    return run(sys.executable, "-B", "probe.py", NUMBA_DEBUG_CACHE=1, NUMBA_CACHE_DIR="cache").stdout


def test_editing_a_built_in_world_reaches_the_compiled_code(package):
    assert probe().endswith("\n1\n")
    assert "data loaded from" in probe()
    table = package / "worlds/blocks/table.py"
    table.write_text(table.read_text().replace("return state[CORRECT]", "return state[CORRECT] + 40"))
    assert probe().endswith("\n41\n")


def test_two_first_compiles_share_a_cache_and_a_damaged_one_is_mended(package):
    with ThreadPoolExecutor(2) as pool:
        assert all(printed.endswith("\n1\n") for printed in pool.map(probe, range(2)))
    assert "data loaded from" in probe()
    (code,) = Path("cache").rglob("*.nbc")
    code.write_bytes(code.read_bytes()[:100])
    assert probe().endswith("\n1\n")
    assert "data loaded from" in probe()


def test_with_nowhere_to_keep_compiled_code_it_says_so_and_runs(package):
    blocked = package / "core/kernels/__pycache__"
    blocked.touch()  # a file stops even root from making the folder
    done = run(
        sys.executable, "-B", "probe.py", NUMBA_CACHE_DIR=blocked, XDG_CACHE_HOME=blocked, HOME=blocked
    )
    assert done.stdout == "1\n"
    assert "NUMBA_CACHE_DIR" in done.stderr
