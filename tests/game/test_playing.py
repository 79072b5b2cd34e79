import copy
import itertools
import pickle
import random
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import QUIET, Cautious, Shop, act_randomly, names, played

from cantstop import (
    CantStopError,
    Cause,
    Game,
    IllegalActionError,
    Phase,
    Rules,
    State,
    Variant,
    events,
    variants,
)

ROLL, STOP, RESIGN = {"type": "roll"}, {"type": "stop"}, {"type": "resign"}
MOVING = State().roll(QUIET)
WON = State().replace(banked=[{2: 3, 3: 5, 12: 3}, {}])
BLOCKED = State(Rules(occupied="no_stop")).replace(banked=[{}, {7: 1}], markers={7: 1})


def advance(move):
    return {"type": "advance", "move": move}


class Hostile:
    def items(self):
        raise RuntimeError

    def __repr__(self):
        raise RuntimeError


def test_the_start():
    assert Game().state == State()
    assert Game(Rules(players=3), first_player=np.int8(2)).state.player == 2
    assert Game(MOVING).state is MOVING


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"start": 2}, TypeError),
        ({"seed": "7"}, TypeError),
        ({"seed": 7.0}, TypeError),
        ({"seed": True}, TypeError),
        ({"seed": -1}, CantStopError),
        ({"seed": 2**64}, CantStopError),
        ({"dice": QUIET}, TypeError),
        ({"first_player": 2}, CantStopError),
        ({"first_player": -1}, CantStopError),
        ({"first_player": True}, TypeError),
        ({"first_player": "random"}, CantStopError),
        ({"first_player": 1, "start": MOVING}, CantStopError),
        ({"first_player": "roll", "start": WON}, CantStopError),
    ],
)
def test_a_bad_start_is_refused(options, error):
    with pytest.raises(error):
        Game(**options)


def test_act_plays_like_the_methods():
    game, twin = Game(seed=7), Game(seed=7)
    assert game.act(ROLL, player=0) == twin.roll()
    assert game.act(advance([12.0, 7])) == twin.advance(np.array([7, 12]))
    assert game.act(STOP, player=0) == twin.stop()
    assert game.to_json() == twin.to_json()


@pytest.mark.parametrize(
    ("start", "action", "player", "reason"),
    [
        (None, STOP, 0, "wrong_phase"),
        (None, advance([7]), 0, "wrong_phase"),
        (MOVING, ROLL, 0, "wrong_phase"),
        (BLOCKED, STOP, 0, "must_roll"),
        (WON, ROLL, 0, "game_over"),
        (WON, STOP, 1, "game_over"),
        (None, ROLL, 1, "not_your_turn"),
        (None, ROLL, 2**64, "not_your_turn"),
        (None, ROLL, None, "not_your_turn"),
        (MOVING, advance([7, 7]), None, "not_your_turn"),
        (None, RESIGN, None, "not_your_turn"),
        (None, RESIGN, ..., "not_your_turn"),
        (None, RESIGN, 2, "not_your_turn"),
        (None, RESIGN, -1, "not_your_turn"),
        (State(Rules(3)).resign(1), RESIGN, 1, "not_your_turn"),
        (WON, RESIGN, 0, "game_over"),
        (WON, RESIGN, None, "game_over"),
        (None, {"type": "choose", "choice": "x" * 10**5}, 0, "illegal_choice"),
        (Rules(variants=[Shop()]), {"type": "choose", "choice": "tip"}, 1, "not_your_turn"),
        (None, ROLL, False, "malformed"),
        (None, ROLL, "0", "malformed"),
        *[
            (MOVING, advance(move), 0, "illegal_move")
            for move in ([7], [], [7, 7 + 2**32], [7, -7], [7] * 10**5, range(10**18))
        ],
        *[
            (MOVING, advance(move), 0, "malformed")
            for move in (None, 7, "77", [7.5, 7], [float("inf")], [True], [[7, 7]], {"7": 7})
        ],
        *[
            (None, action, None, "malformed")
            for action in (
                *(None, 1, "roll", '{"type": "roll"}', b"", [ROLL], {}, Hostile()),
                *({"type": kind} for kind in ("undo", "Roll", "advance", ["roll"], None)),
                *({"type": kind} for kind in ("forfeit", "forfeit_turn", "choose")),
                {"type": "choose", "choice": 1},
                RESIGN | {"player": 0},
                {"type": np.array([1, 2])},
                ROLL | {"dice": QUIET},
                ROLL | {"player": 0},
                advance([7, 7]) | {"extra": 1},
            )
        ],
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_a_refusal_has_a_reason_and_changes_nothing(start, action, player, reason):
    game = Game(start, dice=lambda: pytest.fail("dice were spent"))
    game.on(events.Event, lambda event: pytest.fail("a listener ran"))
    saved = game.to_json()
    with pytest.raises(IllegalActionError) as refusal:
        game.act(action, player=player)
    assert refusal.value.reason == reason
    assert len(str(refusal.value)) < 500
    assert game.to_json() == saved


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["roll", "stop", ""]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["type", "move", "x"]), inner),
    max_leaves=6,
)


