"""The methods of the paper's appendix A, and a random policy."""

from hayek.core.learner import Learner
from hayek.core.plugin import hookimpl
from hayek.learners.rivals.chance import RandomPolicy
from hayek.learners.rivals.evolution import GeneticProgramming, HillClimbing
from hayek.learners.rivals.maxexpr import MaxExpr
from hayek.learners.rivals.td import TemporalDifference


@hookimpl
def hayek_learners() -> list[type[Learner]]:
    return [GeneticProgramming, HillClimbing, TemporalDifference, MaxExpr, RandomPolicy]
