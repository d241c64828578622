"""The Lark grammars: one for each built-in language, and one for the population file."""

from pathlib import Path

GRAMMARS = Path(__file__).parent
