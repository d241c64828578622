"""Any text as LaTeX that needs no package, and about how wide it is set."""

import re
import unicodedata

ESCAPES = (
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*`"}  # which a line break or a ligature would take as its own
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
)
#: Those that LaTeX reads as they are, in its default font encoding.
NATIVE = "ßæÆœŒøØłŁ¡¿§¶©®°£€–—‘’“”†‡•"  # noqa: RUF001
MATHS = dict(
    pair.split(":")
    for pair in r"""
    ≥:\geq ≤:\leq ≠:\neq ≈:\approx ≡:\equiv ∼:\sim ∝:\propto ≪:\ll ≫:\gg ±:\pm ∓:\mp ×:\times ÷:\div ·:\cdot
    ⋅:\cdot −:- √:\surd ∞:\infty ∂:\partial ∇:\nabla ∑:\Sigma ∏:\Pi ∆:\Delta ∈:\in ∉:\notin ⊂:\subset
    ⊆:\subseteq ∪:\cup ∩:\cap ∅:\emptyset ∧:\wedge ∨:\vee ¬:\neg ∀:\forall ∃:\exists ⊕:\oplus ⊗:\otimes
    →:\rightarrow ←:\leftarrow ↔:\leftrightarrow ⇒:\Rightarrow ↑:\uparrow ↓:\downarrow ′:' ℓ:\ell ⁄:/
    ∘:\circ
    α:\alpha β:\beta γ:\gamma δ:\delta ε:\varepsilon ζ:\zeta η:\eta θ:\theta ι:\iota κ:\kappa λ:\lambda μ:\mu
    ν:\nu ξ:\xi ο:o π:\pi ρ:\rho ς:\varsigma σ:\sigma τ:\tau υ:\upsilon φ:\varphi χ:\chi ψ:\psi ω:\omega
    Γ:\Gamma Δ:\Delta Θ:\Theta Λ:\Lambda Ξ:\Xi Π:\Pi Σ:\Sigma Υ:\Upsilon Φ:\Phi Ψ:\Psi Ω:\Omega
    """.split()  # noqa: RUF001, SIM905
)
ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
SHIFTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}

#: In points at 8 pt, and never too little.
WIDTHS = dict.fromkeys(" .,:;!'|[]il", 2.9) | dict.fromkeys("()-fjtrsI", 3.4)
WIDTHS |= dict.fromkeys("0123456789aceogz/", 4.3) | dict.fromkeys("bdhknpquvxy", 4.8)
WIDTHS |= dict.fromkeys("MW", 8.8)
OTHER_ASCII, SYMBOL = 7.1, 11.5


def characters(text: str) -> list[tuple[str, float]]:
    """Each as LaTeX, with its width."""
    return [_character(letter) for letter in unicodedata.normalize("NFC", text)]


def escaped(text: str) -> str:
    return joined([written for written, _ in characters(text)])


def joined(pieces: list[str]) -> str:
    return re.sub("-(?=-)", "-{}", "".join(pieces))


def width(text: str) -> float:
    return sum(own for _, own in characters(text))


def _character(letter: str) -> tuple[str, float]:
    if letter.isascii():
        return ESCAPES.get(letter, letter), WIDTHS.get(letter, OTHER_ASCII)
    if letter in MATHS or letter in NATIVE:
        return f"${MATHS[letter]}$" if letter in MATHS else letter, SYMBOL
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and all(mark in ACCENTS for mark in marks):
        written, wide = _character(base)
        for mark in marks:
            written = f"\\{ACCENTS[mark]}{{{written}}}"
        return written, wide
    if (plain := unicodedata.normalize("NFKC", letter)) != letter:
        shift = SHIFTS.get(unicodedata.decomposition(letter).partition(" ")[0], "")
        return f"{shift}{{{escaped(plain)}}}", width(plain)
    number = f"[U+{ord(letter):04X}]"  # the default fonts have no such letter
    return escaped(number), width(number)
