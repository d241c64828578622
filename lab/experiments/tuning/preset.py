"""A tuned arm's settings, as a file for `--preset`."""

import json
from textwrap import wrap

from hayek.lab.experiments.design import Cell
from hayek.lab.experiments.naming import short_names
from hayek.lab.experiments.tuning.space import TUNED, is_chosen
from hayek.lab.settings import Settings

NOT_FOR_A_PRESET = {"seed"}


def write_preset(cell: Cell) -> str:
    """Under it, `train` has the arm's settings. Those that describe the task are left out."""
    assert cell.search and cell.record
    settings, best = cell.settings, cell.record.best
    usual, names = Settings.of(settings.world, settings.languages, settings.learner), short_names([settings])
    plugins = " ".join(f"--{kind} {name}" for kind, name in settings.plugins)
    heading = (
        f"For {plugins}. Tuned in {cell.search.allowance}. "
        f"This is trial {cell.record.chosen + 1}{f', {best.start}' * bool(best.start)}."
    )
    lines = [f"# {line}" for line in wrap(heading, 108, break_on_hyphens=False)]
    for section, name, value in settings.values():
        origin, before = settings.origin(section, name), getattr(usual.sections[section], name)
        if name in NOT_FOR_A_PRESET or (section[0] == "world" and origin != TUNED):
            continue
        if is_chosen(origin) or value != before:
            note = f"untuned: {as_toml(before)}" if origin == TUNED else "held fixed"
            lines.append(f"{names[section, name]} = {as_toml(value)}  # {note}")
    return "\n".join(lines) + "\n"


def as_toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{as_toml(key)} = {as_toml(own)}" for key, own in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)
