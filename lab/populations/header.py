"""The settings that a population file's header stands for."""

from collections.abc import Iterable

from hayek.core.errors import Faults, HayekError
from hayek.lab.migrations import FORMAT, Past, readable, unwritten
from hayek.lab.populations.lines import Line, split_setting
from hayek.lab.populations.snapshot import PAYMENT_RULES
from hayek.lab.settings import DEFAULT_LEARNER, DEFAULT_WORLD, Settings
from hayek.plugins.hookspecs import KINDS
from hayek.plugins.registry import installed


def read_header(lines: list[Line], spoken: Iterable[str], past: Past, faults: Faults) -> Settings | None:
    """A header may come twice, as when two files are joined, if both mean the same by the world."""
    names: dict[str, list[str]] = {kind: [] for kind in KINDS}
    known, version = [], FORMAT
    for line in lines:
        with faults.at(line.number, (line.tokens[0].column or 1) if line.tokens else 1):
            if line.keyword == "format":
                version = min(version, readable(int(line.tokens[0])))
            if line.keyword in KINDS:
                name, earlier = installed().find(line.keyword, str(line.tokens[0])).name, names[line.keyword]
                if line.keyword != "language" and earlier and earlier[0] != name:
                    raise HayekError(f"this file already has the {line.keyword} {earlier[0]!r}")
                earlier.append(name)
                known.append(line)
    if any(line.keyword in ("world", "learner") and line not in known for line in lines):
        return None

    languages = [*names["language"], *(name for name in spoken if name in installed().names("language"))]
    world, learner = [*names["world"], DEFAULT_WORLD][0], [*names["learner"], DEFAULT_LEARNER][0]
    settings = unwritten(Settings.of(world, languages, learner, stored=True), header=True)
    return _with_options(settings, known, past, version, faults)


def unstated_rules(lines: list[Line]) -> frozenset[str]:
    tokens = (token for line in lines if line.keyword == "learner" for token in line.tokens[1:])
    return PAYMENT_RULES - {token.partition("=")[0].strip().lower() for token in tokens}


def _with_options(
    settings: Settings, lines: list[Line], past: Past, version: int, faults: Faults
) -> Settings:
    given = set()
    for line in lines:
        section = line.keyword, line.tokens[0].lower()
        for token in line.tokens[1:]:
            with faults.at(line.number, token.column or 1):
                key, value = split_setting(token)
                values = past.upgraded(settings, section, {key: value}, version)
                changed, names = (
                    settings.changing(section, values),
                    {name.replace("-", "_") for name in values},
                )
                if line.keyword == "learner" and not names <= changed.recorded(section).keys():
                    raise HayekError(f"{key} only affects training; give it there, with --set")
                if (section, key) not in given:
                    settings = changed
                elif line.keyword == "world" and changed != settings:
                    raise HayekError(f"this file already gives {key} another value")
                given.add((section, key))
    return settings
