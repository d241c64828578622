"""Post production systems over a world's text."""

from typing import Any

from hayek.core.language import Language
from hayek.core.plugin import hookimpl
from hayek.languages.post.language import Post


@hookimpl
def hayek_languages() -> list[type[Language[Any]]]:
    return [Post]
