"""The solver under variants and goals, against plain value iteration."""

import pickle
import signal
import sys
import threading
from array import array
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest
from house_rules import (
    Deadline,
    KnockOff,
    PassTheDice,
    Points,
    Reroll,
    Strikes,
    Together,
    TwoMarkers,
)
from value_iteration import ends_turn, explore, iterate

import cantstop
from cantstop import (
    CantStopError,
    FormatError,
    IllegalActionError,
    Phase,
    Rules,
    State,
    Variant,
    solver,
    variants,
)

DUEL = Rules(2, heights=(1, 2, 2), markers=2, columns_to_win=2)
ALONE = Rules(1, heights=(2, 3, 2), markers=2, columns_to_win=3)


@dataclass(frozen=True)
class Insurance(Variant):
    """After a bust with markers, choose: a step on a column of yours, or one back for the rival."""

    def after_bust(self, before, dice, after):
        if after.is_over or not before.markers:
            return after
        return after.replace(player=before.player, phase=Phase.CHOOSE)

    def choices(self, state, choices):
        return ("back", "step") if state.phase is Phase.CHOOSE else choices

    def after_choice(self, before, choice, after):
        rival = (before.player + 1) % before.rules.players
        banked = [dict(tokens) for tokens in before.banked]
        if 3 not in before.claims:
            banked[before.player if choice == "step" else rival][3] = int(choice == "step")
        return after.replace(banked=banked, player=rival, phase=Phase.ROLL)


@dataclass(frozen=True)
class Mulligan(Variant):
    """Once a game, and for either player, dice that wait may be put back."""

    def choices(self, state, choices):
        return ("again",) if state.phase is Phase.MOVE and not state.data else choices

    def after_choice(self, before, choice, after):
        return after.replace(dice=None, data={"spent": True})


@dataclass(frozen=True)
class Switch(Variant):
    """A free choice that changes nothing of use, so that a turn can go round for ever."""

    def choices(self, state, choices):
        return ("flip", "idle")

    def after_choice(self, before, choice, after):
        return after.replace(data={} if after.data else {"on": 1}) if choice == "flip" else after


@dataclass(frozen=True)
class Locked(Switch):
    """A stop needs the switch on."""

    def may_stop(self, state, allowed):
        return allowed and bool(state.data)


@dataclass(frozen=True)
class Pips(Variant):
    def scores(self, state, scores):
        players = range(state.rules.players)
        return [sum(c for c, p in state.claims.items() if p == player) - 3 for player in players]


@dataclass(frozen=True)
class Tally(Variant):
    def after_bust(self, before, dice, after):
        return after.replace(data={"busts": after.data.get("busts", 0) + 1})


@dataclass(frozen=True)
class NoStopping(Variant):
    def may_stop(self, state, allowed):
        return False


def under(rules, *chosen):
    return rules.replace(variants=chosen)


CASES = [
    *(
        (under(DUEL, variant), None)
        for variant in (
            KnockOff(),
            Points(5),
            Strikes(2),
            PassTheDice(),
            Insurance(),
            Mulligan(),
            variants.BustPenalty(),
            variants.ClaimOnArrival(),
            variants.ExtraTurn(),
            variants.SecondChance(),
        )
    ),
    (under(DUEL, TwoMarkers()).replace(markers=3), "win"),
    (under(DUEL, Together()), "win"),
    (under(DUEL, Pips()), "score"),
    (DUEL.replace(columns_to_win=3), "win"),
    (DUEL.replace(dice=3, occupied="jump"), None),
    (ALONE.replace(dice=2), "turns"),
    (under(ALONE, Reroll()), None),
    (under(ALONE, Insurance()), None),
    (under(ALONE, variants.BustPenalty(), variants.UseAllMarkers()), None),
    (under(ALONE, Deadline()), "win"),
    (under(ALONE, Deadline(), Pips()), "score"),
]


def decided(solution, state):
    """The (chance, State, whether the turn ended) after the solution's action."""
    if (name := solution.make_choice(state)) is not None:
        after = state.choose(name)
    elif state.phase is Phase.MOVE:
        after = state.advance(solution.choose_move(state))
    elif solution.should_stop(state):
        after = state.stop()
    else:
        throws = state.rules.sides**state.rules.dice
        rolls = [(ways / throws, state.roll(dice)) for dice, ways in state.rules.rolls]
        return [(chance, after, ends_turn(state, after, True)) for chance, after in rolls]
    return [(1, after, ends_turn(state, after))]


def test_a_choice_that_makes_cycles_matches_value_iteration():
    test_values_and_decisions_match_value_iteration(under(DUEL, KnockOff(), Insurance()), None)


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "goal"), CASES, ids=repr)
def test_values_and_decisions_match_value_iteration(rules, goal):
    solution, values = solver.solve(rules, goal=goal), iterate(State(rules), goal=goal)
    assert solution.goal == goal
    for state, value in values.items():
        assert abs(solution.value(state) - value) < 1e-8, state
        if state.is_over or (goal and rules.players > 1):  # the rival's value does not give ours
            continue
        counts_turns = rules.players == 1 and goal in (None, "turns")
        kept = sum(
            chance * (values[to] if to.player == state.player else 1 - values[to])
            + chance * (counts_turns and ended)
            for chance, to, ended in decided(solution, state)
        )
        assert abs(kept - value) < 1e-8, state


