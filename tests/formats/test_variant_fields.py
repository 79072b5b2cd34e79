"""A variant's fields come back as they were, from JSON and from text."""

import json
from dataclasses import dataclass, make_dataclass
from enum import Enum, Flag, auto
from typing import Any, Literal, NamedTuple

import pytest
from stored_rules import LEDGER, Ledger, Level, Size, Span

from cantstop import CantStopError, FormatError, Rules, Variant, VariantError
from cantstop._formats._variant_fields import read_setting


class Suit(Enum):
    CLUBS = auto()
    PAIR = (1, 2)
    ODD = frozenset({1})
    NO_TRUMP = None


class Right(Flag):
    ROLL = auto()
    STOP = auto()


class Band(NamedTuple):
    level: Level
    span: Span


def holder(hint):
    return make_dataclass("Holder", [("it", hint)], bases=(Variant,), frozen=True)


def back(variant, **options):
    saved = json.loads(json.dumps(Rules(variants=[variant]).to_dict()), **options)
    return Rules.from_dict(saved, [type(variant)]).variants[0]


VALUES = [
    *(Level.HARD, Size.LARGE, *Suit, Right.ROLL | Right.STOP, Span(1, 2), Span(1.0, "a")),
    *(Band(Level.EASY, Span(2, 3)), Band("easy", (2, 3)), (Level.HARD, (Size.SMALL, None))),
    *("hard", 2, 2.0, 0.5, True, None, (1, 2), (), 2**64, (Span(2**64, 0),)),
]
HINTS = [
    *(Any, "Missing", int, float, str, Level, Level | None, Level | str, Size | Suit, Suit, Right),
    *(Span, Band, tuple[Level, ...], tuple[Level, tuple[Size, None]], Literal[Level.HARD]),
]


@pytest.mark.parametrize("hint", HINTS, ids=str)
def test_a_value_comes_back_whatever_the_annotation_says(hint):
    cls = holder(hint)
    for value in VALUES:
        assert repr(back(cls(value))) == repr(cls(value))


def test_a_true_annotation_keeps_the_json_plain():
    fields = Rules(variants=[LEDGER]).to_dict()["variants"][0]["fields"]
    assert fields == {"level": "hard", "size": 2, "span": [3, 11], "salt": {"int": str(2**60 + 1)}}
    assert repr(back(LEDGER, parse_int=float)) == repr(LEDGER)


@pytest.mark.parametrize("again", range(2))  # the second time, the enum has a namesake
def test_an_enum_of_a_function_named_only_as_text(again):
    class Mood(Enum):
        CALM, WILD = 1, 2

    @dataclass(frozen=True)
    class Moody(Variant):
        first: "Mood"
        second: object

        def may_stop(self, state, allowed):
            return allowed and self.first is Mood.CALM

    assert back(Moody(Mood.WILD, Mood.CALM)) == Moody(Mood.WILD, Mood.CALM)


def test_a_class_that_cannot_be_told_from_its_namesake_is_refused():
    twins = [Enum("Twin", "A"), Enum("Twin", "A")]
    with pytest.raises(VariantError, match="Holder.it = .* annotate the field with its class"):
        back(holder(Any)(twins[0].A))


@pytest.mark.parametrize(
    "saved",
    [
        "medium",
        {"class": "Level", "value": "medium"},
        {"class": "Level", "name": ["HARD"]},
        {"class": "Span", "value": [1]},
        {"class": "Popen", "value": ["ls"]},
        {"class": None, "name": 1},
        {"int": "1e5"},
        {"level": 1},
    ],
    ids=str,
)
def test_a_value_that_stands_for_nothing_is_refused(saved):
    variants = [{"id": "Ledger", "fields": {"level": saved}}]
    with pytest.raises(FormatError):
        Rules.from_dict(Rules().to_dict() | {"variants": variants}, [Ledger])


@pytest.mark.parametrize(
    ("hint", "text", "value"),
    [
        (int, " -3 ", -3),
        (int, "7.0", 7),
        (int | None, "None", None),
        (float, ".5", 0.5),
        (bool, "Yes", True),
        (str, "A=b", "A=b"),
        (Level, "Hard", Level.HARD),
        (Size, "2", Size.LARGE),
        (Suit, "odd", Suit.ODD),
        (Span, "3-11", Span(3, 11)),
        (tuple[int, ...], "(6, 7)", (6, 7)),
        (tuple[int, ...], "-6,7", (-6, 7)),
        (tuple[Level, ...], "easy, HARD", (Level.EASY, Level.HARD)),
        (tuple[tuple[int, ...], ...], "0+1/2", ((0, 1), (2,))),
        (Any, "(1,)", (1,)),
        (Any, "word", "word"),
    ],
)
def test_a_setting_as_typed(hint, text, value):
    assert repr(read_setting(holder(hint), "it", text)) == repr(value)


@pytest.mark.parametrize(
    ("hint", "text", "message"),
    [
        (int, "7.5", "one number"),
        (bool, "maybe", "yes or no"),
        (Level, "medium", "one of EASY, HARD"),
        (Span, "1,2,3", "other parts"),
        (tuple[int, ...], "6,x", "type numbers"),
    ],
)
def test_a_setting_that_does_not_fit(hint, text, message):
    with pytest.raises(CantStopError, match=message):
        read_setting(holder(hint), "it", text)
