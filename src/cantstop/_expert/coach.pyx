# cython: boundscheck=False, wraparound=False, cdivision=True
"""The Expert's values of a position's options, for `cantstop.analysis`."""

from cantstop._expert.inputs cimport seated
from cantstop._expert.judge cimport (
    Evaluator,
    Judge,
    Prospect,
    Worth,
    begin_judging,
    best_of,
    merit,
    prefers_stop,
)
from cantstop._expert.model cimport ModelSet
from cantstop._expert.search cimport list_turns, look_ahead, weigh_moves, weigh_stop
from cantstop._engine._kernel cimport CANDIDATES, DECIDE, ROLL, STACK, Roll, Turn, offers
from cantstop._core._rolls cimport move_of
from cantstop._core._rules cimport SETUP, Rules
from cantstop._core._state cimport State

from cantstop._core._errors import CantStopError, show
from cantstop._expert.weights import shipped_weights


def check(State state not None):
    """Refuse a position whose rules the shipped weights were not trained for."""
    evaluator_for(state.shared.rules)


def weigh(State state not None):
    """Each option as (action, move, values), best first.

    The values are each player's chance to win, or in solitaire the turns to go.
    """
    cdef const Evaluator* evaluator = evaluator_for(state.shared.rules)
    cdef const Turn* turn = &state.turn
    cdef Judge judge
    cdef Worth worth
    cdef Prospect prospect
    if turn.outcome:
        return []
    begin_judging(&judge, evaluator, &state.shared.rules.book, &state.shared.board, turn.player)
    if turn.phase == ROLL:
        look_ahead(&judge, turn, 1, &worth)
        return [("roll", None, values_of(&judge, turn, &worth))]
    if turn.phase != DECIDE:
        return ranked_moves(&judge, turn)
    weigh_stop(&judge, turn, &prospect)
    cdef bint stopping = prefers_stop(&judge, &prospect)
    if stopping and merit(&judge, &prospect.roll) > merit(&judge, &prospect.stop):
        prospect.roll = prospect.stop  # a certain bust, which the networks happen to rate higher
    stop = "stop", None, values_of(&judge, turn, &prospect.stop)
    roll = "roll", None, values_of(&judge, turn, &prospect.roll)
    return [stop, roll] if stopping else [roll, stop]


cdef list ranked_moves(const Judge* judge, const Turn* turn):
    cdef const Roll* roll = &judge.book.rolls[turn.roll]
    cdef Turn turns[CANDIDATES]
    cdef Prospect prospects[CANDIDATES]
    cdef unsigned candidates[CANDIDATES]
    cdef const Worth* worth
    cdef unsigned offered = offers(judge.book, judge.board, turn, roll)
    cdef int each, count = list_turns(judge.book, judge.board, turn, offered, turns, candidates)
    weigh_moves(judge, turns, count, prospects)
    ranked = []
    for each in range(count):
        worth = best_of(judge, &prospects[each])
        move = move_of(roll.steps[candidates[each]][0], roll.steps[candidates[each]][1])
        rank = not prospects[each].final, -merit(judge, worth), each
        ranked.append((rank, ("advance", move, values_of(judge, turn, worth))))
    return [option for _, option in sorted(ranked)]


cdef tuple values_of(const Judge* judge, const Turn* turn, const Worth* worth):
    cdef int player, players = judge.book.players
    if players == 1:
        return (1.0 + worth.of[0],)
    return tuple([
        min(max(<double>worth.of[seated(judge.book, player, players - turn.player)], 0.0), 1.0)
        for player in range(players)
    ])


cdef const Evaluator* evaluator_for(Rules rules) except NULL:
    cdef ModelSet model_set = <ModelSet?>shipped_weights()
    cdef const Evaluator* evaluator = model_set.find(&rules.book)
    if rules.hooked & ~(1u << <int>SETUP):
        reason = f"the variants {show(list(rules.variants))}"
    elif rules.book.occupied != STACK:
        reason = f"occupied={rules.occupied!r}"
    elif evaluator:
        return evaluator
    elif rules.heights != Rules().heights:
        reason = f"heights={rules.heights}"
    elif rules.markers != 3:
        reason = f"markers={rules.markers}"
    elif rules.players > 4:
        reason = f"players={rules.players}"
    else:
        reason = f"columns_to_win={rules.columns_to_win}"
    raise CantStopError(
        f"cannot analyse a game with {reason}: the analysis was trained on the standard rules, "
        f"for 1 to 4 players and 3 to 5 columns to win"
    )
