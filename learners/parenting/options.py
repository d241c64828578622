"""The paper gives `agents`, `tested` and `delta`. The other values are our choice."""

import math
import re

from attrs import frozen

from hayek.core.curriculum import Pace
from hayek.core.errors import HayekError, quoted
from hayek.core.options import setting


def weights(delta: str) -> list[float]:
    try:
        shares = [float(word) for word in re.findall(r"[^\s,;()\[\]]+", delta)]
    except ValueError:
        shares = []
    if len(shares) != 3 or not all(0 <= share <= 1 for share in shares):
        raise HayekError(f"delta must be three weights from 0 to 1, such as 0.7,0,0.3, not {quoted(delta)}")
    if not math.isclose(sum(shares), 1, abs_tol=1e-6):
        raise HayekError(f"delta's weights must sum to 1, but {quoted(delta)} sums to {sum(shares):.7g}")
    return shares


def _plain(delta: str) -> str:
    return ",".join(f"{share:.9g}" for share in weights(delta))


@frozen
class ParentingOptions(Pace):
    delta: str = setting(
        "0.03,0.9,0.07",
        "The chances that an action is the genes', the learner's and a parent's.",
        decisive=True,
        converter=_plain,
    )
    agents: int = setting(20, "Agents in a generation.", low=2, high=1000)
    lifetime: int = setting(
        0, "The size of each generation's instance; 0 follows the curriculum.", high=10**6
    )
    tested: int = setting(1000, "Over how many of the last generations lambda is taken.", low=1, high=10**5)
    memory: int = setting(
        1, "How many perceptions an agent remembers, the present one included.", low=1, high=100
    )
    crossovers: float = setting(1.0, "Crossovers in one mating, on average.", high=1000)
    mutations: float = setting(1.0, "Mutations in one child's genes, on average.", high=1000, tune=(0.3, 10))
    learning_rate: float = setting(
        0.7, "How far a Q-value moves towards its target.", high=1, decisive=True, tune=(0.05, 0.9)
    )
    discount: float = setting(
        0.5, "What the next round's value counts for.", high=1, decisive=True, tune=(0.3, 0.95)
    )
    temperature: float = setting(5.0, "Of Boltzmann exploration, at birth.", high=1e6, decisive=True)
    cooling: float = setting(
        0.9995, "What is left of it after each round. Below 0.01, exploration stops.", high=1, decisive=True
    )
