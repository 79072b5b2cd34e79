"""An IllegalActionError carries the facts of its message."""

import json
import pickle
import typing

import pytest
from hooked import variant
from positions import position

from cantstop import IllegalActionError, State, variants

MIXED = (3, 4, 2, 6)  # 5+10, 6+9 or 7+8
NO_SEVENS = variant(moves=lambda state, moves: [move for move in moves if 7 not in move])


def moving(move, *chosen, dice=MIXED, **parts):
    return lambda: position(*chosen, **parts).roll(dice).advance(move)


CASES = [
    (State().stop, "not_rolled", None),
    (State().roll(MIXED).stop, "must_move", None),
    (lambda: position(markers={7: 1}).advance((7,)), "no_dice", None),
    (position(variants.UseAllMarkers(), markers={7: 1}).stop, "variant", None),
    (position(banked=[{}, {7: 2}], markers={7: 2}, occupied="no_stop").stop, "shared_space", 7),
    (moving((7, 8), NO_SEVENS), "variant", None),
    (moving((2,) * 5), "too_many_steps", None),
    (moving((7,)), "more_is_playable", 8),
    (moving((7, 13)), "no_such_column", 13),
    (moving((5, 6)), "no_such_pairing", None),
    (moving((7, 8), banked=[{}, {7: 13}]), "column_claimed", 7),
    (moving((7, 8), markers={8: 11}), "marker_at_top", 8),
    (moving((7, 8), markers={2: 1, 3: 1, 7: 1}), "no_free_marker", 8),
    (moving((7, 8), markers={2: 1, 3: 1}), "too_few_markers", None),
    (moving((2, 2), dice=(1, 1, 1, 1), markers={2: 2}), "too_few_steps", 2),
    (lambda: State().roll((0, 0, 0, 0)), "bad_dice", None),
]


@pytest.mark.parametrize(("action", "cause", "column"), CASES)
def test_the_cause_and_its_column(action, cause, column):
    with pytest.raises(IllegalActionError) as caught:
        action()
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (error.cause, error.column) == (cause, column)
    hints = typing.get_type_hints(IllegalActionError)
    assert cause in typing.get_args(hints["cause"])
    assert caught.value.reason in typing.get_args(hints["reason"])


def test_as_json():
    with pytest.raises(IllegalActionError) as caught:
        moving((10**5000,))()
    assert json.loads(json.dumps(caught.value.to_dict())) == {
        "message": str(caught.value),
        "reason": "illegal_move",
        "cause": "no_such_column",
        "column": None,
        "legal_moves": [[5, 10], [6, 9], [7, 8]],
        "legal_choices": [],
    }
