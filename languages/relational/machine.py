"""Fires an agent's first rule that applies, again and again, and then bids.

A rule applies under the first binding whose action leads to a state that this plan has not been in. A plan
ends when no rule applies or when it has long met no further goal, and it is cut back to where most were met.

The code is a header, the predicates that change, the rules, and then 0. A rule is a header and its query;
one that heads `toward` something has a second query, for one step of the way.
"""

from functools import cache

from hayek.core.kernels.primitives import integers, kernel, real_at, routine
from hayek.core.language import ABSTAIN, Run
from hayek.core.relations import MAX_OBJECTS, Relations, bookmark, rewind
from hayek.core.state import LIMIT, MOVES, RUNNING, SOLVED, SPENT, STATUS, Cells
from hayek.core.vocabulary import Call
from hayek.languages.relational.matching import (
    FRAME,
    GOAL_LIST,
    MIND,
    OUT_OF_FUEL,
    STAMP,
    STAMPS,
    STEPS,
    begin,
    leave_details,
    matcher,
    matters,
)

MEASURES = ("merit", "met", "gained", "spent", "flat")
#: Each measure's weight in the bid takes two words.
REVISITS, CUTS_BACK, LENGTH, WEIGHTS = range(4)
CHANGING = WEIGHTS + 2 * len(MEASURES)
NEXT_RULE, SCHEMA, PARAMETERS, STEP_QUERY, FROM, TO, OWN_QUERY = range(7)

MOST_MOVES = 4000  # in one plan; the next auction goes on from there
MAX_STEPS = 300_000_000  # in one plan: about a second
TRAIL = 32_768
STEPS_PER_ACTION = 100
BREVITY = 1e-8  # a rule or a test, in actions: only enough to break a tie

# One plan's memory, after the matcher's: its hash, a set of those that it has had, and the search for a way.
HASH, SEEN_MASK, ROUTE, SEEN = range(MIND, MIND + 4)
REACHED = SEEN + 2 * 4096
QUEUE = REACHED + MAX_OBJECTS
MEMORY = QUEUE + MAX_OBJECTS

#: For a rule's query, for a step of the way, and for the tests at its end.
Frames = tuple[Cells, Cells, Cells]


@kernel
def place_seen(mind: Cells, key: int) -> int:
    """Where a hash is in the set, or else the free place for it. The set holds each plus 1."""
    place = key & mind[SEEN_MASK]
    while mind[SEEN + place] and mind[SEEN + place] != key + 1:
        place = (place + 1) & mind[SEEN_MASK]
    return SEEN + place


@kernel
def clear(mind: Cells, objects: int, moves: int) -> None:
    mind[STEPS] = mind[STAMP] = mind[HASH] = mind[ROUTE] = 0
    size = 16
    while size < 2 * moves + 2:
        size *= 2
    for place in range(SEEN, SEEN + size):
        mind[place] = 0
    for thing in range(objects):
        mind[STAMPS + thing] = mind[REACHED + thing] = 0
    mind[SEEN_MASK], mind[SEEN] = size - 1, 1


@kernel
def bid_of(code: Cells, start: int, state: Cells, goals: int, met: int, before: int, spent: int) -> float:
    """Merit ranks plans by the goals met, then by the actions so far, and then by the program's length."""
    effort = (state[SPENT] + code[start + LENGTH] * BREVITY) / (state[LIMIT] + 2)  # below 1 in an overrun
    weights = start + WEIGHTS
    bid = real_at(code, weights) * (met + 1 - effort) / (goals + 1)
    bid += (real_at(code, weights + 2) * met + real_at(code, weights + 4) * (met - before)) / max(1, goals)
    return bid + real_at(code, weights + 6) * spent / (state[LIMIT] + 1) + real_at(code, weights + 8)


