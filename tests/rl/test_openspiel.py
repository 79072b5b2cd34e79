import copy
import pickle
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from awkward_variants import EXTENDED, AllWin, AnyTwo, Bargain
from learnable import ASKING, ODD_BOARDS, Secret, Storm

from cantstop import (
    CantStopError,
    FormatError,
    IllegalActionError,
    InvalidRulesError,
    Rules,
    State,
    Variant,
    VariantError,
    solver,
    variants,
)
from cantstop.encoding import ROLL, STOP, Encoding

pyspiel = pytest.importorskip("pyspiel")
openspiel = pytest.importorskip("cantstop.openspiel")
pytestmark = pytest.mark.slow

TINY = Rules(heights=(1, 1, 1), columns_to_win=1)
HOUSE_RULES = EXTENDED | ASKING | ODD_BOARDS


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


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_house_rules(name):
    game = openspiel.game_for(HOUSE_RULES[name])
    assert pyspiel.load_game(str(game)).encoding.rules == HOUSE_RULES[name]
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


@pytest.fixture
def iterated(monkeypatch):
    # OpenSpiel imports this without requiring it, and uses it only for simultaneous moves.
    monkeypatch.setitem(sys.modules, "cvxpy", mock.Mock())
    from open_spiel.python.algorithms.value_iteration import value_iteration

    return lambda game: value_iteration(game, -1, 1e-9, True)[str(game.new_initial_state())]


def test_value_iteration_solves_solitaire_with_a_turn_limit_and_is_refused_without(iterated):
    rules = Rules(1, heights=(1, 2, 1), columns_to_win=2)
    turns = solver.solve(rules).value(State(rules))
    assert iterated(openspiel.game_for(rules, max_turns=5)) == pytest.approx(-turns, abs=1e-4)
    with pytest.raises(CantStopError, match="value_iteration .* Set max_turns"):
        iterated(openspiel.game_for(rules))
    assert len(openspiel.game_for(rules).new_initial_states()) == 1


def test_value_iteration_is_refused_where_a_turn_can_go_round(iterated):
    rules = Rules(1, heights=(1, 2, 1), columns_to_win=2, variants=[Bargain()])
    with pytest.raises(CantStopError, match="a turn can go on for ever"):
        iterated(openspiel.game_for(rules, max_turns=2))


def expected_return(state):
    if state.is_terminal():
        return state.returns()[0]
    if state.is_chance_node():
        return sum(p * expected_return(state.child(each)) for each, p in state.chance_outcomes())
    values = [expected_return(state.child(action)) for action in state.legal_actions()]
    return min(values) if state.current_player() else max(values)


@pytest.mark.parametrize("players", [1, 2])
def test_value_iteration_sees_a_short_horizon(iterated, players):
    game = openspiel.game_for(Rules(players, heights=(1, 2, 1), columns_to_win=2), horizon=6)
    assert iterated(game) == pytest.approx(expected_return(game.new_initial_state()))
    state = played(game, ROLL, 0, 2, STOP, ROLL)
    assert str(game.new_initial_state(str(state))) == str(state)


def test_a_draw_is_a_chance_node():
    game = openspiel.game_for(TINY.replace(variants=[Storm()]))
    state = game.new_initial_state()
    assert state.chance_outcomes() == [(0, 0.25), (1, 0.75)]
    assert state.action_to_string(pyspiel.PlayerId.CHANCE, 0) == "weather: storm"
    assert state.child(0).position == state.position.choose("storm")
    assert state.child(1).current_player() == 0
    with pytest.raises(IllegalActionError, match="0 to 1"):
        state.apply_action(2)


def test_a_turn_counts_once_under_rules_that_draw():
    game = openspiel.game_for(TINY.replace(players=1, variants=[Storm()]))
    assert played(game, 1, ROLL, 0, 2, ROLL, 0, 1, ROLL, 0, 2, STOP).returns() == [-2]


def test_a_rival_who_is_asked_is_the_current_player():
    game = openspiel.game_for(ASKING["veto"])
    state = played(game, ROLL, 0, game.encoding.action((2, 2)), STOP)
    assert (state.current_player(), state.position.mover) == (1, 0)
    assert [state.action_to_string(1, each) for each in state.legal_actions()] == ["allow", "veto"]


def test_a_game_can_start_from_a_state():
    game, start = openspiel.game_for(Rules()), State().replace(player=1, markers={7: 2})
    assert game.new_initial_state(start).position == start
    with pytest.raises(CantStopError, match="this encoding is for"):
        game.new_initial_state(State(TINY))


def test_an_observations_text_has_no_hidden_key():
    state = openspiel.game_for(TINY.replace(variants=[Secret()])).new_initial_state()
    assert "_deck" in str(state)
    assert "_deck" not in state.observation_string(0)
    assert "shown" in state.observation_string(0)


def ending(name, winners_for):
    def outcome(self, state, winners):
        return winners_for(state) if winners else winners

    return dataclass(frozen=True)(type(name, (Variant,), {"outcome": outcome}))()


def test_a_shared_win_is_a_tie_only_where_nobody_can_lose_together():
    def game_of(by_column):
        judge = ending("Judge", lambda state: by_column[min(state.claims)])
        return openspiel.game_for(TINY.replace(variants=[judge]))

    tied, mixed = game_of({2: (0, 1), 3: (0,), 4: (1,)}), game_of({2: (0, 1), 3: (0,), 4: ()})
    assert tied.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM
    assert played(tied, ROLL, 0, 2, STOP).returns() == [0, 0]
    assert mixed.get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM
    assert played(mixed, ROLL, 0, 2, STOP).returns() == [1, 1]
    assert played(mixed, ROLL, 4, 4, STOP).returns() == [0, 0]
    pyspiel.random_sim_test(mixed, num_sims=10, serialize=False, verbose=False)


def test_a_shared_win_that_the_trial_missed_is_refused():
    rare = {2: 0, 4: 1}
    judge = ending("Judge", lambda s: (0, 1) if s.claims == rare else (0,) * (3 in s.claims))
    game = openspiel.game_for(TINY.replace(variants=[judge]))
    state = game.new_initial_state(State(game.encoding.rules).replace(banked=[{2: 1}, {4: 1}]))
    with pytest.raises(VariantError, match="under Judge everyone has won"):
        state.returns()


@pytest.mark.parametrize("name", ["Namesake", "ExtraTurn"])
def test_classes_with_one_name_stay_apart(name):
    listed = [TINY.replace(variants=[ending(name, lambda state, p=p: (p,))]) for p in (0, 1)]
    games = [openspiel.game_for(rules) for rules in listed]
    assert [pyspiel.load_game(str(game)).encoding.rules for game in games] == listed
    assert [played(game, ROLL, 0, 2, STOP).returns() for game in games] == [[1, -1], [-1, 1]]
    by_name = f"python_cant_stop(variants={name})"
    if name in variants.__all__:
        assert pyspiel.load_game(by_name).encoding.rules == Rules(variants=[variants.ExtraTurn()])
    else:
        with pytest.raises(FormatError, match="2 classes of variant are named 'Namesake'"):
            pyspiel.load_game(by_name)
    with pytest.raises(FormatError, match="does not know the class"):
        pyspiel.load_game(f"python_cant_stop(variants={name}::0)")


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
        (TINY.replace(variants=[AllWin()]), 3, [1, 1]),
        (TINY.replace(variants=[AllWin(draw=True)]), 3, [0, 0]),
        (TINY.replace(variants=[variants.Teams([(0, 1)])]), 3, [1, 1]),
        (TINY.replace(players=1, variants=[AllWin(draw=True)]), 9, [-9]),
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
