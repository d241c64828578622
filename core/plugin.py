"""What worlds, languages and learners have in common."""

from collections.abc import Mapping
from typing import Any, ClassVar

import pluggy

from hayek.core.options import NoOptions, Value

hookimpl = pluggy.HookimplMarker("hayek")


class Plugin:
    name: ClassVar[str]
    Options: ClassVar[type[Any]] = NoOptions
    #: Settings by preset name, for `--preset`.
    presets: ClassVar[Mapping[str, Mapping[str, Value]]] = {}
    #: Settings of the learner and of training that suit this plugin. They replace the defaults.
    #: A world or a learner reaches other plugins only as `plugin.setting` or `edits.setting`.
    suits: ClassVar[Mapping[str, Value]] = {}
