"""The hooks for choices, turns, points and features, and how they are told from other methods."""

import itertools
import pickle
from dataclasses import dataclass

import pytest
from hooked import remember, variant
from house_rules import PassTheDice
from positions import position

from cantstop import (
    IllegalActionError,
    InvalidStateError,
    Phase,
    Rules,
    State,
    Variant,
    VariantError,
    perft,
)
from cantstop._core._core import choice_names, features_of

ONES = (1, 1, 1, 1)
MIXED = (3, 4, 2, 6)
OUT = {6: 1, 7: 1, 8: 1}


@dataclass(frozen=True)
class Notes(Variant):
    def choices(self, state, choices):
        return [*choices, "b", "a", "b"]

    def after_choice(self, before, choice, after):
        noted = remember(after, chose=choice)
        return noted.replace(phase=Phase.DECIDE) if before.phase is Phase.CHOOSE else noted


def counting():
    return variant(after_turn=lambda before, after: remember(after, n=after.data.get("n", 0) + 1))


def test_choices_are_sorted_and_stand_beside_the_other_actions():
    state = position(Notes()).roll(MIXED)
    assert state.choices() == ("a", "b")
    assert state.choose("a") == remember(state, chose="a")
    assert perft(state, 1) == 5
    assert State().choices() == position(Notes(), banked=[{2: 3, 3: 5, 4: 7}, {}]).choices() == ()


def test_a_choice_that_is_not_on_offer():
    with pytest.raises(IllegalActionError, match="the choices are \\('a', 'b'\\)") as caught:
        position(Notes()).choose("c")
    assert (caught.value.reason, caught.value.legal_choices) == ("illegal_choice", ("a", "b"))
    with pytest.raises(TypeError, match="a choice is a string"):
        position(Notes()).choose(0)


@pytest.mark.parametrize("dice", [None, ONES, MIXED])
def test_a_compulsory_choice(dice):
    state = position(Notes(), markers=OUT).replace(phase=Phase.CHOOSE, dice=dice)
    assert (state.phase, state.dice) == (Phase.CHOOSE, dice and tuple(sorted(dice)))
    assert (state.can_roll, state.can_stop, state.legal_moves()) == (False, False, ())
    assert perft(state, 1) == 2
    for action in (lambda: state.roll(ONES)), (lambda: state.advance((7, 8))), state.stop:
        with pytest.raises(IllegalActionError, match="a choice comes first") as caught:
            action()
        assert (caught.value.reason, caught.value.cause) == ("wrong_phase", "must_choose")
    assert remember(state, x=1).phase is Phase.CHOOSE
    assert state.choose("a").notation() == '-/- p0 6:1,7:1,8:1 decide chose="a"'
    assert State.parse(state.notation(), state.rules) == state == pickle.loads(pickle.dumps(state))
    assert State.from_dict(state.to_dict(), [Notes]) == state
    assert state.to_dict()["version"] == 3


def test_a_compulsory_choice_with_none_on_offer():
    trap = variant("Trap", after_stop=lambda before, after: after.replace(phase=Phase.CHOOSE))
    with pytest.raises(VariantError, match="no choices hook offers one .*Trap"):
        position(trap, markers=OUT).stop()
    with pytest.raises(VariantError, match="compulsory"):
        State.parse("-/- p0 - choose")


def test_a_hook_may_build_the_compulsory_choice_in_steps():
    staged = variant(
        after_stop=lambda before, after: remember(after.replace(phase=Phase.CHOOSE), go=1),
        choices=lambda state, choices: list(state.data),
    )
    assert position(staged, markers=OUT).stop().choices() == ("go",)


def test_dice_belong_to_a_move_or_a_choice():
    with pytest.raises(InvalidStateError, match="cannot have dice"):
        position(Notes()).replace(phase=Phase.DECIDE, dice=ONES)


