"""A program is a list of instructions. Any list is valid, so mutation needs no repair."""

from array import array
from collections.abc import Callable, Iterator
from itertools import takewhile
from random import Random
from typing import Any

from attrs import frozen
from lark import Token, Transformer

import hayek
from hayek_tierra import machine

#: One of the machine's names, a sense's name, or a move of the world.
Instruction = str | hayek.Use
Program = tuple[Instruction, ...]

COMPLEMENT: dict[Instruction, Instruction] = {"nop0": "nop1", "nop1": "nop0"}
MAX_INSTRUCTIONS = 1000


@frozen
class TierraOptions:
    max_length: int = hayek.setting(
        40, "The most instructions in an evolved agent.", low=1, high=MAX_INSTRUCTIONS
    )
    moves: float = hayek.setting(0.45, "The share of random instructions that are moves.", high=1)
    senses: float = hayek.setting(0.15, "The share that are senses.", high=1)


class Reader(Transformer[Token, Any]):
    def __init__(self, vocabulary: hayek.Vocabulary) -> None:
        super().__init__()
        self._vocabulary = vocabulary
        self._bare = {name.lower(): name for name in (*machine.NAMES, *(s.name for s in vocabulary.senses))}

    def instruction(self, tokens: list[Token]) -> Instruction:
        name, actions = tokens[0].lower(), [action.name.lower() for action in self._vocabulary.actions]
        if name in actions:
            return hayek.read_move(self._vocabulary, tokens)
        if name not in self._bare:
            raise hayek.mistake(tokens[0], hayek.unknown("instruction", name, [*actions, *self._bare]))
        if len(tokens) > 1:
            raise hayek.mistake(tokens[1], f"{name} takes no operand: it works on the registers")
        return self._bare[name]

    def start(self, instructions: list[Instruction]) -> Program:
        if len(instructions) > MAX_INSTRUCTIONS:
            raise hayek.HayekError(f"a program may have {MAX_INSTRUCTIONS} instructions at most")
        return tuple(instructions)


class Tierra(hayek.Language[Program]):
    """A register machine with no addresses: a jump finds the complement of the nops that follow it."""

    name = "tierra"
    Options = TierraOptions
    options: TierraOptions
    suits = {"random_share": 0.1}
    kernel = staticmethod(machine.run)
    grammar = r"""
        start: _BREAK? instruction (_BREAK instruction)* _BREAK?
        instruction: WORD+
        WORD: /[^\s;]+/
        _BREAK: /[;\n][\s;]*/
        %ignore /[^\S\n]+/
    """

    def transformer(self) -> Reader:
        return Reader(self.vocabulary)

    def format(self, program: Program) -> str:
        return "\n".join("; ".join(map(str, program[at : at + 10])) for at in range(0, len(program), 10))

    def random(self, rng: Random) -> Program:
        return tuple(self._instruction(rng) for _ in range(rng.randint(1, 6)))

    def mutate(self, program: Program, rng: Random, donor: Callable[[], Program]) -> Program:
        """Replaces a few instructions with new ones, with a stretch of another agent, or with nothing."""
        start = rng.randint(0, len(program))
        stop = start + rng.choice((0, 0, 1, 1, 2))
        if rng.random() < 0.3:
            other = donor()
            new = other[rng.randrange(len(other)) :][: rng.randint(1, 6)]
        else:
            new = tuple(self._instruction(rng) for _ in range(rng.choice((0, 1, 1, 2, 2))))
        child = program[:start] + new + program[stop:]
        child = child if 0 < len(child) <= max(self.options.max_length, len(program)) else program
        return self.mutate(child, rng, donor) if rng.random() < 0.4 else child

    def parts(self, program: Program) -> Iterator[Program]:
        return (program[:at] + program[at + 1 :] for at in range(len(program)) if len(program) > 1)

    def encode(self, program: Program) -> bytes:
        ended = (*program, "halt", "halt")
        return array("i", [word for at in range(len(ended)) for word in self._words(ended, at)]).tobytes()

    def _instruction(self, rng: Random) -> Instruction:
        choice, senses = rng.random(), self.vocabulary.senses
        if choice < self.options.moves:
            return rng.choice(self.vocabulary.moves)
        if senses and choice < self.options.moves + self.options.senses:
            return rng.choice(senses).name
        # A world's word hides an instruction of the same name.
        return rng.choice([name for name in machine.NAMES if name not in self.vocabulary.named])

    def _words(self, program: Program, at: int) -> tuple[int, ...]:
        instruction = program[at]
        if isinstance(instruction, hayek.Use):
            return instruction.encoded
        if instruction in machine.NAMES:
            distance = _distance(program, at) if instruction in ("jmp", "jmpb") else 0
            return machine.NOP0 + machine.NAMES.index(instruction), distance, 0, 0
        number = self.vocabulary.numbers[instruction]
        takes = self.vocabulary.words[number].takes
        a, b, c, *_ = (
            *(min(len(t.values), 1023) if isinstance(t, hayek.Choice) else 0 for t in takes),
            0,
            0,
            0,
        )
        return machine.SENSE, number, a | b << 10, c


def _distance(program: Program, at: int) -> int:
    """How far a jump goes: to the nearest complement of its template, or nowhere."""
    wanted = tuple(COMPLEMENT[nop] for nop in takewhile(COMPLEMENT.__contains__, program[at + 1 :]))
    places = range(at + 1 + len(wanted), len(program)) if program[at] == "jmp" else range(at - 1, -1, -1)
    found = (place for place in places if program[place : place + len(wanted)] == wanted)
    return next(found, at + 1) - at - 1 if wanted else 0
