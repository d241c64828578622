"""Digests of the files that some modules are made of, and of all that they import."""

import ast
import hashlib
import os
import sys
import sysconfig
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.metadata import packages_distributions, version
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import NamedTuple

#: The report lists the versions of these, and an upgrade repeats no run.
COMMON = {"attr", "attrs", "cattrs", "lark", "llvmlite", "numba", "numpy", "pluggy", "scipy"}
#: Results import these to draw themselves, which decides no outcome.
DRAWINGS = "hayek.lab.notebook"
#: Prose, an editor's leavings and logs.
INERT = (".md", ".rst", ".typed", ".pyi", ".pyc", ".log", ".bak", ".orig", ".swp", "~")
#: A folder that holds one of these is output.
OUTPUT = {".experiment", "state.json"}

Reader = Callable[[Path], bytes]


class Source(NamedTuple):
    digest: str
    imports: set[str]
    texts: set[str]


def digest(data: str | bytes) -> str:
    return hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()[:16]


def is_ours(module: str) -> bool:
    return module.partition(".")[0] == "hayek"


def digests(
    modules: Iterable[str], plugins: Iterable[str], options: Collection[type], read: Reader
) -> dict[str, str]:
    """By file; hayek's own by folder, and a library that holds none of the `plugins` by its version.

    The settings that `options` declare are left out, since a run records their values.
    """
    waiting, seen = list(modules), set()
    roots = {name.partition(".")[0] for name in plugins}
    found: dict[str, str] = {}
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        top = name.partition(".")[0]
        if top in COMMON or top in sys.stdlib_module_names or name.startswith(DRAWINGS):
            continue
        if not (spec := _find(name)):
            continue
        if name == "hayek":  # which would lead to everything, the report too
            waiting += _modules("hayek.core")
        elif top not in roots and (libraries := _libraries(top, spec) - _owners(roots, spec)):
            found |= {library: version(library) for library in libraries}
        elif spec.has_location:
            path, package = Path(str(spec.origin)), spec.parent or ""
            declaring = frozenset(kind.__name__ for kind in options if kind.__module__ == name)
            source = _parse(read(path), path.suffix, package, declaring)
            found[_label(package, path.name)] = source.digest
            waiting += source.imports
            if package and not is_ours(name):  # it may load any of its modules by a computed name
                waiting += [package, package.rpartition(".")[0] or package]
                waiting += _modules(name) if spec.submodule_search_locations else []
            for file in _data(spec, source, seen):
                label = _label(package, os.path.relpath(file, path.parent))
                found[label] = found.get(label) or digest(read(file))
    return _folded(found)


def named_files(folder: Path, texts: Iterable[str]) -> Iterator[Path]:
    """The data that a module outside any package may read: the files that it names, and grammars."""
    yield from sorted(folder.glob("*.lark"))
    for text in sorted(texts):
        with suppress(OSError, ValueError):
            if not text.endswith(INERT) and (folder / text).is_file():
                yield folder / text


def _find(name: str) -> ModuleSpec | None:
    """Unlike `find_spec`, this imports no package on the way."""
    parent = name.rpartition(".")[0]
    if not parent or parent == "hayek":
        with suppress(ImportError, ValueError):
            return find_spec(name)
    elif (above := _find(parent)) and above.submodule_search_locations:
        with suppress(KeyError):  # a folder without __init__.py, in a package that is not yet imported
            return PathFinder.find_spec(name, list(above.submodule_search_locations))
    return None


def _label(package: str, file: str) -> str:
    return Path(*package.split("."), file).as_posix()


def _folded(found: dict[str, str]) -> dict[str, str]:
    parts: dict[str, list[str]] = {}
    for label, own in sorted(found.items()):
        parts.setdefault(label.rpartition("/")[0] if label.startswith("hayek/") else label, []).append(own)
    return {label: digest(" ".join(own)) for label, own in parts.items()}


def _files(folder: Path) -> Iterator[Path]:
    for place, folders, names in folder.walk(follow_symlinks=True):
        if OUTPUT.intersection(names) and place != folder:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        yield from (place / name for name in names if not name.startswith(".") and not name.endswith(INERT))


def _modules(package: str) -> list[str]:
    spec = _find(package)
    return [
        ".".join([package, *file.relative_to(folder).with_suffix("").parts]).removesuffix(".__init__")
        for folder in map(Path, (spec and spec.submodule_search_locations) or ())
        for file in _files(folder)
        if file.suffix == ".py"
    ]


def _data(spec: ModuleSpec, source: Source, seen: set[str]) -> Iterable[Path]:
    folder = Path(str(spec.origin)).parent
    if not spec.parent:
        return named_files(folder, source.texts)
    if str(folder) in seen:
        return ()
    seen.add(str(folder))
    # The layers' own folders hold packages and templates, which are none of this module's business.
    shallow = is_ours(spec.name) and spec.parent.count(".") < 2
    return (
        file
        for file in _files(folder)
        if file.suffix != ".py" and file.is_file() and (file.parent == folder or not shallow)
    )


def _libraries(top: str, spec: ModuleSpec) -> set[str]:
    """The installed distributions that a module comes from. None, if it is somebody's work in hand."""
    place = Path(spec.origin or next(iter(spec.submodule_search_locations or ()), ""))
    installed = "site-packages" in place.parts or place.is_relative_to(sysconfig.get_path("purelib"))
    return set(_distributions().get(top, ())) if installed and top != "hayek" else set()


def _owners(roots: set[str], spec: ModuleSpec) -> set[str]:
    return {owner for root in roots for owner in _libraries(root, spec)}


_distributions = cache(packages_distributions)


@lru_cache(2000)
def _parse(data: bytes, suffix: str, package: str, options: frozenset[str]) -> Source:
    """Comments and layout do not count."""
    try:
        tree = ast.parse(data) if suffix == ".py" else None
    except SyntaxError:
        tree = None
    if tree is None:
        return Source(digest(data), set(), set())
    imports, texts = set[str](), set[str]()
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value=str(text)):
                texts.add(text)
            case ast.Import():
                imports.update(alias.name for alias in node.names)
            case ast.ImportFrom():
                with suppress(ImportError):
                    origin = resolve_name("." * node.level + (node.module or ""), package)
                    imports.update([origin, *(f"{origin}.{alias.name}" for alias in node.names)])
            case ast.ClassDef() if node.name in options:
                node.body = [line for line in node.body if not _declares_setting(line)]
    return Source(digest(ast.dump(tree)), imports, texts)


def _declares_setting(line: ast.stmt) -> bool:
    match line:
        case ast.AnnAssign(value=ast.Call(func=ast.Name(id="setting") | ast.Attribute(attr="setting"))):
            return True
    return False
