"""What the encoding makes of other dice and of house rules."""

import itertools
import random
from dataclasses import dataclass

import numpy as np
import pytest
from awkward_variants import (
    EXTENDED,
    Bargain,
    FourSixes,
    LeapsLate,
    MayPass,
    OutOnSnakeEyes,
    RemembersLate,
    ShownReroll,
)
from hooked import variant
from house_rules import Reroll, Strikes

from cantstop import (
    FormatError,
    IllegalActionError,
    InvalidRulesError,
    Phase,
    Rules,
    State,
    variants,
)
from cantstop.encoding import ROLL, STOP, Encoding
from cantstop.variants import ExtraTurn, HeadStart, SecondChance

TALL = Rules(1, heights=(99,) * 11)


def positions(rules, count):
    encoding, rng, state = Encoding(rules), random.Random(1), State(rules)
    for _ in range(count):
        yield state
        action = rng.choice(encoding.legal_actions(state) or [None])
        if action is None:
            state = State(rules)
        elif action == ROLL:
            state = state.roll(rng.choice(rules.rolls)[0])
        elif name := encoding.choice(action):
            state = state.choose(name)
        else:
            state = state.stop() if action == STOP else state.advance(encoding.move(action))


@pytest.mark.parametrize("name", EXTENDED)
def test_every_action_has_a_number_and_every_position_an_observation(name):
    rules = EXTENDED[name]
    encoding = Encoding(rules)
    for number, state in enumerate(positions(rules, 250)):
        expected = [ROLL] * state.can_roll + [STOP] * state.can_stop
        expected += map(encoding.action, (*state.legal_moves(), *state.choices()))
        assert np.flatnonzero(encoding.mask(state)).tolist() == sorted(expected)
        player = number % rules.players
        seen = encoding.observe(state, player)
        assert ((seen >= 0) & (seen <= encoding.high)).all()
        if number % 3 == 0 and name not in ("memory", "resigning"):
            found = encoding.position(seen, player)
            assert found.replace(data={}) == state.replace(data={})
            assert found.data == state.data or "extra_turn.held" in state.data


def test_the_added_actions_are_pinned():
    encoding = Encoding(Rules(variants=[MayPass(), Bargain(), FourSixes(4), FourSixes(3)]))
    moves = [(), (2, 2, 2), (2, 2, 3), (12, 12, 12), (2, 2, 2, 2), (12, 12, 12, 12)]
    numbers = [79, 80, 81, 365, 366, 1366]
    assert [encoding.action(move) for move in [(7, 8), *moves]] == [59, *numbers]
    assert [encoding.move(number) for number in numbers] == moves
    names = [encoding.choice(action) for action in range(1366, encoding.action_count)]
    assert names == [None, "keep", "again", "wait", "skip"]
    assert encoding.action("again") == 1368
    for method, argument in [(encoding.move, 1367), (encoding.action, "other")]:
        with pytest.raises(IllegalActionError):
            method(argument)


def test_the_added_entries_are_pinned():
    rules = Rules(heights=(2, 3, 2), dice=3, variants=[Bargain(), SecondChance(3), ExtraTurn()])
    data = {"second_chance.0": 1, "extra_turn.held": 0}
    state = State(rules).replace(banked=[{2: 2}, {}], dice=(2, 1, 2), phase=Phase.CHOOSE, data=data)
    encoding = Encoding(rules)
    seen = encoding.observe(state, 1)
    assert {name: seen[where].tolist() for name, where in encoding.fields.items()} == {
        "banked": [0, 0, 0, 2, 0, 0],
        "markers": [0, 0, 0],
        "dice": [1, 2, 2],
        "phase": [0, 0, 0, 0, 1],
        "turn": [0, 1],
        "seat": [0, 1],
        "features": [3, 2, 1],
    }
    assert encoding.high[-4:].tolist() == [1, 127, 127, 127]
    assert encoding.position(seen) == state


@pytest.mark.slow
def test_shipped_variants_have_features_only_where_they_keep_data():
    """Elsewhere the first release took the rules, and models rely on its 71 entries."""
    for names in [*zip(variants.__all__), *itertools.permutations(variants.__all__, 2)]:
        keeps_data = "SecondChance" in names or (
            len(names) == 2
            and (names[0] == "ExtraTurn" or names == ("ClaimOnArrival", "ExtraTurn"))
        )
        features = 4 * ("SecondChance" in names) + ("ExtraTurn" in names) if keeps_data else 0
        encoding = Encoding(Rules(4, variants=[getattr(variants, name)() for name in names]))
        assert (encoding.action_count, encoding.observation_size) == (79, 71 + features), names


@pytest.mark.parametrize(
    ("listed", "size"),
    [
        ([SecondChance(0)], 45),
        ([HeadStart(), ExtraTurn()], 45),
        ([ExtraTurn(), HeadStart()], 46),
        ([SecondChance()], 47),
    ],
)
def test_the_size_of_an_observation(listed, size):
    assert Encoding(Rules(variants=listed)).observation_size == size


@pytest.mark.parametrize(
    ("listed", "reason"),
    [
        ([Reroll()], r"Reroll: .*State.data.*Add the hook features\(self, state, player"),
        ([SecondChance(), Strikes()], r"Strikes: .*\['strikes.\d'\].*Add the hook features"),
        ([OutOnSnakeEyes()], r"OutOnSnakeEyes: .*resigned.*Add the hook features"),
        ([variant(choices=lambda state, choices: ())], r"Add the hook choice_names\(self, rules"),
        (
            [Bargain(), variant(choices=lambda state, choices: (*choices, "other"))],
            "'other' is offered.*choice_names",
        ),
    ],
)
def test_a_refusal_comes_at_once_and_names_the_hook(listed, reason):
    with pytest.raises(InvalidRulesError, match=reason):
        Encoding(Rules(variants=listed))


def test_a_position_with_a_resigned_player_is_refused():
    with pytest.raises(InvalidRulesError, match=r"\(1,\) have resigned"):
        Encoding(Rules(3)).observe(State(Rules(3)).resign(1))


def test_a_variant_that_passes_the_trial_is_refused_when_it_matters():
    rules = TALL.replace(variants=[RemembersLate()])
    encoding = Encoding(rules)
    state = State(rules).replace(banked=[{2: 89}]).roll((1, 1, 1, 1)).advance((2, 2))
    for method in (encoding.observe, encoding.mask):
        with pytest.raises(InvalidRulesError, match="late.seen"):
            method(state)


def test_a_move_that_the_trial_misses_can_be_declared():
    @dataclass(frozen=True)
    class Declared(LeapsLate):
        move_lengths = (3,)

    def legal(leaps):
        rules = TALL.replace(variants=[leaps])
        return Encoding(rules).legal_actions(State(rules).replace(markers={2: 90}, dice=(1,) * 4))

    with pytest.raises(InvalidRulesError, match=r"add move_lengths = \(3,\)"):
        legal(LeapsLate())
    assert legal(Declared()) == [13, 80]


def test_a_users_features_cannot_be_turned_back_into_data():
    rules = Rules(variants=[ShownReroll()])
    encoding, state = Encoding(rules), State(rules).roll((1, 2, 3, 4))
    assert encoding.position(encoding.observe(state)) == state
    with pytest.raises(FormatError, match="'features'"):
        encoding.position(encoding.observe(state.advance(())))
