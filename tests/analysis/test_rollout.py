"""Rollouts: no bias, honest errors, and the same result on any workers."""

import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from statistics import fmean, stdev

import pytest

import cantstop
from cantstop import CantStopError, Rules, State, analysis, bots, simulate
from cantstop._expert.search._search import Coach, luck_of

LATE = State.parse("4:7,8:11/6:11,7:7,10:7 p0 - 1,1,6,6")


def after(state, option):
    return state.choose(option.choice) if option.choice else state.advance(option.move)


def test_the_luck_taken_off_adds_no_bias_even_with_a_poor_model(choosing_model):
    state = State(choosing_model.rules).roll((1, 1, 1, 2))
    options = analysis.rollout(state, 300, seed=1, model=choosing_model)
    assert {option.action for option in options} == {"advance", "choose"}
    for option in options:
        seats = [bots.Expert(model=choosing_model)] * 2
        won = simulate(seats, 1000, start=after(state, option), seed=2).wins[0] / 1000
        assert abs(option.value - won) < 3.5 * (option.error**2 + won * (1 - won) / 1000) ** 0.5


@pytest.mark.slow
@pytest.mark.parametrize("players", [1, 2])
def test_values_are_those_of_plain_games(players):
    rules = Rules(players, heights=(3, 4, 5, 4, 3), markers=2)
    model = cantstop.train(rules, effort=0.001, seed=1)
    (option,) = analysis.rollout(State(rules), 1500, seed=1, model=model)
    plain = simulate([bots.Expert(model=model)] * players, 20_000, start=State(rules), seed=1)
    mean, spread = (plain.mean_turns, 3) if players == 1 else (plain.wins[0] / plain.games, 0.5)
    assert abs(option.value - mean) < 3.5 * (option.error**2 + spread**2 / plain.games) ** 0.5


@pytest.mark.slow
def test_errors_are_the_spread_between_seeds():
    state = LATE.advance((7, 7)).replace(markers={7: 9, 9: 3, 5: 1})
    runs = [analysis.rollout(state, 50, seed=seed, threads=1) for seed in range(60)]
    for action in "roll", "stop":
        found = [option for run in runs for option in run if option.action == action]
        spread = stdev(option.value for option in found)
        assert 0.75 < spread / fmean(option.error**2 for option in found) ** 0.5 < 1.3


def test_errors_are_far_below_those_of_counting_wins():
    best, other = analysis.rollout(LATE, seed=1)
    assert (best.move, other.move) == ((2, 12), (7, 7))
    assert 0 < best.error < 0.005


def test_certain_results():
    winning = State().replace(banked=[{2: 3, 12: 3}, {}], markers={3: 5})
    assert analysis.rollout(winning, 4)[0] == analysis.Option("stop", None, 1.0, error=0.0)
    assert analysis.rollout(winning.stop()) == ()
    alone = State(Rules(1)).replace(banked=[{2: 3, 12: 3}], markers={3: 5})
    stop, roll = analysis.rollout(alone, 20, seed=1)
    assert (stop.action, stop.value, roll.value > 1) == ("stop", 1, True)


def test_workers_change_nothing(monkeypatch):
    calls = []
    with ThreadPoolExecutor(2) as pool:
        pooled = analysis.rollout(LATE, 40, seed=3, executor=pool)
    assert pooled == analysis.rollout(LATE, 40, seed=3, threads=3)
    assert pooled != analysis.rollout(LATE, 40, seed=4)
    monkeypatch.delattr(threading.Thread, "start")
    assert pooled == analysis.rollout(
        LATE, 40, seed=3, threads=1, progress=lambda *counts: calls.append(counts)
    )
    assert (calls == sorted(set(calls)), len(calls) > 1, calls[-1]) == (True, True, (80, 80))


@pytest.mark.slow
def test_other_processes():
    model = cantstop.train(Rules(heights=(2, 3, 2), markers=2), effort=0.0002, seed=1)
    start = State(model.rules)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        there = analysis.rollout(start, 40, seed=1, model=model, executor=pool)
    assert there == analysis.rollout(start, 40, seed=1, model=model)


def test_an_exception_from_progress_stops_the_work():
    threads = threading.active_count()
    with pytest.raises(ZeroDivisionError):
        analysis.rollout(LATE, 10**6, threads=2, progress=lambda done, total: 1 / 0)
    assert threading.active_count() == threads


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("games", 0, CantStopError),
        ("games", 10**8, CantStopError),
        ("seed", -1, CantStopError),
        ("threads", 1.5, TypeError),
        ("executor", 2, TypeError),
        ("progress", True, TypeError),
        ("model", "file", TypeError),
    ],
)
def test_bad_arguments(name, value, error):
    for function, first in (analysis.rollout, LATE), (analysis.balance, Rules()):
        with pytest.raises(error, match=name):
            function(first, **{name: value})


def test_the_luck_of_a_roll_is_nothing_on_average():
    state = State.parse("4:7,8:11/6:11,7:7,10:7 p0 2:1,7:5,9:3 decide")
    coach = Coach(state.rules)
    lucks = {dice: luck_of(coach, state, state.roll(dice), 0) for dice, _ in state.rules.rolls}
    assert sum(lucks[dice] * ways for dice, ways in state.rules.rolls) == pytest.approx(0, abs=1e-3)
    assert lucks[6, 6, 6, 6] < 0 < lucks[1, 1, 1, 1]


@pytest.mark.slow
def test_the_same_rollout_runs_on_dask_straight_after_an_interrupted_one(tmp_path):
    distributed = pytest.importorskip("distributed")

    def interrupt(done, total):
        raise KeyboardInterrupt

    with distributed.Client(
        processes=False,
        protocol="tcp://",
        n_workers=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=tmp_path,
    ) as client:
        call = {"games": 20, "seed": 1, "executor": client.get_executor()}
        for _ in range(3):
            with pytest.raises(KeyboardInterrupt):
                analysis.rollout(LATE, **call, progress=interrupt)
            assert analysis.rollout(LATE, **call) == analysis.rollout(LATE, 20, seed=1)