@cache
def machine(view: Relations) -> Run:
    advance, objects, goals, met = matcher(view), view.objects, view.goals, view.met
    change, take, undo = view.change, view.take, view.undo

    @routine
    def is_new(state: Cells, code: Cells, start: int, rule: int, values: Cells, mind: Cells) -> int:
        """The action's change to the hash, or 0 if it leads nowhere new."""
        key = change(state, code[rule + SCHEMA], values)
        mind[STEPS] += 10
        return key if code[start + REVISITS] or not mind[place_seen(mind, mind[HASH] ^ key)] else 0

    @routine
    def carry(code: Cells, rule: int, query: int, source: Cells, frame: Cells) -> None:
        """Begins a query with the objects that travel, and the place where they are."""
        begin(code, query, frame)
        for variable in range(code[rule + PARAMETERS]):
            if matters(code, rule + OWN_QUERY, variable):
                frame[variable] = source[variable]

    @routine
    def head_off(state: Cells, code: Cells, start: int, rule: int, frames: Frames, mind: Cells) -> int:
        """Seeks, breadth first, the nearest place where the tests hold, and leaves the first step to it."""
        found, steps, tests = frames
        query, here, to = rule + code[rule + STEP_QUERY], found[code[rule + FROM]], code[rule + TO]
        mind[ROUTE] += MAX_OBJECTS  # a place is reached if it has this stamp, plus the first step to it
        mind[REACHED + here], mind[QUEUE], head, tail = mind[ROUTE], here, 0, 1
        while head < tail:
            place, head = mind[QUEUE + head], head + 1
            carry(code, rule, query, found, steps)
            steps[code[rule + FROM]] = place
            while advance(state, code, steps, mind):
                there = steps[to]
                if mind[REACHED + there] >= mind[ROUTE] or (
                    place == here and not is_new(state, code, start, rule, steps, mind)
                ):
                    continue
                mind[REACHED + there] = mind[ROUTE] + there if place == here else mind[REACHED + place]
                mind[QUEUE + tail], tail = there, tail + 1
                carry(code, rule, rule + OWN_QUERY, found, tests)
                tests[to] = there
                if advance(state, code, tests, mind):
                    carry(code, rule, query, found, steps)
                    steps[to] = mind[REACHED + there] - mind[ROUTE]
                    return (
                        is_new(state, code, start, rule, steps, mind)
                        if advance(state, code, steps, mind)
                        else 0
                    )
        return 0

    @kernel
    def fire(
        call: Call, code: Cells, start: int, state: Cells, frames: Frames, mind: Cells, trail: Cells, end: int
    ) -> int:
        """Takes one action, and adds its objects, its rule and its receipt to the trail. Returns its end."""
        rule = start + CHANGING + 1 + 2 * code[start + CHANGING]
        while code[rule + NEXT_RULE]:
            far = code[rule + STEP_QUERY] != 0
            mind[OUT_OF_FUEL] = mind[STEPS] + (500 + 100 * objects(state)) * (10 if far else 1)
            begin(code, rule + OWN_QUERY, frames[0])
            while advance(state, code, frames[0], mind):
                values, mark = frames[1] if far else frames[0], bookmark(state)
                key = (
                    head_off(state, code, start, rule, frames, mind)
                    if far
                    else is_new(state, code, start, rule, values, mind)
                )
                receipt = take(call, state, code[rule + SCHEMA], values) if key else 0
                if receipt:
                    mind[HASH], length = mind[HASH] ^ key, code[rule + PARAMETERS]
                    mind[place_seen(mind, mind[HASH])] = mind[HASH] + 1
                    for place in range(length):
                        trail[end + place] = values[place]
                    trail[end + length], trail[end + length + 1] = rule, receipt
                    return end + length + 2
                if key:
                    rewind(state, mark)
                leave_details(code, frames[0])
            rule += code[rule + NEXT_RULE]
        return end

    @kernel
    def run(call: Call, code: Cells, start: int, state: Cells) -> tuple[float, int]:
        if objects(state) > MAX_OBJECTS:
            return ABSTAIN, 1
        frames = integers(FRAME), integers(FRAME), integers(FRAME)
        mind, trail = integers(MEMORY), integers(TRAIL)
        # With none left, one action more ends the instance at its limit.
        allowed, patience = max(1, min(MOST_MOVES, state[LIMIT] - state[SPENT])), 30 + 4 * objects(state)
        clear(mind, objects(state), allowed)
        mind[GOAL_LIST], spent, moves, before = start + CHANGING, state[SPENT], state[MOVES], met(state)
        most, best, kept, mark = before, 0, 0, bookmark(state)
        actions = end = 0
        while (
            state[STATUS] == RUNNING and actions < min(allowed, best + patience) and mind[STEPS] < MAX_STEPS
        ):
            earlier, end = end, fire(call, code, start, state, frames, mind, trail, end)
            if end == earlier:
                break
            actions += 1
            if met(state) > most:
                most, best, kept, mark = met(state), actions, end, bookmark(state)
            if end > TRAIL - FRAME or state[MOVES] - moves > 2 * MOST_MOVES:
                break
        if best and code[start + CUTS_BACK] and state[STATUS] != SOLVED:
            while end > kept:
                rule, receipt = trail[end - 2], trail[end - 1]
                end -= 2 + code[rule + PARAMETERS]
                for place in range(code[rule + PARAMETERS]):
                    frames[0][place] = trail[end + place]
                undo(state, code[rule + SCHEMA], frames[0], receipt)
            rewind(state, mark)
        bid = bid_of(code, start, state, goals(state), met(state), before, state[SPENT] - spent)
        return bid, mind[STEPS] + STEPS_PER_ACTION * actions

    return run
