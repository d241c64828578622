"""Berger and Rosenschein's hybrid of genes, learning and parenting."""

from hayek.core.learner import Learner
from hayek.core.plugin import hookimpl
from hayek.learners.parenting.learner import Parenting


@hookimpl
def hayek_learners() -> list[type[Learner]]:
    return [Parenting]
