"""Calling the solver: refusals, progress, interruption, threads, pickles and simulation."""

import copy
import dataclasses
import pickle
import signal
import sys
import threading
import tracemalloc
from array import array
from concurrent.futures import ThreadPoolExecutor

import pytest

import cantstop
from cantstop import CantStopError, FormatError, IllegalActionError, Rules, State, Variant, solver
from cantstop.solver._solver import ValueTable

SMALL = Rules(2, heights=(3, 5, 3), columns_to_win=2)
LONG = Rules(1, heights=(3, 5, 7, 9, 11, 9, 7, 5, 3))  # hours of work


@dataclasses.dataclass(frozen=True)
class NeverStop(Variant):
    def may_stop(self, state, allowed):
        return False


@dataclasses.dataclass(frozen=True)
class Label(Variant):
    pass


@pytest.fixture(scope="module")
def solution():
    return solver.solve(SMALL)


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        (SMALL.replace(players=3), "3 players"),
        (Rules(variants=[NeverStop()]), r"positions, and position_limit is 5,000,000"),
        (Rules(2, heights=(99,) * 23, columns_to_win=23, dice=2), "position_limit"),
        (Rules(1), r"7.43e\+09 positions need .* GiB, and memory_limit is 1 GiB"),
        (Rules(2), "memory_limit"),
        (Rules(2, heights=(3, 5, 7, 9, 7, 5, 3)), "memory_limit"),
        (Rules(2, heights=(99,) * 23), "memory_limit"),
    ],
)
def test_refusals_come_before_any_work(rules, reason):
    calls = []
    with pytest.raises(CantStopError, match=reason):
        solver.solve(rules, progress=lambda *counts: calls.append(counts))
    assert not calls


def test_memory_limit_can_be_lowered(solution):
    with pytest.raises(CantStopError, match="memory_limit is 1,000 bytes"):
        solver.solve(SMALL, memory_limit=1000)
    fewer_threads = solver.solve(SMALL, threads=256, memory_limit=10**7)
    assert pickle.dumps(fewer_threads) == pickle.dumps(solution)


def test_memory_limit_is_kept():
    rules, limit = Rules(2, heights=(2, 3, 3, 3, 2)), 35 * 10**6
    tracemalloc.start()
    try:
        solver.solve(rules, threads=8, memory_limit=limit)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert limit / 4 < peak <= limit


def test_a_variant_without_hooks_changes_nothing(solution):
    rules = SMALL.replace(variants=[Label()])
    assert solver.solve(rules).value(State(rules)) == solution.value(State(SMALL))


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"rules": None}, TypeError),
        ({"rules": State(SMALL)}, TypeError),
        ({"goal": 1}, TypeError),
        ({"goal": "glory"}, CantStopError),
        ({"goal": "turns"}, CantStopError),
        ({"position_limit": 0}, CantStopError),
        ({"progress": True}, TypeError),
        ({"threads": True}, TypeError),
        ({"threads": 0}, CantStopError),
        ({"threads": 2**64 + 1}, CantStopError),
        ({"memory_limit": 1e9}, TypeError),
        ({"memory_limit": -1}, CantStopError),
    ],
)
def test_bad_arguments(arguments, error):
    with pytest.raises(error, match=next(iter(arguments))):
        solver.solve(**{"rules": SMALL, **arguments})


@pytest.mark.parametrize(
    ("rules", "total"),
    [
        (SMALL, 11 * 27 * 11),
        (Rules(2, heights=(2, 3, 1)), 6 * 11 * 3),
        (SMALL.replace(players=1), 96),
    ],
)
def test_progress_counts_every_position_once(rules, total):
    calls = []
    solver.solve(rules, progress=lambda *counts: calls.append((*counts, threading.get_ident())))
    assert calls[0] == (0, total, threading.get_ident())
    assert calls[-1] == (total, total, threading.get_ident())
    assert calls == sorted(calls)


def test_one_thread_is_the_callers_own(solution, monkeypatch):
    monkeypatch.delattr(threading.Thread, "start")
    assert pickle.dumps(solver.solve(SMALL, threads=1)) == pickle.dumps(solution)


def test_a_table_too_large_to_address_says_so():
    with pytest.raises(MemoryError, match="too many to address"):
        ValueTable(Rules(2, heights=(99,) * 23))


def test_a_resignation_settles_the_value(solution):
    ahead = State(SMALL).replace(banked=[{2: 3}, {}])
    for state in ahead, ahead.roll((1, 1, 2, 2)):
        for left in state.resign(0), state.resign(1):
            assert solution.value(left) == (left.winners == (left.player,))
    alone = State(SMALL.replace(players=1))
    assert solver.solve(alone.rules).value(alone.resign(0)) == 0


@pytest.mark.parametrize("count", [1, 2])
def test_an_exception_from_progress_stops_the_work(count):
    def give_up(done, total):
        if done:
            raise TimeoutError

    threads = threading.active_count()
    with pytest.raises(TimeoutError):
        solver.solve(LONG, progress=give_up, threads=count)
    assert threading.active_count() == threads