@given(JUNK | JUNK.map(advance).filter(lambda a: a["move"] not in ([6, 8], [8, 6], [7, 7])))
def test_any_junk_is_an_illegal_action(action):
    with pytest.raises(IllegalActionError):
        Game(MOVING).act(action)


def test_the_manual_lists_every_reason_and_cause():
    page = (Path(__file__).parents[2] / "docs" / "server.rst").read_text(encoding="utf-8")
    assert {code for code in get_args(Cause) if f"``{code}``  " not in page} == set()


def test_a_hooks_error_is_not_blamed_on_the_client():
    @dataclass(frozen=True)
    class Broken(Variant):
        def moves(self, state, moves):
            raise TypeError("a bug")

    game = Game(Rules(variants=[Broken()]), seed=1)
    with pytest.raises(TypeError, match="a bug"):
        game.act(ROLL)
    assert game.action_count == 0


def test_undo_goes_back_to_the_start():
    game, rng, past = Game(seed=4, first_player="roll"), random.Random(4), []
    while not game.state.is_over:
        past.append((game.state, game.history))
        act_randomly(game, rng)
    for state, history in reversed(past):
        before = game.state
        (undone,) = game.undo()
        assert (undone.player, undone.before, undone.state) == (state.player, before, state)
        assert (game.state, game.history) == (state, history)
    with pytest.raises(IllegalActionError, match="no action to undo"):
        game.undo()


def test_the_history_of_a_loaded_game_takes_in_what_was_played_since():
    game = played(30)
    loaded = Game.from_json(game.to_json())
    for each in game, loaded:
        each.undo()
        each.play_turn(Cautious())
    assert loaded.history == game.history


class Table(Game):
    pass


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_plays_on_alone_without_the_listeners(clone):
    game = Table.from_json(played(20, first_player="roll").to_json())
    game.room, game.notes["names"] = 5, ["Ann", "Bo"]
    heard = []
    game.on(events.Event, lambda event: heard.append(event))
    twin = clone(game)
    assert (type(twin), twin.room, twin.to_json()) == (Table, 5, game.to_json())
    twin.notes.clear()
    caused = twin.play_turn(Cautious())
    assert (game.action_count, heard, list(game.notes)) == (20, [], ["names"])
    assert game.play_turn(Cautious()) == caused


@pytest.mark.parametrize("players", [1, 3])
def test_play_turn_plays_one_turn(players):
    game = Game(Rules(players=players, variants=[variants.SecondChance()]), seed=3)
    while not game.state.is_over:
        before = game.history
        caused = game.play_turn(Cautious())
        assert before + caused == game.history
        ends = [name in ("TurnStarted", "GameOver") for name in names(caused)]
        assert ends == [False] * (len(caused) - 1) + [True]
    with pytest.raises(IllegalActionError) as refusal:
        game.play_turn(Cautious())
    assert refusal.value.reason == "game_over"


class Tipper(Cautious):
    def make_choice(self, state):
        return "tip" if "tip" in state.choices() and not state.data else None


def test_a_choice_before_the_roll_ends_no_turn():
    game = Game(Rules(variants=[Shop()]), dice=lambda: QUIET)
    caused = game.play_turn(Tipper())
    assert names(caused)[:2] == ["Chose", "Rolled"]
    assert names(caused).index("TurnStarted") == len(caused) - 1


def test_a_compulsory_choice_continues_the_turn():
    start = State(Rules(variants=[Shop()])).replace(markers={2: 3})
    caused = Game(start, dice=lambda: (1, 1, 1, 1)).play_turn(Cautious())
    assert names(caused) == ["Rolled", "Busted", "Chose", "TurnStarted"]


def test_a_game_that_opens_with_a_choice_has_a_first_player():
    start = State(Rules(3, variants=[Shop()])).replace(phase=Phase.CHOOSE)
    game = Game(start, seed=2, first_player="roll")
    assert game.state == start.replace(player=game.history[-1].player, phase=Phase.CHOOSE)
    assert Game.from_json(game.to_json(), [Shop]).history == game.history
    assert Game(start, first_player=2).state.player == 2


