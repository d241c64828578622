"""Writes a new plugin's package from the templates."""

import os
import re
import shutil
from importlib.resources import files
from pathlib import Path
from string import Template

from hayek.core.errors import HayekError, quoted, unknown
from hayek.core.files import write_text
from hayek.plugins.registry import NAME, installed

KINDS = ("language", "world")


def new(kind: str, name: str, parent: str | os.PathLike[str] = ".", *, kernels: bool = False) -> Path:
    """Writes an installable package for a "language" or a "world" into the new folder `parent/name`.

    A world is in plain Python, or else in `kernels`.
    """
    if kind not in KINDS:
        raise HayekError(unknown("kind of plugin", kind, KINDS))
    if not NAME.fullmatch(name.lower()) or not name[-1].isalnum() or len(name) > 50:
        raise HayekError(
            f"{quoted(name)} cannot name a plugin; use up to 50 letters, digits and inner - or _"
        )
    folder, name = Path(parent, name), name.lower()
    if name in installed().names(kind):
        raise HayekError(f"a {kind} named {name!r} is already installed; choose another name")
    if folder.exists():
        raise HayekError(f"{folder} already exists; choose another name")

    words = re.split(r"[-_]+", name)
    module, title = "_".join(["hayek", *words, kind]), "".join(map(str.capitalize, [*words, kind]))
    values = {
        "kind": kind,
        "name": name,
        "module": module,
        "package": module.replace("_", "-"),
        "Class": title,
    }
    layout = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        ".gitignore": "gitignore",
        f"{module}.py": "kernel_world.py" if kernels and kind == "world" else f"{kind}.py",
        f"tests/test_{module}.py": "test.py",
    }
    (folder / "tests").mkdir(parents=True)
    try:
        for target, source in layout.items():
            template = files("hayek.plugins").joinpath("templates", f"{source}.template").read_text("utf-8")
            write_text(folder / target, Template(template).substitute(values))
    except HayekError:
        shutil.rmtree(folder)  # half a package would bar the next try
        raise
    return folder
