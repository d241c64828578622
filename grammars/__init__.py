"""The Lark grammars: one for each built-in language, and one for the population file."""

from importlib.resources import files


def grammar(name: str) -> str:
    return files(__name__).joinpath(f"{name}.lark").read_text(encoding="utf-8")
