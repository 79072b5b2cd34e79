"""Shows Python what the public Cython interface sees."""

from cantstop cimport kernel
from cantstop.kernel cimport MAX_MOVES, Move, Position


def facts(state):
    cdef Position at
    kernel.load(&at, state)
    players, columns = range(state.rules.players), state.rules.columns
    return {
        "player": kernel.player(&at),
        "is_over": kernel.is_over(&at),
        "winners": tuple([seat for seat in players if kernel.has_won(&at, seat)]),
        "can_roll": kernel.can_roll(&at),
        "can_stop": kernel.can_stop(&at),
        "markers": {c: kernel.marker(&at, c) for c in columns if kernel.marker(&at, c)},
        "banked": tuple([
            {c: kernel.banked(&at, seat, c) for c in columns if kernel.banked(&at, seat, c)}
            for seat in players
        ]),
    }


def rolls(state):
    """Each roll's chance, and each throw's roll."""
    cdef Position at
    kernel.load(&at, state)
    return (
        [kernel.roll_chance(&at, k) for k in range(kernel.roll_count(&at))],
        [kernel.roll_of_throw(&at, k) for k in range(kernel.throw_count(&at))],
    )


def children(state):
    cdef Position at, child
    cdef Move moves[MAX_MOVES]
    kernel.load(&at, state)
    found = []
    for k in range(kernel.legal_moves(&at, moves)):
        child = at
        kernel.advance(&child, moves[k])
        found.append(((moves[k].first, moves[k].second), kernel.to_state(&child)))
    for k in range(kernel.roll_count(&at) if kernel.can_roll(&at) else 0):
        child = at
        survived = kernel.roll(&child, k)
        found.append((survived, kernel.to_state(&child)))
    if kernel.can_stop(&at):
        kernel.stop(&at)
        found.append(("stop", kernel.to_state(&at)))
    return found
