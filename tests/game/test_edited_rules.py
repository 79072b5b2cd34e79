"""A saved game notices that a variant has been edited, and names it."""

import json
import pickle
from dataclasses import dataclass

import pytest
from table_rules import Coin, ShortGame
from tables import played

from cantstop import FormatError, Game, Rules, Variant, variants

HOOKS = {
    "after_stop": lambda n: lambda self, before, after: after.with_token(0, 12, n),
    "after_bust": lambda n: lambda self, before, dice, after: after.with_data({"_lives": n}),
    "after_advance": lambda n: lambda self, before, move, after: after.with_data({"n": (n, "é")}),
    "moves": lambda n: lambda self, state, moves: moves[:n],
    "may_stop": lambda n: lambda self, state, allowed: allowed and len(state.markers) > 2 * n - 2,
    "scores": lambda n: lambda self, state, scores: [score + n for score in scores],
    "outcome": lambda n: lambda self, state, winners: (n - 1,) if state.claims else None,
}


def written(hook, n):
    return dataclass(frozen=True)(type("Edited", (Variant,), {hook: HOOKS[hook](n)}))


def saved(*chosen):
    return played(200, Rules(heights=[3, 3, 3, 4, 4, 5, 4, 4, 3, 3, 3], variants=chosen)).to_json()


@pytest.mark.parametrize("hook", HOOKS)
def test_an_edit_that_changes_the_game_is_named(hook):
    text = saved(variants.SecondChance(), written(hook, 1)())
    assert Game.from_json(text, [written(hook, 1)]).to_json() == text
    with pytest.raises(FormatError, match="the variant Edited has been edited"):
        Game.from_json(text, [written(hook, 2)])


@pytest.mark.parametrize("hook", ["after_stop", "after_bust", "moves", "scores"])
@pytest.mark.parametrize("place", [0, 2])
def test_among_several_only_the_edited_one_is_named(hook, place):
    chosen = [Coin(), ShortGame(30)]
    chosen.insert(place, written(hook, 1)())
    with pytest.raises(FormatError, match="the variant Edited has been edited"):
        Game.from_json(saved(*chosen), [Coin, ShortGame, written(hook, 2)])


def test_a_hook_that_is_patched_after_a_load_is_noticed_too():
    cls = written("after_stop", 1)
    text = saved(cls())
    Game.from_json(text, [cls])
    cls.after_stop = HOOKS["after_stop"](2)
    with pytest.raises(FormatError, match="Edited has been edited"):
        Game.from_json(text, [cls])


def test_a_pickle_notices_too(monkeypatch):
    pickled = pickle.dumps(played(200, Rules(variants=[ShortGame(6)])))
    monkeypatch.setattr(ShortGame, "outcome", lambda self, state, winners: winners)
    with pytest.raises(FormatError, match="ShortGame has been edited"):
        pickle.loads(pickled)


def test_an_edit_that_this_game_never_met_is_no_obstacle():
    game = played(2, Rules(variants=[written("after_stop", 1)()]))
    assert Game.from_json(game.to_json(), [written("after_stop", 2)]).actions == game.actions


def test_the_host_may_accept_the_new_course_or_cut_the_record_by_hand():
    fields = json.loads(saved(written("after_bust", 1)()))
    cut = fields | {"actions": fields["actions"][:9]}
    assert Game.from_json(json.dumps(cut), [written("after_bust", 1)]).action_count == 9
    del fields["check"]
    assert Game.from_json(json.dumps(fields), [written("after_bust", 2)]).state.data["_lives"] == 2


def test_the_check_follows_undoing_and_playing_otherwise():
    cls = written("after_stop", 1)
    game = Game.from_json(saved(cls()), [cls])
    for act in game.undo, game.undo, game.forfeit_turn, game.forfeit_turn, game.forfeit_turn:
        act()
        assert Game.from_json(game.to_json(), [cls]).state == game.state
