import copy
import pickle
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from awkward_variants import EXTENDED, AllWin, AnyTwo

from cantstop import (
    CantStopError,
    FormatError,
    IllegalActionError,
    InvalidRulesError,
    Rules,
    State,
    solver,
    variants,
)
from cantstop.encoding import ROLL, STOP, Encoding

pyspiel = pytest.importorskip("pyspiel")
openspiel = pytest.importorskip("cantstop.openspiel")
pytestmark = pytest.mark.slow

TINY = Rules(heights=(1, 1, 1), columns_to_win=1)


def played(game, *actions):
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


@pytest.mark.parametrize(
    "parameters",
    [
        "",
        "(players=1)",
        "(players=3)",
        "(players=6,heights=1 2 3 2 1,occupied=no_stop,markers=2)",
        "(players=1,horizon=10)",
        "(horizon=11)",
        "(players=1,max_turns=3)",
        "(dice=3,max_turns=9,variants=ExtraTurn SecondChance)",
        "(players=4,heights=2 3 4 3 2,variants=Teams UseAllMarkers)",
    ],
)
def test_random_sim_test(parameters):
    game = pyspiel.load_game("python_cant_stop" + parameters)
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


def test_game_for_carries_any_variant_that_fits():
    rules = Rules(3, heights=(2, 3, 2), variants=[variants.HeadStart(players=(0, 2)), AnyTwo()])
    game = openspiel.game_for(rules, horizon=500)
    assert pyspiel.load_game(str(game)).encoding.rules == rules
    assert game.max_game_length() == 500
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


@pytest.mark.parametrize("name", EXTENDED)
def test_house_rules(name):
    game = openspiel.game_for(EXTENDED[name])
    assert pyspiel.load_game(str(game)).encoding.rules == EXTENDED[name]
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


def test_a_choice_has_its_name_and_ends_no_turn_by_itself():
    game = openspiel.game_for(EXTENDED["choices alone"], max_turns=1)
    wait = game.encoding.action("wait")
    state = played(game, wait, wait)
    assert state.action_to_string(0, wait) == "wait"
    assert not state.is_terminal()


def test_a_games_name_lists_the_rare_parameters_only_if_they_are_used():
    assert str(pyspiel.load_game("python_cant_stop")) == (
        "python_cant_stop(columns_to_win=3,heights=3 5 7 9 11 13 11 9 7 5 3,horizon=10000,"
        "markers=3,occupied=stack,players=2,variants=none)"
    )


@pytest.mark.parametrize("max_turns", [0, 2])
def test_every_states_text_reads_back(max_turns):
    game = openspiel.game_for(Rules(), max_turns=max_turns)
    state = game.new_initial_state()
    for action in (ROLL, 0, 13, STOP, ROLL, 0, 13, ROLL, 125, 78, STOP):
        state.apply_action(action)
        twin = game.new_initial_state(str(state))
        assert (str(twin), twin.current_player()) == (str(state), state.current_player())
        assert twin.legal_actions() == state.legal_actions()
    assert state.is_terminal() == bool(max_turns)
    assert pickle.loads(pickle.dumps(state)).is_terminal() == bool(max_turns)


@pytest.mark.parametrize(
    "text",
    [
        "-/- p0 - 1,2,3,4 (rolling)",
        "-/- p0 - roll (turns: 3)",
        "-/- p0 - roll (turns: 2) (rolling)",
    ],
)
def test_a_text_that_no_state_has(text):
    with pytest.raises(FormatError):
        openspiel.game_for(Rules(), max_turns=2).new_initial_state(text)


def test_value_iteration_solves_solitaire_with_a_turn_limit(monkeypatch):
    # OpenSpiel imports this without requiring it, and uses it only for simultaneous moves.
    monkeypatch.setitem(sys.modules, "cvxpy", mock.Mock())
    from open_spiel.python.algorithms import value_iteration

    rules = Rules(1, heights=(1, 2, 1), columns_to_win=2)
    game = openspiel.game_for(rules, max_turns=5)
    values = value_iteration.value_iteration(game, -1, 1e-9, cyclic_game=True)
    turns = solver.solve(rules).value(State(rules))
    assert values[str(game.new_initial_state())] == pytest.approx(-turns, abs=1e-4)


def test_the_mcts_bots_play_a_whole_game():
    from open_spiel.python.algorithms import mcts

    game = pyspiel.load_game("python_cant_stop(players=3)")
    chance = np.random.RandomState(0)
    in_python = mcts.MCTSBot(
        game, 2, 2, mcts.RandomRolloutEvaluator(1, chance), random_state=chance
    )
    in_cpp = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 0), 2, 2, 10, True, 0, False)
    seated = [in_python, in_cpp, pyspiel.make_uniform_random_bot(2, 0)]
    returns = pyspiel.evaluate_bots(game.new_initial_state(), seated, 0)
    assert sorted(returns) == [-0.5, -0.5, 1]


