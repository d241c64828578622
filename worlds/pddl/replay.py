"""Follows a plan on sets of facts. It shares no logic with the kernels that made the plan."""

from collections.abc import Sequence

from hayek.core.errors import HayekError
from hayek.worlds.pddl.model import Atom, Domain, Fact, Task, holds, written


def replay(domain: Domain, task: Task, plan: Sequence[str]) -> float:
    """The cost of a plan that reaches the goal. In a domain without costs, each action costs 1."""
    operators = {operator.name: operator for operator in domain.operators}
    facts, cost = set(task.facts), 0.0
    for step, action in enumerate(plan, 1):
        name, *objects = action.strip("()").split()
        operator = operators[name]
        values = dict(zip(operator.parameters, objects, strict=True))
        unmet = [
            f"{values[parameter]} - {' or '.join(kind)}"
            for parameter, kind in operator.parameters.items()
            if not domain.is_a(task.objects[values[parameter]], kind)
        ]
        needs = (Atom(_filled(fact, values), negated) for fact, negated in operator.precondition)
        if unmet := unmet + [str(atom) for atom in needs if not holds(atom, facts)]:
            raise HayekError(f"the plan for {task.name} fails at step {step}: {action} needs {unmet[0]}")
        facts -= {_filled(fact, values) for fact, negated in operator.effect if negated}
        facts |= {_filled(fact, values) for fact, negated in operator.effect if not negated}
        for amount in operator.costs:
            if isinstance(amount, tuple) and (amount := _filled(amount, values)) not in task.numbers:
                raise HayekError(f"the task {task.name} gives no {written(amount)}, which {action} costs")
            cost += task.numbers[amount] if isinstance(amount, tuple) else amount
    if unmet := [str(goal) for goal in task.goals if not holds(goal, facts)]:
        raise HayekError(f"the plan for {task.name} does not reach {unmet[0]}")
    return cost if has_costs(domain) else len(plan)


def has_costs(domain: Domain) -> bool:
    return any(operator.costs for operator in domain.operators)


def _filled(fact: Fact, values: dict[str, str]) -> Fact:
    return tuple([values.get(word, word) for word in fact])
