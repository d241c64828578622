"""Finds, one after another, the bindings under which a query's literals hold.

It binds the literal with the fewest facts first, and backtracks on a stack, since kernels cannot recurse.
A query is its number of variables and of literals, two words with a bit for each variable that matters, and
the literals. A literal is a relation, whether it is negated, its arity, and its terms.
"""

from collections.abc import Callable

from hayek.core.derived.syntax import MAX_VARIABLES
from hayek.core.kernels.primitives import kernel, routine
from hayek.core.relations import ALL, GOAL, MAX_ARITY, MAX_OBJECTS, WANTED, Relations, relation
from hayek.core.state import Cells

MAX_LITERALS = 256
#: A term is a variable's number, this, or ~n for the object n.
ANY = MAX_VARIABLES
UNBOUND = -1
#: Relations that are worked out here, from the first place of the goals or from the last.
SETTLED, SETTLED_LAST = -1, -2

VARIABLES, LITERALS, MATTERS, FIRST_LITERAL, HALF = 0, 1, 2, 4, 30
RELATION, NEGATED, ARITY, TERMS = range(4)

# A frame holds one search: the variables' values, the literals with those that are done first, and a level
# for each literal that is binding.
QUERY, DEPTH, RESUMES, ORDER = range(ANY + 1, ANY + 5)
LEVELS = ORDER + MAX_LITERALS
DONE, PLACE, THING, FACT, BINDS, LEVEL = range(6)
FRAME = LEVELS + LEVEL * (MAX_VARIABLES + 1)

# What the searches of one plan share. GOAL_LIST is where the code lists the predicates that change.
STEPS, OUT_OF_FUEL, GOAL_LIST, STAMP, STAMPS = range(5)
WAITING = STAMPS + MAX_OBJECTS
MIND = WAITING + MAX_OBJECTS

#: `advance(state, code, frame, mind)` goes on to the next binding, if there is one.
Advance = Callable[[Cells, Cells, Cells, Cells], bool]


@routine
def begin(code: Cells, query: int, frame: Cells) -> None:
    """Variables may be given values after this."""
    frame[QUERY], frame[DEPTH], frame[RESUMES], frame[ANY], frame[LEVELS + DONE] = query, 0, 0, UNBOUND, 0
    for variable in range(code[query + VARIABLES]):
        frame[variable] = UNBOUND
    literal = query + FIRST_LITERAL
    for place in range(ORDER, ORDER + code[query + LITERALS]):
        frame[place], literal = literal, literal + TERMS + code[literal + ARITY]