@pytest.mark.slow
@pytest.mark.parametrize("variant", [Switch(), Locked()], ids=repr)
@pytest.mark.parametrize("rules", [DUEL, ALONE], ids=["duel", "alone"])
def test_nobody_gains_by_going_round_in_a_turn(rules, variant):
    solution, plain = solver.solve(under(rules, variant)), iterate(State(rules))
    for state, value in plain.items():
        assert abs(solution.value(State.parse(state.notation(), solution.rules)) - value) < 1e-8
    bots = [solution] * rules.players
    ours, theirs = (
        cantstop.simulate(each, games=50, rules=each[0].rules, seed=1)
        for each in (bots, [solver.solve(rules)] * rules.players)
    )
    assert ours.unfinished == 0
    assert ours.mean_turns == pytest.approx(theirs.mean_turns, rel=0.3)


def test_a_certain_win_is_played_out():
    solution = solver.solve(ALONE, goal="win")
    assert solution.value(State(ALONE)) == pytest.approx(1)
    assert cantstop.simulate([solution], games=50, rules=ALONE, seed=1).unfinished == 0


@pytest.fixture(scope="module")
def solution():
    return solver.solve(under(DUEL, Mulligan()))


def test_a_position_that_play_cannot_reach_is_solved_when_asked(solution):
    state = State(solution.rules).replace(data={"odd": (1, "x")}, banked=[{2: 1}, {4: 2}])
    assert solution.value(state) == pytest.approx(iterate(state)[state], abs=1e-8)


def test_resignations(solution):
    for left in map(State(solution.rules).resign, (0, 1)):
        assert solution.value(left) == (left.winners == (left.player,))
        assert (solution.should_stop(left), solution.make_choice(left)) == (False, None)
        with pytest.raises(IllegalActionError, match="over"):
            solution.choose_move(left)


@pytest.mark.parametrize(
    ("rules", "arguments", "reason"),
    [
        (under(ALONE, Deadline()), {}, "can be lost.*goal='win'"),
        (under(ALONE, NoStopping()), {}, "never ends"),
        (under(DUEL, Tally()), {}, "10,000 different values of data"),
        (under(DUEL, Tally()), {"position_limit": 1000}, "more than the position_limit"),
        (under(DUEL, Tally()), {"memory_limit": 50_000}, "memory_limit of 50,000"),
    ],
)
def test_refusals(rules, arguments, reason):
    with pytest.raises(CantStopError, match=reason):
        solver.solve(rules, **arguments)


def test_an_endless_game_is_a_draw():
    start = State(under(DUEL, NoStopping()))
    assert solver.solve(start.rules).value(start) == 0.5
    assert solver.solve(start.rules, goal="win").value(start) == 0


def test_a_refused_question_loses_nothing():
    start = State(under(DUEL, Strikes(2)))
    solution = solver.solve(start.rules, position_limit=6000)
    before = pickle.dumps(solution)
    with pytest.raises(CantStopError, match="position_limit"):
        solution.value(start.replace(data={"strikes.0": -500, "strikes.1": -500}))
    assert pickle.dumps(solution) == before
    lenient = start.replace(data={"strikes.0": -1})
    assert solution.value(lenient) >= solution.value(start)


def test_progress_and_ctrl_c():
    calls = []
    solver.solve(under(DUEL, KnockOff()), progress=lambda *counts: calls.append(counts))
    assert (calls[0][0], calls[-1][0]) == (0, calls[-1][1])
    long = Rules(2, heights=(1, 3, 5, 3, 1), variants=[variants.BustPenalty()])
    former = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.05, signal.raise_signal, [signal.SIGINT])
    try:
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            timer.start()
            solver.solve(long)
    finally:
        timer.join()
        signal.signal(signal.SIGINT, former)


def test_pickles_and_threads(solution):
    states = list(explore([State(solution.rules)]))[::20]
    restore, (version, rules, _, values, *rest) = solution.__reduce__()
    swapped = array("d", values)
    swapped.byteswap()
    other_order = "big" if sys.byteorder == "little" else "little"
    for twin in (
        pickle.loads(pickle.dumps(solution)),
        restore(version, rules, other_order, swapped.tobytes(), *rest),
    ):
        assert isinstance(twin, solver.Solution)
        assert len(twin._graph) == len(solution._graph)
        with ThreadPoolExecutor(3) as pool:
            assert list(pool.map(twin.value, states)) == list(map(solution.value, states))
    with pytest.raises(FormatError, match="wrong size"):
        restore(version, rules, sys.byteorder, values[8:], *rest)
    assert pickle.loads(pickle.dumps(solver.solve(DUEL, goal="win"))).goal == "win"


def test_stored_solutions_of_version_2_open_whole():
    stored = Path(__file__).parents[1] / "fixtures" / "v2" / "solutions.pickle"
    explored, table = pickle.loads(stored.read_bytes())
    assert explored.value(State(explored.rules)) == pytest.approx(3.30458966)
    assert len(explored._graph) == 72  # so nothing had to be solved again
    assert (table.goal, table.value(State(table.rules))) == ("win", pytest.approx(0.79426828))
