"""Names come from files and plugins, and must stay text."""

import re


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&!#|~]", r"\\\g<0>", text)


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"
