"""A method with a hook's name is that hook, and a field never is."""

from dataclasses import dataclass
from typing import ClassVar

import pytest
from positions import position

from cantstop import Phase, Rules, State, Variant, variants
from cantstop._core._core import features_of
from cantstop._core.hooks._variant import HOOKS


def test_a_hook_counts_whatever_its_parameters_are_called():
    @dataclass(frozen=True)
    class Renamed(Variant):
        def scores(self, s, points):
            return [5 + each for each in super().scores(s, points)]

        def choices(self, *arguments):
            return ["x"]

        def after_turn(self, old, new, spare=1):
            return new.with_data({"n": spare})

    state = position(Renamed())
    assert (state.scores, state.choices(), state.forfeit_turn().data) == ((5, 5), ("x",), {"n": 1})


@pytest.mark.parametrize("hook", HOOKS)
@pytest.mark.parametrize("wrap", [lambda method: method, staticmethod, classmethod])
def test_the_wrong_number_of_parameters_is_refused(hook, wrap):
    mixin = type("Mixin", (), {hook: wrap(lambda a, b, c, d, e: e)})
    with pytest.raises(TypeError, match=f"Odd.{hook} must take"):
        type("Odd", (mixin, Variant), {})


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("score", "scores"),
        ("Scores", "scores"),
        ("choice", "choices"),
        ("pairing", "pairings"),
        ("feature", "features"),
        ("label", "labels"),
        ("can_climb", "may_climb"),
        ("after_draw", "after_answer"),
        ("beforeTurn", "before_turn"),
    ],
)
def test_a_near_spelling_is_refused(name, meant):
    with pytest.raises(TypeError, match=f"did you mean {meant}"):
        type("Misspelt", (Variant,), {name: lambda self: None})


def test_an_async_hook_is_refused():
    async def may_stop(self, state, allowed):
        return allowed

    with pytest.raises(TypeError, match="async"):
        type("Waits", (Variant,), {"may_stop": may_stop})


@pytest.mark.parametrize("slots", [False, True])
def test_a_field_is_never_a_hook(slots):
    @dataclass(frozen=True, slots=slots)
    class Namesakes(Variant):
        scores: tuple
        limit: int
        moves: object = len
        score: object = len

    state = position(Namesakes((5, 6), 1))
    assert (state.scores, state.legal_moves((1, 1, 1, 1))) == ((0, 0), ((2, 2),))
    with pytest.raises(TypeError, match="scores"):
        Namesakes(limit=1)


def test_a_field_does_not_hide_an_inherited_hook():
    @dataclass(frozen=True)
    class Featured(variants.SecondChance):
        features: str = "x"

    assert features_of(position(Featured()), 0) == (1, 1)


def test_a_constant_under_a_hooks_name_is_refused():
    @dataclass(frozen=True)
    class Constant(Variant):
        labels: ClassVar = {7: "Peak"}

    with pytest.raises(TypeError, match="Constant.labels must be a method"):
        Rules(variants=[Constant()])


def test_a_phase_is_its_name():
    assert State().phase == "roll"
    assert State().replace(phase="decide").phase is Phase.DECIDE
