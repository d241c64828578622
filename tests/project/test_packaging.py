"""The wheel, and packages that strangers install beside it."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from samples import ROOT
from shell import run

import hayek

FOLDERS = ("api", "cli", "core", "grammars", "lab", "languages", "learners", "plugins", "worlds")
OFFLINE = ("--no-index", "--no-deps", "--no-build-isolation", "--quiet", "--disable-pip-version-check")

pytestmark = pytest.mark.xdist_group("packaging")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / file, source)
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    return next(source.glob("dist/*.whl"))


@pytest.fixture(scope="module")
def shell(wheel, tmp_path_factory):
    """Runs a line in a new environment that has the wheel. It borrows our libraries, to need no network."""
    home = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", "--without-pip", home)
    next(home.glob("lib/*/site-packages")).joinpath("borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def shell(line, cwd=None):
        program, *words = shlex.split(line)
        if program == "pip":
            return run(
                home / "bin/python", "-m", "pip", *words, *OFFLINE, "--ignore-installed", cwd=cwd
            ).stdout
        return run(home / "bin" / program, *words, cwd=cwd).stdout

    shell(f"pip install {shlex.quote(str(wheel))}")
    assert str(home) in shell("python -c 'import hayek.core; print(hayek.core.__file__)'")
    return shell


def test_the_wheel_holds_every_file_under_one_name(wheel):
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    files = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.is_file())
    sources = {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}
    assert packed == {f"hayek/{name.removeprefix('api/')}" for name in sources if "egg-info" not in name}


def test_new_packages_install_from_a_folder_and_from_git_pass_their_tests_and_train(shell):
    shell("hayek new language my-tongue")
    shell("hayek new world my-place")
    git = ["git", "-C", "my-place", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in ["init"], ["add", "."], ["commit", "-m", "Begin"]:
        subprocess.run([*git, *words], check=True, capture_output=True)
    shell(f"pip install ./my-tongue git+{Path('my-place').resolve().as_uri()}")
    for package in "my-tongue", "my-place":
        assert "2 passed" in shell("python -m pytest", cwd=package)
    shell("hayek train --language my-tongue --world my-place --instances 50000 --set target=1 --out run")
    assert json.loads(shell("hayek eval run --size 1 --json"))["solved"] > 50


@pytest.mark.parametrize("name", ["tierra", "linear"])
def test_an_example_package_installs_and_uses_only_the_public_names(shell, name):
    shutil.copytree(ROOT / "examples" / name, name)
    shell(f"pip install ./{name}")
    assert f"hayek-{name}" in shell("hayek plugins")
    Path("one.hayek").write_text(f"agent {name}\n  done{' bid 1 + 1' * (name == 'linear')}\n")
    assert "no mistakes" in shell("hayek check one.hayek")
    assert not any(re.search(r"(from|import) hayek\.", path.read_text()) for path in Path(name).rglob("*.py"))


def test_a_new_language_is_at_most_50_lines():
    assert len((hayek.new("language", "short") / "hayek_short_language.py").read_text().splitlines()) <= 50


def test_the_tutorial_runs_as_written(shell):
    blocks = re.findall(r'```(\w+)(?: title="(.+)")?\n((?s:.*?))```', (ROOT / "docs/tutorial.md").read_text())
    for kind, file, text in blocks:
        if kind == "sh":
            for line in text.splitlines():
                shell(line)
        else:
            with Path(file).open("a") as source:
                source.write(f"{text}\n")
    assert json.loads(shell("hayek eval first --size 5 --json"))["solved"] > 50
    difference = json.loads(shell("hayek diff first plain.hayek --size 5 --json"))
    assert difference["changed"]
    assert [(size["gained"], size["lost"]) for size in difference["success"]] == [(0, 0)]