def test_chance_is_explicit_and_exact():
    state = played(pyspiel.load_game("python_cant_stop"), ROLL)
    assert state.is_chance_node()
    assert state.chance_outcomes() == [
        (outcome, ways / 1296) for outcome, (_, ways) in enumerate(Rules().rolls)
    ]
    chance = pyspiel.PlayerId.CHANCE
    assert [state.action_to_string(chance, outcome) for outcome in (0, 1, 125)] == [
        "dice 1 1 1 1",
        "dice 1 1 1 2",
        "dice 6 6 6 6",
    ]
    assert state.child(1).position == State().roll((1, 1, 1, 2))
    assert state.position == State()


def test_it_shares_the_encoding():
    from open_spiel.python.observation import make_observation

    game, encoding = pyspiel.load_game("python_cant_stop"), Encoding()
    state = played(game, ROLL, 0, 13, STOP, ROLL, 50)
    assert state.current_player() == 1
    assert state.legal_actions_mask() == encoding.mask(state.position).tolist()
    for player in (0, 1):
        assert state.observation_tensor(player) == encoding.observe(state.position, player).tolist()
    assert list(make_observation(game).dict) == ["banked", "markers", "dice", "phase", "turn"]
    assert state.information_state_string(0) == state.history_str()
    assert [state.action_to_string(0, action) for action in (0, 1, 59)] == ["roll", "stop", "7+8"]
    assert game.new_initial_state(str(state)).position == state.position


@pytest.mark.parametrize(
    ("rules", "horizon", "returns"),
    [
        (TINY, 3, [1, -1]),
        (TINY.replace(players=5), 3, [1, -0.25, -0.25, -0.25, -0.25]),
        (TINY.replace(players=4, variants=[variants.Teams()]), 3, [0.5, -0.5, 0.5, -0.5]),
        (TINY.replace(variants=[AllWin()]), 3, [0, 0]),
        (TINY.replace(columns_to_win=2), 3, [0, 0]),
        (TINY.replace(players=1), 3, [-1]),
        (TINY.replace(players=1, columns_to_win=2), 3, [-3]),
    ],
)
def test_returns(rules, horizon, returns):
    state = played(openspiel.game_for(rules, horizon), ROLL, 0, 2)
    assert not any(state.returns())
    state.apply_action(STOP)
    assert state.is_terminal()
    assert state.returns() == returns


def test_a_bust_costs_a_solitaire_turn():
    state = played(openspiel.game_for(TINY.replace(players=1)), ROLL, 0, 2, ROLL, 0)
    for action in (ROLL, 0, 2, STOP):
        state.apply_action(action)
    assert state.returns() == [-2]


@pytest.mark.parametrize(
    ("history", "action"),
    [([], STOP), ([], 7), ([], 79), ([ROLL], 126), ([ROLL], -2), ([ROLL, 0], ROLL), ([ROLL, 0], 7)],
)
def test_an_illegal_action_changes_nothing(history, action):
    state = played(pyspiel.load_game("python_cant_stop"), *history)
    before = state.serialize()
    with pytest.raises(IllegalActionError):
        state.apply_action(action)
    assert state.serialize() == before


@pytest.mark.parametrize(
    ("parameters", "error"),
    [
        ("players=7", InvalidRulesError),
        ("heights=3;5;3", FormatError),
        ("variants=Unheard", FormatError),
        ("variants=BustPenalty:%7B", FormatError),
        ("dice=7", InvalidRulesError),
        ("max_turns=-1", CantStopError),
        ("horizon=0", CantStopError),
        ("colour=red", pyspiel.SpielError),
    ],
)
def test_bad_parameters(parameters, error):
    with pytest.raises(error):
        pyspiel.load_game(f"python_cant_stop({parameters})")


def test_copies_and_pickles():
    state = played(openspiel.game_for(Rules(variants=[AnyTwo()])), ROLL, 7, 2, ROLL)
    for twin in (copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
        assert twin.history() == state.history()
        assert twin.child(9).position == state.child(9).position
        assert str(twin.get_game()) == str(state.get_game())


def test_a_stored_state_opens():
    text = (Path(__file__).parents[1] / "data" / "openspiel_state.txt").read_text()
    _, state = pyspiel.deserialize_game_and_state(text)
    assert state.is_chance_node()
    for action in (0, 2, STOP):
        state.apply_action(action)
    assert state.returns() == [-2]


def test_a_pickle_opens_in_a_process_without_gymnasium():
    code = (
        "import pickle, sys; sys.modules['gymnasium'] = sys.modules['pettingzoo'] = None\n"
        "print(pickle.load(sys.stdin.buffer).legal_actions())"
    )
    saved = pickle.dumps(played(pyspiel.load_game("python_cant_stop"), ROLL, 0))
    result = subprocess.run([sys.executable, "-c", code], input=saved, capture_output=True)
    assert (result.returncode, result.stdout.strip()) == (0, b"[13]")
