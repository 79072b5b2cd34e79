import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import QUIET, Shop, act_in_any_way, names, played

from cantstop import CantStopError, CorrectionError, Game, IllegalActionError, Rules, events

STOP = {"type": "stop"}


def roll(*dice):
    return {"type": "roll", "dice": dice}


def advance(*move):
    return {"type": "advance", "move": move}


@pytest.fixture
def game():
    game = Game()
    game.roll(QUIET), game.advance((7, 7)), game.stop()
    game.roll((1, 1, 6, 6)), game.advance((2, 12))
    return game


def test_a_roll_and_its_move_are_corrected_and_the_rest_is_kept(game):
    later, heard = game.actions[2:], []
    game.on(events.Event, heard.append)
    caused = game.correct(0, roll(3, 4, 2, 6), advance(np.int8(9), 6.0))
    assert game.actions == [
        {"type": "roll", "dice": [3, 4, 2, 6], "typed": True},
        {"type": "advance", "move": [6, 9]},
        *later,
    ]
    assert (game.state.banked[0], game.state.markers) == ({6: 1, 9: 1}, {2: 1, 12: 1})
    assert (names(caused[:5]), caused[5:]) == (["Undone"] * 5, game.history[1:])
    assert tuple(heard) == caused


def test_forgotten_actions_go_in_and_surplus_ones_come_out(game):
    before = game.to_json()
    game.correct(2, roll(*QUIET), advance(7, 7), replacing=0)
    assert game.state.banked[0] == {7: 4}
    game.correct(-5, replacing=2)
    assert game.to_json() == before


@pytest.mark.parametrize(
    ("index", "actions", "replacing", "at", "reason"),
    [
        (0, [roll(1, 1, 1, 1)], None, 1, "illegal_move"),
        (1, [], 1, 2, "wrong_phase"),
        (2, [roll(*QUIET), advance(7, 7), STOP], 0, 2, "wrong_phase"),
        (1, [advance(6, 8), advance(6, 8)], None, 2, "wrong_phase"),
        (1, [{"type": "resign", "player": 1}], 0, 1, "game_over"),
        (-2, [roll(1, 1, 6, 7)], None, 3, "bad_dice"),
        *[
            (0, [junk], None, 0, "malformed")
            for junk in (None, "stop", [STOP], {"type": "roll"}, roll(1.5), {"type": np.ones(2)})
        ],
    ],
)
def test_the_first_misfit_is_named_and_nothing_changes(game, index, actions, replacing, at, reason):
    saved, history = game.to_json(), game.history
    game.on(events.Event, lambda event: pytest.fail("a listener ran"))
    with pytest.raises(CorrectionError, match=rf"actions\[{at}\]") as refusal:
        game.correct(index, *actions, replacing=replacing)
    assert (refusal.value.index, refusal.value.reason) == (at, reason)
    assert pickle.loads(pickle.dumps(refusal.value)).to_dict() == refusal.value.to_dict()
    assert (game.to_json(), game.history) == (saved, history)


@pytest.mark.parametrize(
    ("index", "replacing", "error"),
    [(6, 0, CantStopError), (-6, 0, CantStopError), (4, 2, CantStopError), (0, None, TypeError)],
)
def test_a_place_outside_the_record_is_refused(game, index, replacing, error):
    with pytest.raises(error):
        game.correct(index, replacing=replacing)


def test_a_seeds_later_rolls_must_still_be_its_own():
    game = Game(seed=7)
    game.roll(), game.advance((8, 11)), game.stop(), game.roll()
    game.correct(0, game.actions[0], advance(7, 12))
    assert not any("typed" in action for action in game.actions)
    with pytest.raises(CorrectionError, match=r"actions\[3\].*the seed gives other dice"):
        game.correct(0, roll(1, 6, 6, 6))


@given(st.integers(0, 10**6))
def test_a_correction_is_undoing_and_playing_again(seed):
    rng = random.Random(seed)
    game = played(20, Rules(3, variants=[Shop()]), seed, act_in_any_way)
    twin, index = pickle.loads(pickle.dumps(game)), rng.randrange(game.action_count)
    later, expected = game.actions[index + 1 :], ()
    while twin.action_count > index:
        expected += twin.undo()
    expected += twin.forfeit_turn()
    try:
        for action in later:
            kind, *values = action.values()
            if kind == "roll" and "typed" not in action:
                expected += twin.roll()
                if twin.actions[-1] != action:
                    twin.undo()
                    raise IllegalActionError("other dice", "bad_dice")
            else:
                expected += getattr(twin, {"forfeit": "forfeit_turn"}.get(kind, kind))(*values[:1])
    except IllegalActionError:
        with pytest.raises(CorrectionError) as refusal:
            game.correct(index, {"type": "forfeit"})
        assert refusal.value.index == twin.action_count
    else:
        assert game.correct(index, {"type": "forfeit"}) == expected
        assert (game.history, game.to_json()) == (twin.history, twin.to_json())
