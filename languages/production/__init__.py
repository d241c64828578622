"""Holland-style productions over a world's senses."""

from typing import Any

from hayek.core.language import Language
from hayek.core.plugin import hookimpl
from hayek.languages.production.language import Productions


@hookimpl
def hayek_languages() -> list[type[Language[Any]]]:
    return [Productions]