def test_actions_one_at_a_time_make_the_same_turn():
    game, twin = (Game(Rules(variants=[Shop()]), seed=5) for _ in range(2))
    for _ in range(8):
        game.play_turn(Tipper())
    for count in range(game.action_count):
        assert twin.state == game.state_at(count)
        twin.play_action(Tipper())
    assert (twin.history, twin.state) == (game.history, game.state_at(game.action_count))


@pytest.mark.parametrize("n", [-1, 1, 2**70])
def test_there_is_no_state_outside_the_record(n):
    with pytest.raises(CantStopError, match="from 0 to 0"):
        Game().state_at(n)


class Dawdler(Cautious):
    def __init__(self, waits):
        self.waits = itertools.repeat("wait", waits)

    def make_choice(self, state):
        return next(self.waits, None)


@dataclass(frozen=True)
class Waiting(Variant):
    def choices(self, state, choices):
        return ["wait"]


def test_an_endless_turn_is_given_up_with_few_events_made(monkeypatch):
    made = []
    monkeypatch.setattr(events.Chose, "__init__", lambda *_, **__: made.append(None))
    game = Game(Rules(variants=[Waiting()]))
    with pytest.raises(IllegalActionError, match="not ended in 100,000 actions") as refusal:
        game.play_turn(Dawdler(10**9))
    assert refusal.value.reason == "limit"
    assert (game.action_count, len(made)) == (100_000, 1000)
    assert names(game.forfeit_turn()) == ["Forfeited", "TurnStarted"]


@pytest.mark.parametrize("listening", [False, True])
def test_a_long_turn_that_ends_tells_everything(listening):
    game, heard = Game(Rules(variants=[Waiting()]), seed=1), []
    if listening:
        game.on(events.Event, heard.append)
    assert game.play_turn(Dawdler(1010)) == game.history[1:]
    assert tuple(heard) == game.history[1:] * listening


def test_a_game_displays_as_its_board():
    game = played(9)
    assert game._repr_svg_() == game.state._repr_svg_()


def test_a_bot_is_not_asked_to_stop_where_it_may_not():
    class Eager(Cautious):
        def should_stop(self, state):
            assert state.can_stop
            return True

    assert names(Game(BLOCKED, seed=1).play_turn(Eager()))[0] == "Rolled"


def test_a_bot_does_not_play_on_for_the_next_player():
    @dataclass(frozen=True)
    class PassTheDice(Variant):
        def after_advance(self, before, move, after):
            return after.replace(player=1 - after.player, phase=Phase.DECIDE)

    game = Game(Rules(variants=[PassTheDice()]), seed=1)
    assert names(game.play_turn(Cautious())) == ["Rolled", "Advanced"]


@pytest.mark.parametrize("move", [(2, 2), None, "7+7", (7.0, 7.0), 7])
def test_an_illegal_move_names_the_bot(move):
    class Cheat(Cautious):
        def choose_move(self, state):
            return move

    game = Game(MOVING)
    with pytest.raises(IllegalActionError, match=r"Cheat chose .* moves: 6\+8, 7\+7") as refusal:
        game.play_turn(Cheat())
    assert repr(move) in str(refusal.value)
    assert (refusal.value.reason, game.state) == ("illegal_move", MOVING)


def test_a_forgotten_return_is_not_taken_for_rolling_on():
    class Silent(Cautious):
        def should_stop(self, state):
            pass

    game = Game(MOVING)
    with pytest.raises(TypeError, match="should_stop of the bot Silent must return a bool"):
        game.play_turn(Silent())
    assert game.state.phase is Phase.DECIDE


@pytest.mark.parametrize("bot", [None, "expert", Cautious])
def test_what_is_no_bot_is_refused_before_a_roll(bot):
    game = Game()
    with pytest.raises(TypeError, match="choose_move and should_stop"):
        game.play_turn(bot)
    assert game.action_count == 0


def test_the_record_is_read_only():
    for game in Game(), Table():
        with pytest.raises(AttributeError):
            game.actions = []


@pytest.mark.parametrize("first", [0, 1, 2, "roll"])
def test_setup_sees_the_first_player(first):
    @dataclass(frozen=True)
    class LastGetsAStep(Variant):
        def setup(self, state):
            return state.with_token((state.player - 1) % 3, 7, 1)

    game = Game(Rules(3, variants=[LastGetsAStep()]), seed=4, first_player=first)
    player = game.state.player
    assert player == (
        first if first != "roll" else max(game.history[:-1], key=lambda e: sum(e.dice)).player
    )
    assert [bool(tokens) for tokens in game.state.banked] == [
        p == (player - 1) % 3 for p in range(3)
    ]
    assert Game.from_json(game.to_json(), [LastGetsAStep]).history == game.history
