"""The fingerprint follows how rules play, and nothing else."""

from dataclasses import dataclass

import pytest
from omens import Omens
from stored_rules import LEDGER

from cantstop import FormatError, Rules, Variant, variants
from cantstop._formats._behaviour import behaviour_of, check_behaviour

pytestmark = pytest.mark.slow  # each trial takes a tenth of a second


def rule(**hooks):
    return dataclass(frozen=True)(type("Rule", (Variant,), hooks))()


def test_the_trial_never_changes():
    rules = Rules(dice=(3, 1), variants=[LEDGER, Omens()])
    assert behaviour_of(rules) == {
        "version": 1,
        "play": "9e5b77212cd16691",
        "own": ["e6fd44c53672c970", "90b75b5ab389b7fc"],
    }


def test_another_way_to_write_a_rule_is_the_same_rule():
    first = rule(may_stop=lambda self, state, allowed: allowed and len(state.markers) > 1)
    second = rule(may_stop=lambda self, at, may: may and len(at.markers) >= 2)
    check_behaviour(Rules(variants=[second]), behaviour_of(Rules(variants=[first])))


@pytest.mark.parametrize(
    "hooks",
    [
        {"moves": lambda self, state, moves: () if state.dice == (1, 1, 1, 1) else moves},
        {"landing": lambda self, state, column, height: height + ((column, height) == (7, 12))},
        {"may_stop": lambda self, state, allowed: allowed and state.markers.get(12) != 3},
        {"outcome": lambda self, state, winners: winners and (1 - winners[0],)},
        {"after_bust": lambda self, before, dice, after: before if dice == (6,) * 4 else after},
    ],
    ids=lambda hooks: next(iter(hooks)),
)
def test_an_edit_that_seldom_matters_is_noticed(hooks):
    stored = behaviour_of(Rules(variants=[rule()]))
    with pytest.raises(FormatError, match="the variant Rule has been edited"):
        check_behaviour(Rules(variants=[rule(**hooks)]), stored)


def test_the_edited_one_among_several_is_named():
    stored = behaviour_of(Rules(variants=[Omens(), rule()]))
    edited = rule(may_climb=lambda self, state, column, allowed: allowed and column != 2)
    with pytest.raises(FormatError, match="the variant Rule has"):
        check_behaviour(Rules(variants=[Omens(), edited]), stored)


def test_a_patched_shipped_variant_is_noticed(monkeypatch):
    stored = behaviour_of(Rules(variants=[variants.UseAllMarkers()]))
    monkeypatch.setattr(variants.UseAllMarkers, "may_stop", lambda self, state, allowed: allowed)
    with pytest.raises(FormatError, match="UseAllMarkers"):
        check_behaviour(Rules(variants=[variants.UseAllMarkers()]), stored)


@pytest.mark.parametrize("stored", [1, [], {}, {"version": 1, "play": 1, "own": []}])
def test_a_damaged_record(stored):
    with pytest.raises(FormatError, match="damaged"):
        check_behaviour(Rules(), stored)
