"""Saved games of version 2 keep opening. Their files never change."""

import pickle
from dataclasses import dataclass
from pathlib import Path

import pytest

from cantstop import Game, Phase, Variant

V2 = Path(__file__).parents[1] / "fixtures" / "v2"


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
    assert game.to_json() == path.read_text()


def test_a_pickled_game_and_its_events():
    game, history = pickle.loads((V2 / "game-leaving.pickle").read_bytes())
    assert game.to_json() == (V2 / "game-leaving.json").read_text()
    assert game.history == history
    assert b"cantstop._" not in pickle.dumps((game, history))  # a private name may move