@kernel
def matters(code: Cells, query: int, variable: int) -> bool:
    return 0 <= variable < MAX_ARITY and code[query + MATTERS + variable // HALF] >> variable % HALF & 1 != 0


@kernel
def value_of(frame: Cells, term: int) -> int:
    return frame[term] if term >= 0 else ~term


@kernel
def unbind(code: Cells, frame: Cells, level: int) -> None:
    literal = frame[ORDER + frame[level + DONE]]
    for place in range(code[literal + ARITY]):
        if frame[level + BINDS] >> place & 1:
            frame[code[literal + TERMS + place]] = UNBOUND


@kernel
def leave_details(code: Cells, frame: Cells) -> None:
    """Passes over the bindings that differ from the latest only in variables that do not matter."""
    while frame[DEPTH]:
        level = LEVELS + LEVEL * (frame[DEPTH] - 1)
        literal = frame[ORDER + frame[level + DONE]]
        for place in range(code[literal + ARITY]):
            if frame[level + BINDS] >> place & 1 and matters(
                code, frame[QUERY], code[literal + TERMS + place]
            ):
                return
        unbind(code, frame, level)
        frame[DEPTH] -= 1


@kernel
def swap(frame: Cells, one: int, other: int) -> None:
    frame[ORDER + one], frame[ORDER + other] = frame[ORDER + other], frame[ORDER + one]


def matcher(view: Relations) -> Advance:
    count, following, argument = view.count, view.following, view.argument

    @routine
    def is_settled(state: Cells, code: Cells, mind: Cells, thing: int, last: bool) -> bool:
        """No goal that begins with it is open, and the other objects of those goals are settled too."""
        mind[STAMP] += 1
        mind[STAMPS + thing], mind[WAITING], waiting, listing = mind[STAMP], thing, 1, mind[GOAL_LIST]
        while waiting:
            waiting -= 1
            thing = mind[WAITING + waiting]
            for entry in range(listing + 1, listing + 1 + 2 * code[listing], 2):
                arity, goals = code[entry + 1], relation(code[entry], GOAL)
                own = arity - 1 if last else 0
                if following(state, relation(code[entry], WANTED), own, thing, 0):
                    return False
                fact = following(state, goals, own, thing, 0)
                while fact:
                    for place in range(arity):
                        other = argument(state, goals, fact, place)
                        if mind[STAMPS + other] != mind[STAMP]:
                            mind[STAMPS + other], mind[WAITING + waiting] = mind[STAMP], other
                            waiting += 1
                    fact = following(state, goals, own, thing, fact)
            mind[STEPS] += 2
            mind[OUT_OF_FUEL] += 2  # it is dear in a tall tower, but it ends
        return True

    @kernel
    def fits(state: Cells, code: Cells, frame: Cells, literal: int, fact: int, binds: int) -> bool:
        """Binds the places in `binds`, and compares the others."""
        for place in range(code[literal + ARITY]):
            term, thing = code[literal + TERMS + place], argument(state, code[literal], fact, place)
            if binds >> place & 1:
                frame[term] = thing
            elif term != ANY and value_of(frame, term) != thing:
                return False
        return True

    @kernel
    def choose(state: Cells, code: Cells, frame: Cells, mind: Cells, level: int) -> int:
        """Checks the literals that are bound, and sets the level up. Returns how many are left, or -1."""
        done, literals = frame[level + DONE], code[frame[QUERY] + LITERALS]
        best, fewest, best_place, best_thing = -1, 2**62, ALL, 0
        for at in range(done, literals):
            literal = frame[ORDER + at]
            own, negated, is_open = code[literal + RELATION], code[literal + NEGATED] != 0, False
            size, place, thing = count(state, own, ALL, 0) if own >= 0 else 2**62, ALL, 0
            for each in range(code[literal + ARITY]):
                term = code[literal + TERMS + each]
                value = value_of(frame, term)
                if value == UNBOUND:
                    is_open |= term != ANY
                elif own < 0:
                    thing = value
                elif count(state, own, each, value) <= size:
                    size, place, thing = count(state, own, each, value), each, value
            mind[STEPS] += 2
            if is_open:
                if size == 0 and not negated:
                    return -1
                if size < fewest and not negated:
                    best, fewest, best_place, best_thing = at, size, place, thing
                continue
            if own < 0:
                found = is_settled(state, code, mind, thing, own == SETTLED_LAST)
            else:
                fact = following(state, own, place, thing, 0)
                while fact and not fits(state, code, frame, literal, fact, 0):
                    fact = following(state, own, place, thing, fact)
                found = fact != 0
            if found == negated:
                return -1
            swap(frame, done, at)
            best, done = at if best == done else best, done + 1
        if done < literals:
            swap(frame, done, best)
            literal, binds = frame[ORDER + done], 0
            for each in range(code[literal + ARITY]):
                term = code[literal + TERMS + each]
                if term != ANY and value_of(frame, term) == UNBOUND:
                    binds, frame[term] = binds | 1 << each, 0  # so that a repeat of it is compared
            frame[level + DONE], frame[level + PLACE], frame[level + THING] = done, best_place, best_thing
            frame[level + FACT], frame[level + BINDS] = 0, binds
        return literals - done

    @routine
    def advance(state: Cells, code: Cells, frame: Cells, mind: Cells) -> bool:
        deeper, frame[RESUMES] = frame[RESUMES] == 0, 1
        while mind[STEPS] < mind[OUT_OF_FUEL]:
            if deeper:
                left = choose(state, code, frame, mind, LEVELS + LEVEL * frame[DEPTH])
                if left == 0:
                    return True
                frame[DEPTH] += left > 0
            if frame[DEPTH] == 0:
                break
            level = LEVELS + LEVEL * (frame[DEPTH] - 1)
            literal, fact = frame[ORDER + frame[level + DONE]], frame[level + FACT]
            while True:
                fact = following(state, code[literal], frame[level + PLACE], frame[level + THING], fact)
                mind[STEPS] += 1
                if not fact or fits(state, code, frame, literal, fact, frame[level + BINDS]):
                    break
            deeper, frame[level + FACT], frame[level + LEVEL + DONE] = (
                fact != 0,
                fact,
                frame[level + DONE] + 1,
            )
            if not deeper:
                unbind(code, frame, level)
                frame[DEPTH] -= 1
        return False

    return advance
