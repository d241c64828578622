"""The settings of training itself, which hold for every learner."""

from attrs import frozen

from hayek.core.options import setting


@frozen
class Training:
    seed: int = setting(0, "The same seed and instance budget give the same run.")
    attempts: int = setting(1, "How many independent learners share the budget.", low=1, high=1000)
    race: str = setting(
        "default,brisk,steady",
        "The recipes to try when a young learner stalls: presets, with commas between. Empty means no race.",
        unwritten="",
    )
    patience: float = setting(
        2e9,
        "Restart a learner after this many steps without progress; 0 means never. One with a high score or a "
        "long rise behind it gets longer. Compiled, a second is about 2e8 steps.",
    )
    stretch: int = setting(
        0,
        "A population that is perfect at the world's usual sizes is validated at this size too, and meets a "
        "`target` of 1 only if it is perfect there; 0 means never.",
    )
    target: float = setting(0.0, "Stop when the validation score reaches this; 0 means never.", high=1)
    compiled: bool = setting(True, "Compile kernels. Uncompiled they give the same results, bounds-checked.")
