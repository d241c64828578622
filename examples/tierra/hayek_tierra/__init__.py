"""A Tierra-like assembler language, in the manner of the paper's Hayek2."""

import hayek
from hayek_tierra.language import Tierra


@hayek.hookimpl
def hayek_languages() -> list[type[Tierra]]:
    return [Tierra]
