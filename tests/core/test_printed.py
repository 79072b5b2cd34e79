"""The printed variants, written as hooks, against the kernel's own."""

from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from positions import load, position_of
from strategies import positions, random_game, rule_sets, seeds, state_of

from cantstop import Variant, perft


def rival_on(state, column, height):
    return any(t.get(column) == height for p, t in enumerate(state.banked) if p != state.player)


@dataclass(frozen=True)
class Jumping(Variant):
    def landing(self, state, column, height):
        while rival_on(state, column, height):
            height += 1
        return height


@dataclass(frozen=True)
class ForcedRoll(Variant):
    def may_stop(self, state, allowed):
        return allowed and not any(rival_on(state, *marker) for marker in state.markers.items())


AS_HOOKS = {"jump": Jumping(), "no_stop": ForcedRoll()}
CASES = {
    case["rules"].get("occupied"): case
    for case in load("perft.json")
    if "dice" not in case["rules"]
}


@pytest.mark.parametrize("occupied", AS_HOOKS)
@pytest.mark.parametrize("depth", [1, 2, 3, pytest.param(4, marks=pytest.mark.slow)])
def test_perft(occupied, depth):
    state = position_of(CASES[occupied], occupied="stack", variants=[AS_HOOKS[occupied]])
    assert perft(state, depth) == CASES[occupied]["counts"][depth - 1]


@pytest.mark.parametrize("occupied", AS_HOOKS)
def test_games_under_random_rules(occupied):
    @settings(max_examples=12)
    @given(rule_sets(max_sides=6, occupied=occupied).flatmap(positions), seeds)
    def compare(at, seed):
        def story(start):
            return [
                (s.notation(), s.legal_moves(), s.can_stop)
                for *_, s in random_game(start, seed, 30)
            ]

        rules = at.rules.replace(occupied="stack", variants=[AS_HOOKS[occupied]])
        assert story(state_of(at._replace(rules=rules))) == story(state_of(at))

    compare()
