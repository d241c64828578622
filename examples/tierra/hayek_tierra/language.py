"""How programs grow. Any list of instructions is valid, so no edit needs a repair."""

from pathlib import Path
from typing import Any, ClassVar

from attrs import frozen

import hayek
from hayek_tierra import meanings

MACHINE_INSTRUCTIONS = 17


@frozen
class TierraOptions(hayek.TreeOptions):
    max_length: int = hayek.setting(
        40, "The most instructions in an evolved agent.", low=1, high=1000, tune=(8, 100)
    )
    moves: float = hayek.setting(
        0.45, "The share of random instructions that are moves.", high=1, tune=(0.2, 0.7)
    )
    senses: float = hayek.setting(0.15, "The share that are senses.", high=1, tune=(0.05, 0.3))


class Tierra(hayek.DerivedLanguage):
    """A register machine with no addresses: a jump finds the complement of the nops that follow it."""

    name = "tierra"
    Options = TierraOptions
    options: TierraOptions
    suits = {"random_share": 0.1}
    grammar = Path(__file__).with_name("tierra.lark")
    meanings: ClassVar[Any] = meanings
    memory = meanings.STACK + meanings.DEPTH
    focus = {"ax": 0, "bx": 0, "cx": 0}

    def weight(self, rule: hayek.Rule) -> float:
        moves, senses = self.options.moves, self.options.senses
        if rule.kind.name != "instruction":
            return rule.share
        shares = {"MOVE": moves * rule.share, "sense": senses}
        return shares.get(rule.name, max(0, 1 - moves - senses) / MACHINE_INSTRUCTIONS)

    def lengths(self) -> dict[str, hayek.Lengths]:
        return {"instruction": hayek.Lengths(range(1, 7), self.options.max_length)}
