import copy
import json
import sys
from dataclasses import dataclass
from fractions import Fraction

import pytest

from cantstop import (
    CantStopError,
    FormatError,
    InvalidRulesError,
    InvalidStateError,
    Rules,
    State,
    Variant,
    VariantError,
)


@dataclass(frozen=True)
class House(Variant):
    size: object = (1, ("a", None), 0.5)


RULES = Rules(variants=[House()])
STATE = State.parse("6:2,7:13/3:4 p1 5:6,12:1 2,3,4,6 left=(1,(true))", RULES)


def changed(path, value):
    saved = part = STATE.to_dict()
    *parents, last = path
    for key in parents:
        part = part[key]
    part[last] = value
    return saved


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


def test_a_dict_is_plain_json():
    saved = STATE.to_dict()
    assert json.loads(json.dumps(saved)) == saved
    untouched = copy.deepcopy(saved)
    assert State.from_dict(saved, [House]) == STATE
    assert saved == untouched


@pytest.mark.parametrize(
    ("path", "value", "error", "message"),
    [
        (["version"], 3, FormatError, "needs a newer cantstop"),
        (["rules", "version"], 3, FormatError, "needs a newer cantstop"),
        (["version"], True, FormatError, "version must be an integer"),
        (["extra"], 1, FormatError, "no field 'extra'"),
        (["player"], "1", FormatError, "player must be an integer"),
        (["player"], 2, InvalidStateError, "player must be from 0 to 1"),
        (["phase"], "MOVE", FormatError, "phase must be"),
        (["phase"], "decide", InvalidStateError, "cannot have dice"),
        (["markers"], {"five": 1}, FormatError, "columns as text"),
        (["markers", "5"], 6.0, FormatError, "must be an integer"),
        (["data", "left"], 0.5, FormatError, "cannot hold 0.5"),
        (["claims"], {}, InvalidStateError, "gives claims as {}, but its position has"),
        (["winners"], [0], InvalidStateError, "gives winners"),
        (["rules", "players"], 9, InvalidRulesError, "players"),
        (["rules", "heights"], "353", FormatError, "heights"),
        (["rules", "variants", 0, "fields"], {"colour": 1}, FormatError, "cannot build House"),
        (["rules", "variants", 0, "id"], "Variant", FormatError, "unknown variant"),
    ],
)
def test_a_mangled_dict_is_explained(path, value, error, message):
    with pytest.raises(error, match=message):
        State.from_dict(changed(path, value), [House])


def test_every_field_is_required():
    for key in STATE.to_dict():
        saved = STATE.to_dict()
        del saved[key]
        with pytest.raises(FormatError, match=f"lacks '{key}'"):
            State.from_dict(saved, [House])


def test_junk_anywhere_is_refused_or_is_a_sound_state():
    loop = []
    loop.append(loop)
    refused = 0
    for path in paths(STATE.to_dict()):
        for junk in None, True, -1, 2**70, float("nan"), "x", b"x", [], [[]], {}, {1: 1}, loop:
            try:
                state = State.from_dict(changed(path, junk), [House])
            except CantStopError:
                refused += 1
            else:
                assert State.from_dict(state.to_dict(), [House]) == state
    assert refused > 500


def test_data_never_causes_an_import():
    with pytest.raises(FormatError, match="pass its class in variant_types"):
        State.from_dict(STATE.to_dict())
    with pytest.raises(FormatError, match="unknown variant"):
        State.from_dict(changed(["rules", "variants", 0, "id"], "this.s"), [House])
    assert "this" not in sys.modules


@pytest.mark.parametrize("arguments", [("{}",), ([],), ({}, House), ({}, [House()]), ({}, None)])
def test_wrong_types(arguments):
    for cls in State, Rules:
        with pytest.raises(TypeError):
            cls.from_dict(*arguments)


@pytest.mark.parametrize("size", [Fraction(1, 3), frozenset(), float("inf"), (1, b"")])
def test_a_field_that_could_not_be_read_back_is_not_written(size):
    with pytest.raises(VariantError, match="cannot save House.size"):
        Rules(variants=[House(size)]).to_dict()


def test_two_classes_cannot_share_an_id():
    @dataclass(frozen=True)
    class Other(Variant):
        variant_id = "House"

    with pytest.raises(VariantError, match="two classes"):
        Rules(variants=[House(), Other()]).to_dict()
    with pytest.raises(VariantError, match="two classes"):
        Rules.from_dict(RULES.to_dict(), [House, Other])


@dataclass(frozen=True)
class ExtraTurn(Variant):
    held: tuple = ()


def test_a_namesake_of_a_shipped_variant_never_loads_as_that():
    saved = Rules(variants=[ExtraTurn()]).to_dict()
    assert (saved["version"], saved["variants"][0]["own"]) == (2, True)
    assert Rules.from_dict(saved, [ExtraTurn]).variants == (ExtraTurn(),)
    with pytest.raises(FormatError, match="not the shipped variant of that name"):
        Rules.from_dict(saved)


def test_what_saves_must_load():
    def nested(depth):
        return (nested(depth - 1),) if depth else 0

    for most, too_much in (nested(32), nested(33)), ((0,) * 99_999, (0,) * 100_000):
        rules = Rules(variants=[ExtraTurn(most)])
        assert Rules.from_dict(rules.to_dict(), [ExtraTurn]) == rules
        with pytest.raises(VariantError, match="cannot save ExtraTurn: its fields may hold"):
            Rules(variants=[ExtraTurn(too_much)]).to_dict()
