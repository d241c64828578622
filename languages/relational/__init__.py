"""Rules over a world's objects, facts and goals."""

from typing import Any

from hayek.core.language import Language
from hayek.core.plugin import hookimpl
from hayek.languages.relational.language import Relational


@hookimpl
def hayek_languages() -> list[type[Language[Any]]]:
    return [Relational]