@pytest.mark.parametrize("count", [1, 2])
def test_ctrl_c_stops_the_work(count):
    former = signal.signal(signal.SIGINT, signal.default_int_handler)
    threads = threading.active_count()
    timer = threading.Timer(0.15, signal.raise_signal, [signal.SIGINT])
    try:
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            timer.start()
            solver.solve(LONG, threads=count)
    finally:
        timer.join()
        signal.signal(signal.SIGINT, former)
    assert threading.active_count() == threads


@pytest.mark.parametrize("players", [1, 2])
def test_the_result_does_not_depend_on_threads(players):
    rules = Rules(players, heights=(2, 3, 3, 3, 2))
    one, three = (pickle.dumps(solver.solve(rules, threads=count)) for count in (1, 3))
    assert one == three


@pytest.mark.parametrize("method", ["value", "choose_move", "should_stop", "make_choice"])
def test_states_of_other_rules_are_refused(solution, method):
    for rules in [
        Rules(),
        SMALL.replace(markers=2),
        SMALL.replace(occupied="jump"),
        SMALL.replace(variants=[NeverStop()]),
    ]:
        rolled = State(rules).roll((1, 1, 1, 1))
        for state in State(rules), rolled, rolled.advance((2, 2)):
            with pytest.raises(CantStopError, match="this solution is for"):
                getattr(solution, method)(state)
    for wrong in None, SMALL:
        with pytest.raises(TypeError):
            getattr(solution, method)(wrong)


def test_equal_rules_are_accepted(solution):
    assert solution.rules == SMALL
    assert solution.value(State(Rules.from_dict(SMALL.to_dict()))) == solution.value(State(SMALL))


def test_no_move_without_dice(solution):
    with pytest.raises(IllegalActionError):
        solution.choose_move(State(SMALL))
    assert solution.should_stop(State(SMALL)) is False


def test_only_solve_makes_a_solution(solution):
    for arguments in (), (None,), (SMALL,):
        with pytest.raises(TypeError):
            solver.Solution.__new__(solver.Solution, *arguments)
    assert copy.copy(solution) is copy.deepcopy(solution) is solution
    assert solver.Solution.__module__ == "cantstop.solver"
    assert repr(SMALL) in repr(solution)


def rolled_states():
    return [
        State(SMALL).replace(player=player, banked=[{3: 2}, {2: 1}]).roll(dice)
        for dice, _ in SMALL.rolls
        for player in (0, 1)
    ]


def test_threads_can_share_a_solution(solution):
    states = rolled_states() * 200
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(solution.value, states)) == [solution.value(s) for s in states]


def test_pickles(solution):
    restore, (version, rules, _, worths, _) = solution.__reduce__()
    swapped = array("d", worths)
    swapped.byteswap()
    other_order = "big" if sys.byteorder == "little" else "little"
    for twin in (
        pickle.loads(pickle.dumps(solution)),
        restore(version, rules, other_order, swapped.tobytes(), None),
    ):
        assert all(twin.value(state) == solution.value(state) for state in rolled_states())
    with pytest.raises(FormatError, match="version 4"):
        restore(4, rules, sys.byteorder, worths, None)
    with pytest.raises(FormatError, match="wrong size"):
        restore(version, Rules(), sys.byteorder, worths, None)


def test_version_1_of_the_table_keeps_its_order():
    """Stored pickles depend on it: tallest column first, then the mover's height, the rival's."""
    rules = Rules(2, heights=(2, 3, 1), columns_to_win=2)
    worths = array("d", [position / 256 for position in range(198)])
    stored = solver._restore(1, rules, sys.byteorder, worths.tobytes())
    state = State(rules).replace(player=1, banked=[{3: 1, 4: 1}, {2: 1, 3: 2}])
    assert 1 - stored.value(state) == ((2 * 3 + 1) + 11 * (1 * 2 + 0) + 66 * 2) / 256


def test_a_damaged_table_still_plays_legally(solution):
    size = len(solution.__reduce__()[1][3])
    damaged = solver._restore(1, SMALL, sys.byteorder, b"\xff" * size)
    assert all(damaged.choose_move(state) in state.legal_moves() for state in rolled_states())


class Wrapped:
    """The same player, asked from Python."""

    def __init__(self, bot):
        self.choose_move, self.should_stop = bot.choose_move, bot.should_stop


def test_simulate_plays_it_as_python_does(solution):
    compiled, plain = (
        cantstop.simulate([bot, bot], games=300, rules=SMALL, seed=1, threads=2)
        for bot in (solution, Wrapped(solution))
    )
    assert (compiled.seat_wins, compiled.mean_rolls) == (plain.seat_wins, plain.mean_rolls)


def test_simulated_play_earns_the_value(solution):
    games = 20_000
    results = cantstop.simulate([solution] * 2, games=games, rules=SMALL, seed=2)
    assert results.seat_wins[0] / games == pytest.approx(solution.value(State(SMALL)), abs=0.01)
    alone = solver.solve(SMALL.replace(players=1, columns_to_win=3))
    results = cantstop.simulate([alone], games=games, rules=alone.rules, seed=2)
    assert results.mean_turns == pytest.approx(1.40018, abs=0.015)


def test_simulate_refuses_other_rules(solution):
    for rules in Rules(), SMALL.replace(variants=[NeverStop()]):
        with pytest.raises(CantStopError, match="this solution is for"):
            cantstop.simulate([solution] * 2, games=1, rules=rules)