def test_after_turn_runs_when_a_turn_ends():
    state = position(counting(), markers=OUT)
    ended = state.stop(), state.roll(ONES), state.forfeit_turn()
    assert [each.data for each in ended] == [{"n": 1}] * 3
    assert state.roll((3, 3, 3, 3)).advance((6, 6)).data == {}
    assert position(counting(), players=1).forfeit_turn().data == {"n": 1}
    assert position(counting(), banked=[{2: 3, 3: 5}, {}], markers={4: 7}).stop().data == {}


def test_what_ends_a_turn_under_variants():
    handed = position(counting(), PassTheDice(), markers=OUT).roll(ONES)
    assert (handed.phase, handed.player, handed.data) == (Phase.MOVE, 1, {"n": 1})
    forgiven = variant(after_bust=lambda before, dice, after: before)
    assert position(counting(), forgiven, markers=OUT).roll(ONES).data == {}
    assert position(counting(), Notes()).choose("a").data == {"chose": "a"}
    barred = variant(moves=lambda state, moves: ())
    assert position(counting(), barred, players=1).roll(ONES).data == {"n": 1}


def test_after_turn_runs_once_though_a_hook_ends_the_turn_itself():
    hasty = variant(after_advance=lambda before, move, after: after.stop())
    assert position(hasty, counting()).roll(MIXED).advance((7, 8)).data == {"n": 1}


def test_scores():
    banked = [{2: 3, 3: 5}, {4: 7}]
    assert position(banked=banked).scores == (2, 1)
    negated = variant(scores=lambda state, scores: (-score for score in scores))
    assert position(negated, negated, negated, banked=banked).scores == (-2, -1)


def test_features_and_names_pass_from_variant_to_variant():
    shown = variant(
        features=lambda state, player, features: [*features, player, state.player == player],
        choice_names=lambda rules, names: [*names, f"n{len(names)}"],
    )
    state = position(shown, shown)
    assert features_of(state, 1) == (1, 0, 1, 0)
    assert choice_names(state.rules) == ("n0", "n1")


ASK = {
    "choices": (lambda answer: lambda state, choices: answer, State.choices),
    "scores": (lambda answer: lambda state, scores: answer, lambda state: state.scores),
    "features": (
        lambda answer: lambda state, player, features: answer,
        lambda s: features_of(s, 0),
    ),
    "choice_names": (lambda answer: lambda rules, names: answer, lambda s: choice_names(s.rules)),
    "after_turn": (lambda answer: lambda before, after: answer, State.forfeit_turn),
}


@pytest.mark.parametrize(
    ("hook", "answer", "problem"),
    [
        ("choices", None, "an iterable of strings"),
        ("choices", "reroll", "an iterable of strings"),
        ("choices", [1], "a choice is a string"),
        ("choices", [""], "1 to 100 characters"),
        ("choices", itertools.repeat("a"), "more than 1000 choices"),
        ("choice_names", [None], "a choice is a string"),
        ("scores", [1], "each of the 2 players"),
        ("scores", [1, 0.5], "must be an integer"),
        ("scores", [1, 2**70], "a score must be from"),
        ("scores", {0: 1, 1: 2}, "must be a sequence"),
        ("features", [128], "from 0 to 127"),
        ("features", [0] * 1001, "more than 1000 features"),
        ("after_turn", None, "must return a State"),
        ("after_turn", State(Rules(3)), "other rules"),
    ],
)
def test_an_impossible_answer(hook, answer, problem):
    make, ask = ASK[hook]
    with pytest.raises(VariantError, match=f"Odd.{hook} returned .*{problem}"):
        ask(position(variant("Odd", **{hook: make(answer)})))


def test_features_are_always_equally_many():
    uneven = position(variant("Odd", features=lambda state, player, features: [0] * player))
    features_of(uneven, 0)
    with pytest.raises(VariantError, match="Odd.features .*equally many"):
        features_of(uneven, 1)


def test_numpys_bools_are_bools():
    numpy = pytest.importorskip("numpy")
    state = position(variant(may_stop=lambda state, allowed: numpy.False_), markers=OUT)
    assert state.can_stop is False
    assert remember(state, x=numpy.True_).data["x"] is True
