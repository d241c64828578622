"""Plugins by name. Each package loads on its own, so that a broken one stops nothing else."""

import inspect
import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import attrs
import pluggy

from hayek.core.errors import HayekError, unknown
from hayek.plugins import hookspecs
from hayek.plugins.hookspecs import KINDS

NAME = re.compile(r"[a-z][a-z0-9_-]*")


@attrs.frozen
class Offer:
    kind: str
    plugin: type[Any]
    package: str


class Registry:
    def __init__(self, points: Iterable[EntryPoint]) -> None:
        self.offers: list[Offer] = []
        #: (package, cause) for each entry point that did not load.
        self.broken: list[tuple[str, str]] = []
        for point in points:
            package = point.dist.name if point.dist else point.module
            try:
                self.offers += _offers(point.load(), package)
            except (Exception, SystemExit) as error:
                self.broken.append((package, f"{point.value}: {type(error).__name__}: {error}"))

    def add(self, plugin: type[Any]) -> None:
        """Offers a class that no package does. It replaces an earlier one, as when a notebook cell reruns."""
        kind = next((kind for kind, base in KINDS.items() if issubclass(plugin, base)), "language")
        _check(kind, plugin)
        if not any(offer.plugin is plugin for offer in self.offers):
            self.offers = [o for o in self.offers if (o.kind, o.plugin.name) != (kind, plugin.name)]
            self.offers.append(Offer(kind, plugin, plugin.__module__))

    def names(self, kind: str) -> list[str]:
        return sorted({offer.plugin.name for offer in self.offers if offer.kind == kind})

    def find(self, kind: str, name: str | type[Any]) -> type[Any]:
        if not isinstance(name, str):
            self.add(name)
            return self.find(kind, name.name)
        found = [offer for offer in self.offers if offer.kind == kind and offer.plugin.name == name.lower()]
        if len(found) > 1:
            packages = " and ".join(offer.package for offer in found)
            raise HayekError(f"{packages} both offer a {kind} named {name!r}; uninstall or rename one")
        if not found:
            failures = "".join(
                f". The plugin {package} failed to load: {why}" for package, why in self.broken
            )
            raise HayekError(unknown(kind, name, self.names(kind)) + failures)
        return found[0].plugin

    def listing(self) -> dict[str, list[dict[str, str]]]:
        listing: dict[str, list[dict[str, str]]] = {f"{kind}s": [] for kind in KINDS}
        errors = [{"name": package, "error": cause} for package, cause in self.broken]
        for offer in sorted(self.offers, key=lambda offer: offer.plugin.name):
            name, summary = offer.plugin.name, (inspect.getdoc(offer.plugin) or "").partition("\n")[0]
            listing[f"{offer.kind}s"].append({"name": name, "package": offer.package, "summary": summary})
            try:
                self.find(offer.kind, name)
            except HayekError as clash:
                errors.append({"name": offer.package, "error": str(clash)})
        return {**listing, "errors": errors}


@cache
def installed() -> Registry:
    return Registry(entry_points(group="hayek"))


def find_plugin(kind: str, name: str) -> type[Any]:
    return installed().find(kind, name)


def as_world(world: Any) -> tuple[Any, dict[str, object]]:
    """A name or a class stands for itself. A Gymnasium environment stands for a class, with some options."""
    if world is None or isinstance(world, str | type):
        return world, {}
    kind, options = find_plugin("world", "gymnasium").around(world)
    return kind, {f"{kind.name}.{name}": value for name, value in options.items()}


def list_plugins() -> dict[str, list[dict[str, str]]]:
    """The installed languages, worlds, learners and rules, and the errors of plugins that did not load."""
    return installed().listing()


def register[P](plugin: P) -> P:
    """Makes a plugin's class, or a Gymnasium environment, known by name in this process, with no package."""
    installed().add(as_world(plugin)[0])
    return plugin


def _offers(module: object, package: str) -> list[Offer]:
    manager = pluggy.PluginManager("hayek")
    manager.add_hookspecs(hookspecs)
    manager.register(module)
    hooks = {f"hayek_{kind}s": kind for kind in KINDS}
    callers = manager.get_hookcallers(module) or []
    if not callers:
        raise HayekError(f"it has no hook; mark one of {', '.join(hooks)} with @hayek.hookimpl")
    offers = []
    for caller in callers:
        if caller.name not in hooks:
            if all(hook.optionalhook for hook in caller.get_hookimpls()):
                continue  # meant for another version of hayek
            raise HayekError(unknown("hook", caller.name, hooks))
        for plugins in caller():
            for plugin in plugins:
                _check(hooks[caller.name], plugin)
                offers.append(Offer(hooks[caller.name], plugin, package))
    return offers


def _check(kind: str, plugin: Any) -> None:
    if not (isinstance(plugin, type) and issubclass(plugin, KINDS[kind])):
        raise HayekError(f"{plugin!r} is not a subclass of hayek.{KINDS[kind].__name__}")
    if not NAME.fullmatch(str(getattr(plugin, "name", ""))):
        raise HayekError(f"{plugin.__name__} needs a `name` of lower-case letters, digits, - and _")
    if missing := sorted(getattr(plugin, "__abstractmethods__", ())):
        raise HayekError(f"{plugin.__name__} must define {', '.join(missing)}")
    if not attrs.has(plugin.Options):
        raise HayekError(f"{plugin.__name__}.Options must be an attrs class")
