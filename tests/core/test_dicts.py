import copy
import json
import pickle
import random
import sys
import threading
from dataclasses import dataclass
from fractions import Fraction

import pytest
from recipes import RECIPES

from cantstop import (
    CantStopError,
    FormatError,
    Game,
    InvalidRulesError,
    InvalidStateError,
    Rules,
    State,
    Variant,
    VariantError,
    variants,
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
        (["version"], 4, FormatError, "needs a newer cantstop"),
        (["rules", "version"], 4, FormatError, "needs a newer cantstop"),
        (["version"], True, FormatError, "version must be an integer"),
        (["extra"], 1, FormatError, "no field 'extra'"),
        (["player"], "1", FormatError, "player must be an integer"),
        (["player"], 2, InvalidStateError, "player must be from 0 to 1"),
        (["phase"], "MOVE", FormatError, "phase must be"),
        (["phase"], "decide", InvalidStateError, "cannot have dice"),
        (["markers"], {"five": 1}, FormatError, "columns as text"),
        (["markers", "5"], 6.5, FormatError, "must be an integer"),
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
    assert saved["variants"][0]["own"] is True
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


def sent(value, number=float):
    """As a client gives it back, whose only numbers are floats."""
    return json.loads(json.dumps(value), parse_int=number)


def test_whole_floats_are_integers():
    state = State.from_dict(sent(STATE.to_dict()), [House])
    assert state == STATE
    assert repr((state, state.rules)) == repr((STATE, RULES))
    shipped = [variants.HeadStart([1], 2, [6, 7]), variants.Teams([(0, 1)]), variants.BustPenalty()]
    rules = Rules(3, dice=(3, 1), sides=8, variants=shipped)
    assert repr(Rules.from_dict(sent(rules.to_dict()))) == repr(rules)


@pytest.mark.parametrize("number", [2**53 - 1, 2**53, 2**53 + 1, -(2**53) - 1, 2**255 + 1])
def test_a_long_integer_survives_javascript(number):
    state = State(Rules(variants=[House((number,))])).with_data({"n": number, "m": (1, (number,))})
    assert repr(State.from_dict(sent(state.to_dict()), [House]).rules) == repr(state.rules)
    assert State.from_dict(sent(state.to_dict()), [House]) == state
    assert (
        Game.from_json(json.dumps(sent(json.loads(Game(state).to_json()))), [House]).state == state
    )


def test_a_number_that_may_have_been_rounded_is_refused():
    with pytest.raises(FormatError, match="data cannot hold"):
        State.from_dict(changed(["data", "left"], 2.0**53), [House])


def positions(rules, count):
    rng, state = random.Random(1), State(rules)
    for _ in range(count):
        yield state
        if state.is_over:
            state = State(rules)
        elif state.question:
            state = state.choose(rng.choice(state.choices()))
        elif moves := state.legal_moves():
            state = state.advance(rng.choice(moves))
        elif rules.players > 2 and rng.random() < 0.03:
            state = state.resign(state.player)
        elif state.can_stop and rng.random() < 0.3:
            state = state.stop()
        else:
            state = state.roll(rng.choice(rules.rolls)[0])


APART = Rules(3, heights=(2, 3, 2, 1), columns=(4, 7, 8, 24), sides=6, dice=(1, 2, 1))


@pytest.mark.parametrize("rules", [APART, *RECIPES.values()], ids=["apart", *RECIPES])
def test_every_form_holds_every_position_in_one_shape(rules):
    classes, usual = list(map(type, rules.variants)), State().to_dict()
    for state in positions(rules, 60):
        saved = state.to_dict()
        assert (saved.keys(), saved["rules"].keys()) == (usual.keys(), usual["rules"].keys())
        assert State.from_dict(sent(saved), classes) == state
        assert State.parse(state.notation(), rules) == pickle.loads(pickle.dumps(state)) == state


def test_junk_in_a_question_is_refused_or_is_a_sound_state():
    asked = next(state for state in positions(RECIPES["Veto"], 99) if state.question)
    classes, refused = [type(asked.rules.variants[0])], 0
    for *parents, last in paths(asked.to_dict()["interrupted"], ("interrupted",)):
        for junk in None, True, -1, 2**70, 0.5, "x", [], [[]], {}:
            saved = part = asked.to_dict()
            for key in parents:
                part = part[key]
            part[last] = junk
            try:
                state = State.from_dict(saved, classes)
            except (FormatError, InvalidStateError):
                refused += 1
            else:
                assert State.from_dict(state.to_dict(), classes) == state
    assert refused > 90


def test_other_heights_bring_their_own_columns():
    assert Rules.from_dict(Rules().to_dict() | {"heights": [2, 3, 2]}) == Rules(heights=(2, 3, 2))


def test_the_deepest_values_fit_a_small_stack():
    def nested(depth):
        return (nested(depth - 1),) if depth else 2**70

    def read_back():
        found.extend([State.from_dict(state.to_dict(), [House]), pickle.loads(pickle.dumps(state))])

    state, found = State(Rules(variants=[House(nested(32))])).with_data({"a": nested(16)}), []
    usual = threading.stack_size(128 * 1024)
    try:
        (thread := threading.Thread(target=read_back)).start()
    except RuntimeError:
        pytest.skip("this platform has no threads")
    finally:
        threading.stack_size(usual)
    thread.join()
    assert found == [state, state]
