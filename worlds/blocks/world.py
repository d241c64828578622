"""Copy stack 0 onto stack 1, moving one block at a time among stacks 1 to 3, and say done.

An instance of size n has a goal of n blocks in k colours, and the same blocks dealt at random to the
other stacks. Saying done when stack 1 equals the goal pays n. Saying it sooner, or taking more than
10 n log3(k) grabs and drops, ends the instance with nothing. An impossible action does nothing and is free.
"""

from random import Random

from attrs import frozen

from hayek.core.drawing import label, picture, tile
from hayek.core.options import setting
from hayek.core.state import State
from hayek.core.vocabulary import Action, Choice, Number, Primitive, Sense, TextView, Vocabulary
from hayek.core.world import World
from hayek.worlds.blocks import relations, table
from hayek.worlds.blocks.notation import colour_names, read_stacks

MAX_SIZE = 10_000
TALLEST_DRAWN = 30


@frozen
class BlocksOptions:
    colours: int = setting(3, "How many colours the blocks come in.", low=2, high=MAX_SIZE)
    num_correct: bool = setting(True, "Offer `num-correct`: how far up stack 1 agrees with the goal.")
    top_senses: bool = setting(False, "Offer `top`, a stack's highest block, and `hand`, the block held.")
    partial_reward: bool = setting(False, "Also pay 1 each time that more blocks are correct than ever.")
    auto_done: bool = setting(False, "The world says done, when a drop completes the goal.")


class Blocks(World):
    """Copy a stack of coloured blocks, using two spare stacks."""

    name = "blocks"
    Options = BlocksOptions
    options: BlocksOptions
    sizes = (2, 5, 10, 20, 50, 100, 200)
    suits = {"stretch": 1000}  # some solvers need a number of moves that grows faster than the limit
    max_size = MAX_SIZE
    key = "Stack 1 must come to equal the goal. A tile is a block, named by its colour; the hand holds one."

    def __init__(self, options: BlocksOptions | None = None) -> None:
        super().__init__(options)
        self.names = colour_names(self.options.colours)
        colour = Choice("colour", ("empty", *self.names))
        stack, movable, level = Number(0, 3), Number(1, 3), Number(0, 7)
        senses = [Sense("look", table.look, (stack, level), colour, doc="The colour in a stack at a height.")]
        if self.options.num_correct:
            senses += [Sense("num-correct", table.num_correct, (), level, doc="How far up stack 1 is right.")]
        if self.options.top_senses:
            senses += [
                Sense("top", table.top, (stack,), colour, doc="A stack's top block."),
                Sense("hand", table.hand, (), colour, doc="The block held."),
            ]
        drop: Primitive = table.drop_for_reward if self.options.partial_reward else table.drop
        actions = [Action("grab", table.grab, (movable,), doc="Takes a stack's top block, if none is held.")]
        dropping = "Puts the block held on a stack."
        if self.options.auto_done:
            actions += [Action("drop", table.judged(drop), (movable,), doc=dropping)]
        else:
            actions += [
                Action("drop", drop, (movable,), doc=dropping),
                Action("done", table.done, counted=False, final=True, doc="Claims that stack 1 is the goal."),
            ]
        text = TextView(table.STACKS, self.names, table.height, table.symbol)
        view = relations.view(self.names, not self.options.auto_done, self.options.num_correct)
        self.vocabulary = Vocabulary(actions, senses, text, relations=view)
        if type(self).deal is Blocks.deal:
            self.redeal = table.redealing(self.options.colours)

    def deal(self, size: int, rng: Random) -> State:
        random, colours = rng.random, self.options.colours
        goal = [1 + int(random() * colours) for _ in range(size)]
        stacks: list[list[int]] = [goal, [], [], []]
        for block in sorted(goal, key=lambda _: random()):
            stacks[1 + int(random() * 3)].append(block)
        return table.lay_out(stacks, colours)

    def top_reward(self, size: int) -> float:
        return size * (2.0 if self.options.partial_reward else 1.0)

    def read(self, line: str) -> State:
        return table.lay_out(read_stacks(line, self.names, self.max_size), self.options.colours)

    def write(self, state: State) -> str:
        held = table.hand(state)
        return super().write(state) + (f" holding {self.names[held - 1]}" if held else "")

    def draw(self, state: State) -> str:
        stacks = self.groups(state)
        if len(stacks[0]) > TALLEST_DRAWN:
            return self.write(state)
        width = len(self.names[-1]) + 2
        rows = [
            "".join((stack[level] if level < len(stack) else "").center(width) for stack in stacks)
            for level in reversed(range(len(stacks[0])))
        ]
        if held := table.hand(state):
            rows[0] += f" hand: {self.names[held - 1]}"
        rows += ["-" * width * table.STACKS, "".join(str(n).center(width) for n in range(table.STACKS))]
        return "\n".join(row.rstrip() for row in rows)

    def svg(self, state: State) -> str:
        stacks, held = self.groups(state), table.hand(state)
        ground = len(stacks[0])
        shapes = [tile(8, 0, self.names[held - 1], held - 1, 1.8)] if held else []
        for number, stack in enumerate(stacks):
            for level, name in enumerate(stack, 1):
                shapes.append(tile(2 * number, ground - level, name, self.names.index(name), 1.8))
            shapes.append(label(2 * number + 0.9, ground, str(number or "goal")))
        return picture(10, ground + 1, [*shapes, label(8.9, ground, "hand")])
