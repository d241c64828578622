"""The cells of Rush Hour and the kernels on them. Car 0 is the red one, and way 1 is right or down.

The grid has a wall all round it. Only the cars' places tell states apart: moving the pointer leads nowhere.
"""

from functools import lru_cache

from hayek.core.kernels.primitives import kernel
from hayek.core.state import HEADER, IDENTITY, POINTS, SCENERY, SIZE, SOLVED, STATUS, Cells, State, new_state
from hayek.worlds.rushhour.board import Board, Car

KEPT = 8  # cars on the stack: a further push loses the oldest
POINTER, DEPTH, COVERED, TOP, STACK = range(HEADER, HEADER + 5)
GRID = STACK + KEPT
FREE, WALL = -1, -2
SPOTS = 24  # bits in a car's tracks, which follow the grid. The middle one is where it began.
# In the scenery
SIDE, RANDOM_MOVES, WORTH, CARS = range(4)
STRIDE, LENGTH, START, NAME, PER_CAR = range(5)
MILLIONTHS = 10**6

SIGHTS = ("free", "car", "wall")
SYMBOLS = ("x", "o", "r", "c", "p")  # wall, empty, the red car, another, and the one pointed at


def lay_out(board: Board, random_moves: int, worth: float = 1.0) -> State:
    grid, places = list(_bare_grid(board.side, board.walls)), []
    scenery = [board.side, random_moves, round(worth * MILLIONTHS)]
    for number, car in enumerate(board.cars):
        rear, stride = _index(board.side, car.row, car.column), board.side + 1 if car.upright else 1
        grid[rear : rear + car.length * stride : stride] = [number] * car.length
        places.append(GRID + rear)
        scenery += stride, car.length, GRID + rear, int.from_bytes(car.name.encode())
    counters = [0] * (GRID - HEADER) + grid + [1 << SPOTS // 2] * len(places)
    return new_state(
        counters + places,
        size=len(places),
        limit=100 + random_moves // 100,
        auctions=10 + random_moves // 1000,
        scenery=scenery,
        counters=len(counters),
    )


def board_of(state: State) -> Board:
    side, cars = scenic(state, SIDE), []
    for car in range(state[SIZE]):
        row, column = divmod(rear(state, car) - GRID - 1, side + 1)
        cars.append(Car(name_of(state, car), row - 1, column, length(state, car), stride(state, car) > 1))
    places = [(row, column) for row in range(side) for column in range(side)]
    return Board(side, tuple(cars), tuple(at for at in places if state[GRID + _index(side, *at)] == WALL))


def name_of(state: State, car: int) -> str:
    return scenic(state, CARS + PER_CAR * car + NAME).to_bytes(3).lstrip(b"\0").decode()


def _index(side: int, row: int, column: int) -> int:
    return (row + 1) * (side + 1) + column + 1


@lru_cache
def _bare_grid(side: int, walls: tuple[tuple[int, int], ...]) -> tuple[int, ...]:
    grid = [WALL] * (side + 1) * (side + 2)
    for row in range(side):
        for column in range(side):
            grid[_index(side, row, column)] = WALL if (row, column) in walls else FREE
    return tuple(grid)


@kernel
def scenic(state: Cells, offset: int) -> int:
    return state[state[SCENERY] + offset]


@kernel
def rear(state: Cells, car: int) -> int:
    return state[state[IDENTITY] + car]


@kernel
def stride(state: Cells, car: int) -> int:
    return scenic(state, CARS + PER_CAR * car + STRIDE)


@kernel
def length(state: Cells, car: int) -> int:
    return scenic(state, CARS + PER_CAR * car + LENGTH)


@kernel
def facing(state: Cells, car: int, way: int) -> tuple[int, int]:
    """The cell just past one end of a car, and the step to the next."""
    step = stride(state, car)
    return (rear(state, car) + length(state, car) * step, step) if way else (rear(state, car) - step, -step)


@kernel
def drive(state: Cells, car: int, way: int) -> int:
    cell, step = facing(state, car, way)
    if state[cell] != FREE:
        return 0
    state[cell], state[cell - length(state, car) * step] = car, FREE
    state[state[IDENTITY] + car] += step
    offset = (rear(state, car) - scenic(state, CARS + PER_CAR * car + START)) // stride(state, car)
    tracks, spot = state[IDENTITY] - state[SIZE] + car, 1 << SPOTS // 2 + offset
    if not state[tracks] & spot:
        state[tracks] |= spot
        state[COVERED] += 1
    if car == 0 and way and state[cell + 1] == WALL:
        state[STATUS] = SOLVED
        state[POINTS] += 1
    return 1


@kernel
def blocker(state: Cells, way: int, skip: int) -> int:
    """The first car in the pointed car's way, or with `skip` the second; or else WALL."""
    cell, step = facing(state, state[POINTER], way)
    passed = FREE
    while True:
        found = state[cell]
        if found != FREE and found != passed:
            if found == WALL or not skip:
                return found
            passed, skip = found, 0
        cell += step


@kernel
def point_at(state: Cells, car: int) -> int:
    if car == WALL:
        return 0
    state[TOP] = (state[TOP] + 1) & (KEPT - 1)
    state[STACK + state[TOP]], state[POINTER] = state[POINTER], car
    state[DEPTH] = min(state[DEPTH] + 1, KEPT)
    return 1


@kernel
def move(state: Cells, way: int) -> int:
    return drive(state, state[POINTER], way)


@kernel
def push(state: Cells, way: int) -> int:
    return point_at(state, blocker(state, way, 0))


@kernel
def push2(state: Cells, way: int) -> int:
    return point_at(state, blocker(state, way, 1))


@kernel
def pop(state: Cells) -> int:
    """Under the stack lies the red car, so that the pointer is never lost."""
    if state[DEPTH] == 0:
        away, state[POINTER] = state[POINTER] != 0, 0
        return int(away)
    state[POINTER] = state[STACK + state[TOP]]
    state[TOP], state[DEPTH] = (state[TOP] - 1) & (KEPT - 1), state[DEPTH] - 1
    return 1


@kernel
def ahead(state: Cells, way: int) -> int:
    found = state[facing(state, state[POINTER], way)[0]]
    return 1 if found >= 0 else 0 if found == FREE else 2


@kernel
def depth(state: Cells) -> int:
    return state[DEPTH]


@kernel
def covered(state: Cells) -> int:
    """How many new spots the cars have stood on since the instance began, in all."""
    return state[COVERED]


@kernel
def escaped(state: Cells) -> int:
    return int(state[STATUS] == SOLVED)


@kernel
def lane_length(state: Cells, group: int) -> int:
    return scenic(state, SIDE)


@kernel
def lane_symbol(state: Cells, group: int, at: int) -> int:
    """Group 0 is the red car's row, and group 1 the row or column of the car pointed at."""
    car, width = state[POINTER] if group else 0, scenic(state, SIDE) + 1
    row, column = divmod(rear(state, car) - GRID - 1, width)
    found = state[GRID + 1 + (row * width + at if stride(state, car) == 1 else (at + 1) * width + column)]
    return 4 if found == state[POINTER] else 2 + min(found, 1)
