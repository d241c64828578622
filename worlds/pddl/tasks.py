"""Reads the tasks of a domain."""

from collections.abc import Iterator
from functools import partial

from hayek.core.errors import Faults, HayekError, TextError, quoted
from hayek.core.relations import MAX_OBJECTS
from hayek.core.syntax import mistake
from hayek.worlds.pddl import formulas
from hayek.worlds.pddl.formulas import conjuncts, read_atom, read_fact, read_kind
from hayek.worlds.pddl.model import EQUALS, TOTAL_COST, Atom, Domain, Fact, Kind, Task
from hayek.worlds.pddl.syntax import Definition, Formula, Section, definitions

SECTIONS = (":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length")
MOST_FAULTS = 20  # each costs a search for a similar name


def read_tasks(domain: Domain, text: str, source: str) -> list[Task]:
    """Every `(define (problem ...))` in it."""
    try:
        return [_task(domain, each) for each in definitions(text) if each.what == "problem"]
    except TextError as error:
        raise TextError(error.faults, text, source) from None


def _task(domain: Domain, definition: Definition) -> Task:
    def named(keyword: str) -> Iterator[Section]:
        return (section for section in definition.sections if section.keyword == keyword)

    for keyword, parts in named(":domain"):
        if parts != [domain.name]:
            other = quoted(parts[0]) if parts and isinstance(parts[0], str) else "another domain"
            raise mistake(keyword, f"this is a task of {other}, but the domain is {domain.name!r}")
    for section in definition.sections:
        formulas.refuse_section(section.keyword, SECTIONS)
    for keyword, parts in named(":metric"):
        if [getattr(part, "parts", part) for part in parts] != ["minimize", [TOTAL_COST]]:
            raise mistake(keyword, formulas.unsupported(formulas.NUMBERS, ":metric"))
    if not any(named(":goal")):
        raise mistake(definition.name, "this task has no `:goal`")
    objects: dict[str, Kind] = dict(domain.constants)
    for name, kind in (pair for section in named(":objects") for pair in section.parts[0]):
        if not (name.isprintable() and (name[0].isalnum() or name[0] == "_")):
            raise mistake(name, f"{quoted(name)} cannot be an object's name")
        objects[str(name)] = tuple(sorted({*objects.get(name, ()), *read_kind(kind, domain.types)}))
        if len(objects) > MAX_OBJECTS:
            raise mistake(name, f"a task may have {MAX_OBJECTS} objects at most")

    numbers, faults = dict[Fact, float](), Faults()
    atoms: dict[str, list[Atom]] = {":init": [], ":goal": []}
    read = partial(read_atom, predicates=domain.predicates, names=objects)
    for keyword, parts in (*named(":init"), *named(":goal")):
        for formula in conjuncts(parts):
            try:
                if keyword == ":init" and formula.head == EQUALS:
                    numbers[_function(formula, domain, objects)] = formulas.read_cost(formula)
                else:
                    atoms[keyword].append(read(formula))
            except HayekError as error:
                faults += getattr(error, "faults", None) or mistake(keyword, str(error)).faults
                if len(faults) >= MOST_FAULTS:
                    break
    if faults:
        raise TextError(faults)
    facts = dict.fromkeys(atom.fact for atom in atoms[":init"] if not atom.negated)
    return Task(str(definition.name), objects, tuple(facts), tuple(dict.fromkeys(atoms[":goal"])), numbers)


def _function(formula: Formula, domain: Domain, objects: dict[str, Kind]) -> Fact:
    if len(formula.parts) != 3 or not isinstance(formula.parts[1], Formula):
        raise formula.mistake("expected a cost, as in (= (distance a b) 3)")
    return read_fact(formula.parts[1], "function", domain.functions, objects)
