import signal

import pytest
from hayek_linear import Linear
from hayek_tierra import Tierra
from hypothesis import HealthCheck, settings
from reflex import ReflexLanguage
from samples import EXAMPLES, scaffolded

import hayek
from hayek.plugins.registry import installed

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_registry():
    """The built-ins, the examples, a plugin of 0.2.0, and what `hayek new` writes; no earlier test's."""
    installed.cache_clear()
    for plugin in (
        Tierra,
        Linear,
        ReflexLanguage,
        scaffolded("language", "guards"),
        scaffolded("world", "corridor"),
    ):
        hayek.register(plugin)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def solver(tmp_path):
    """A copy of the hand-written Post solver."""
    path = tmp_path / "solver.hayek"
    path.write_bytes((EXAMPLES / "hand-written.hayek").read_bytes())
    return path
