"""Saved games keep opening. Their files never change."""

import json
import pickle
from dataclasses import dataclass
from pathlib import Path

import pytest
from table_rules import Mulligan, Objection, ShortGame, Sky, Treasure

from cantstop import FormatError, Game, IllegalActionError, Phase, Variant

V2 = Path(__file__).parents[1] / "fixtures" / "v2"
V3 = V2.with_name("v3")


@dataclass(frozen=True)
class Mercy(Variant):
    """After a bust, the player chooses whether to play on."""

    def after_bust(self, before, dice, after):
        return before.replace(dice=dice, phase=Phase.CHOOSE)

    def choices(self, state, choices):
        return ["grâce", "give up"] if state.phase is Phase.CHOOSE else choices

    def after_choice(self, before, choice, after):
        return after.forfeit_turn() if choice == "give up" else after.replace(phase=Phase.DECIDE)


POSITIONS = {
    "leaving": "-/-/- p0 - 1,3,4,4 resigned:2",
    "five-dice": "-/4:1,5:1,12:1 p0 6:3,10:1,11:1 3,3,3,4,5",
    "choices": "-/- p1 - 1,2,3,4",
}


@pytest.mark.parametrize("name", POSITIONS)
def test_a_saved_game(name):
    game = Game.load(path := V2 / f"game-{name}.json", [Mercy])
    assert game.state.notation() == POSITIONS[name]
    assert game.actions == json.loads(path.read_text())["actions"]


def test_a_pickled_game_and_its_events():
    game, history = pickle.loads((V2 / "game-leaving.pickle").read_bytes())
    assert game.to_json() == Game.load(V2 / "game-leaving.json").to_json()
    assert game.history == history
    assert b"cantstop._" not in pickle.dumps((game, history))  # a private name may move


def test_a_team_game_ends_where_it_ended_and_the_partner_wins_too():
    pickled, over = pickle.loads((V2 / "table-partners.pickle").read_bytes())
    for game in pickled, Game.load(V2 / "table-partners.json", [ShortGame]):
        assert game.state.data["turns"] == 12  # a team held three columns before that
        assert game.state.winners in ((0, 2), (1, 3))
        assert game.history[-1] == over


def test_a_head_start_stays_where_it_was_given():
    pickled, history = pickle.loads((V2 / "table-first-player.pickle").read_bytes())
    for game in pickled, Game.load(V2 / "table-first-player.json"):
        start = game.state_at(0)
        assert (start.player, len(start.banked[0]), len(start.banked[1])) == (1, 0, 11)
        assert game.history == history


def test_a_game_with_questions_and_draws_still_passes_its_check(monkeypatch):
    path, types = V3 / "table-questions.json", [Mulligan, Objection, Sky, Treasure]
    game = Game.load(path, types)
    assert (game.action_count, game.state.question.topic) == (30, "mulligan")
    assert game.notes == {"user": 2**60 + 1}
    assert pickle.loads((V3 / "table-questions.pickle").read_bytes()).history == game.history
    monkeypatch.setattr(Treasure, "after_answer", lambda self, topic, answer, state: state)
    with pytest.raises(FormatError, match="the variant Treasure has been edited"):
        Game.load(path, types)


def test_a_game_with_its_own_dice_and_a_die_apart():
    game = Game.load(V3 / "table-own-dice.json")
    assert game.state.dice == (1, 2, 6, 1)
    game.advance((8,))
    with pytest.raises(IllegalActionError, match="dice of its own"):
        game.roll()
