"""Typed S-expressions: the paper's Hayek3."""

from typing import Any

from hayek.core.language import Language
from hayek.core.plugin import hookimpl
from hayek.languages.sexpr.language import SExpressions


@hookimpl
def hayek_languages() -> list[type[Language[Any]]]:
    return [SExpressions]
