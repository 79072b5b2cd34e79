import copy
import itertools
import pickle
from collections import Counter

import numpy as np
import pytest

from cantstop import CantStopError, InvalidRulesError, Rules


def test_the_standard_rules():
    rules = Rules()
    assert (rules.players, rules.markers, rules.columns_to_win) == (2, 3, 3)
    assert (rules.occupied, rules.variants, rules.sides) == ("stack", (), 6)
    assert rules.columns == range(2, 13)
    assert [rules.height(column) for column in rules.columns] == [
        3,
        5,
        7,
        9,
        11,
        13,
        11,
        9,
        7,
        5,
        3,
    ]
    assert repr(rules) == "Rules()"


@pytest.mark.parametrize("sides", range(2, 13))
def test_rolls_count_every_throw(sides):
    throws = itertools.product(range(1, sides + 1), repeat=4)
    expected = sorted(Counter(tuple(sorted(throw)) for throw in throws).items())
    assert list(Rules(heights=[1] * (2 * sides - 1)).rolls) == expected


@pytest.mark.parametrize(
    ("field", "lowest", "highest"),
    [("players", 1, 6), ("markers", 1, 8), ("columns_to_win", 1, 11)],
)
def test_limits(field, lowest, highest):
    for value in lowest, highest:
        assert getattr(Rules(**{field: value}), field) == value
    for value in lowest - 1, highest + 1, -1, 257, 2**32 + 1, 2**64 + 1, 10**5000:
        with pytest.raises(InvalidRulesError, match=f"{field} must be from {lowest} to {highest}"):
            Rules(**{field: value})
    for value in True, 2.0, "2", None:
        with pytest.raises(TypeError, match=field):
            Rules(**{field: value})


@pytest.mark.parametrize(
    "heights",
    [(), (3,), (3, 3), (3,) * 4, (3,) * 25, (3, 0, 3), (3, 100, 3), (3, 257, 3), range(1, 10**30)],
)
def test_impossible_heights(heights):
    with pytest.raises(InvalidRulesError, match="height"):
        Rules(heights=heights)


@pytest.mark.parametrize(
    "changes",
    [
        {"heights": "353"},
        {"heights": 3},
        {"heights": (3, 5.0, 3)},
        {"heights": {3, 5, 7}},
        {"heights": itertools.repeat(3)},
        {"occupied": None},
        {"variants": None},
        {"variants": [3]},
    ],
)
def test_wrong_types(changes):
    with pytest.raises(TypeError):
        Rules(**changes)


def test_unknown_occupied_lists_the_choices():
    with pytest.raises(InvalidRulesError, match="'stack', 'jump' or 'no_stop', not 'hop'"):
        Rules(occupied="hop")


@pytest.mark.parametrize("column", [0, 1, 13, -1, 263, 2**32 + 7])
def test_height_of_no_column(column):
    with pytest.raises(CantStopError, match="the columns are 2 to 12"):
        Rules().height(column)


def test_values_are_plain_and_detached():
    heights = [np.int8(1), 99, 1]
    rules = Rules(np.int64(3), heights=heights)
    heights[1] = 5
    assert rules == Rules(3, heights=np.array([1, 99, 1]))
    assert {type(value) for value in (rules.players, *rules.heights)} == {int}


@pytest.mark.parametrize(
    "change",
    [
        {"players": 3},
        {"heights": (3, 5, 3)},
        {"markers": 2},
        {"columns_to_win": 4},
        {"occupied": "jump"},
    ],
)
def test_each_field_counts(change):
    rules = Rules().replace(**change)
    assert rules != Rules()
    assert rules == Rules(**change) == eval(repr(rules)) == Rules.from_dict(rules.to_dict())
    assert hash(rules) == hash(Rules(**change))
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert pickle.loads(pickle.dumps(rules, protocol)) == rules


def test_replace_checks_names_and_values():
    with pytest.raises(TypeError, match="no field 'player'"):
        Rules().replace(player=3)
    with pytest.raises(InvalidRulesError):
        Rules(columns_to_win=5).replace(heights=(1, 1, 1))


def test_rules_cannot_be_changed():
    rules = Rules(players=3)
    rules.__init__(players=5)
    with pytest.raises(AttributeError):
        rules.players = 4
    with pytest.raises(TypeError):
        type("Sub", (Rules,), {})
    assert rules.players == 3
    assert copy.copy(rules) is copy.deepcopy(rules) is rules
    assert Rules.__new__(Rules) == Rules()
