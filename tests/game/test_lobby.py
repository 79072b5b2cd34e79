import json
import pickle
from dataclasses import dataclass, field
from typing import Literal

import pytest
from house_rules import Points
from hypothesis import given
from hypothesis import strategies as st
from stored_rules import Ledger, Level, Size, Span

from cantstop import (
    FormError,
    Game,
    InvalidRulesError,
    Rules,
    Variant,
    VariantError,
    rule_options,
    rules_from_form,
    variants,
)


@dataclass(frozen=True)
class LuckyDay(Variant):
    """Some :class:`~Variant` of
    ``ours``.

    This is for programmers.

    :param name: what to
        call it.
    """

    name: str
    odds: float = field(default=0.5, metadata={"minimum": 0, "maximum": 1, "title": "Chance"})
    mood: Literal["calm", "wild"] = "calm"
    loud: bool = False
    pair: tuple[int, int] = field(default_factory=lambda: (1, 2))
    limit: int | None = None

    def __post_init__(self):
        if self.limit == 13:
            raise ValueError("that is unlucky")


def having(name, /, **fields):
    return {"variants": [{"id": name, "fields": fields}]}


def test_the_options_are_json_in_plain_words():
    options = rule_options()
    assert json.loads(json.dumps(options)) == options
    assert [each["id"] for each in options["variants"]] == variants.__all__
    fields = options["fields"] + [f for each in options["variants"] for f in each["fields"]]
    for each in fields + options["variants"]:
        assert each["description"].endswith(".")
        assert "`" not in each["title"] + each["description"]
    assert all(each["schema"] and "default" in each for each in fields)


def test_the_defaults_give_the_default_rules():
    def defaults(part):
        return {each["name"]: each["default"] for each in part["fields"]}

    options = rule_options()
    assert rules_from_form(defaults(options)) == rules_from_form({}) == Rules()
    assert defaults(options).keys() == Rules(dice=5).to_dict().keys() - {"version", "variants"}
    for each in options["variants"]:
        made = rules_from_form(having(each["id"], **defaults(each)))
        assert made.variants == (getattr(variants, each["id"])(),)


def edges(schema):
    """The lowest and highest value of a schema, each with the next one beyond it."""
    if "anyOf" in schema:
        return edges(schema["anyOf"][0])
    if "items" in schema:
        return [([inside], [outside]) for inside, outside in edges(schema["items"])]
    return [(schema["minimum"], schema["minimum"] - 1), (schema["maximum"], schema["maximum"] + 1)]


def test_the_ranges_are_those_that_the_variants_check():
    for each in rule_options()["variants"]:
        cls = getattr(variants, each["id"])
        for setting in each["fields"]:
            for inside, outside in edges(setting["schema"]):
                cls(**{setting["name"]: inside})
                with pytest.raises(InvalidRulesError):
                    cls(**{setting["name"]: outside})


def test_a_variant_of_ones_own_describes_itself():
    (lucky,) = rule_options([LuckyDay])["variants"]
    assert (lucky["title"], lucky["description"]) == ("Lucky day", "Some Variant of ours.")
    name, odds, mood, loud, pair, limit = lucky["fields"]
    assert name == {
        "name": "name",
        "title": "Name",
        "description": "What to call it.",
        "schema": {"type": "string"},
    }
    assert (odds["title"], odds["schema"]["maximum"]) == ("Chance", 1)
    assert (mood["schema"]["enum"], loud["schema"]) == (["calm", "wild"], {"type": "boolean"})
    assert (pair["default"], pair["schema"]["maxItems"]) == ([1, 2], 2)
    assert limit["schema"] == {"anyOf": [{"type": "integer"}, {"type": "null"}]}


def test_what_cannot_be_described():
    @dataclass(frozen=True)
    class Bare(Variant):
        size: "Missing" = 1  # noqa: F821

    @dataclass(frozen=True)
    class Odd(Variant):
        columns: frozenset = frozenset()

    (bare,) = rule_options([Bare])["variants"]
    assert (bare["description"], bare["fields"][0]["schema"]) == ("", {})
    with pytest.raises(VariantError, match="Odd.columns"):
        rule_options([Odd])
    with pytest.raises(TypeError, match="list of classes"):
        rule_options(Bare)


def test_an_html_form_gives_text():
    form = {"players": "3", "markers": "", "heights": ["2", "3", "2"], "variants": "ExtraTurn"}
    assert rules_from_form(form) == Rules(3, heights=(2, 3, 2), variants=[variants.ExtraTurn()])
    form = having("LuckyDay", name="7", odds="0.25", loud="on", pair=["3", 4], limit="5")
    made = rules_from_form(form, [LuckyDay])
    assert made.variants == (LuckyDay("7", 0.25, "calm", True, (3, 4), 5),)


def test_any_board_and_dice():
    form = {"heights": [2, 3.0], "columns": ["3", 18], "sides": 6.0, "dice": [3, "3"]}
    wanted = Rules(heights=(2, 3), columns=(3, 18), sides=6, dice=(3, 3), columns_to_win=1)
    assert rules_from_form(form | {"columns_to_win": "1"}) == wanted
    assert rules_from_form({"dice": "5", "columns": "", "sides": None}) == Rules(dice=5)


def test_enums_and_named_tuples():
    level, size, span, _ = rule_options([Ledger])["variants"][0]["fields"]
    assert (level["schema"]["enum"], size["default"]) == (["easy", "hard"], 1)
    assert (span["schema"]["items"], span["schema"]["maxItems"]) == ({"type": "integer"}, 2)
    rules = rules_from_form(having("Ledger", level="hard", size="2", span=[3, 4.0]), [Ledger])
    assert repr(rules.variants) == repr((Ledger(Level.HARD, Size.LARGE, Span(3, 4)),))
    with pytest.raises(FormError, match="level: expected one of 'easy', 'hard'"):
        rules_from_form(having("Ledger", level="harder"), [Ledger])


@pytest.mark.parametrize(
    ("form", "name", "variant"),
    [
        (None, None, None),
        ({"colour": 1}, "colour", None),
        ({"\x1b[2J": 1}, None, None),
        *[({"players": value}, "players", None) for value in (0, 7, 2.5, True, "two", None, {})],
        ({"heights": [3, 3, 3, 3]}, "heights", None),
        ({"columns_to_win": 4, "heights": [3, 3, 3]}, "columns_to_win", None),
        ({"dice": 6, "heights": [3] * 23}, "dice", None),
        ({"columns": [3, 4]}, "columns", None),
        ({"heights": [3, 3], "columns": [3, 4]}, "columns_to_win", None),
        ({"sides": 13}, "sides", None),
        ({"dice": [4, 3]}, "dice", None),
        ({"occupied": "push"}, "occupied", None),
        ({"variants": 3}, "variants", None),
        ({"variants": ["ExtraTurn"] * 33}, "variants", None),
        ({"variants": ["ExtraTurn", "Nothing"]}, "variants", 1),
        ({"variants": [{"id": "ExtraTurn", "steps": 1}]}, "variants", 0),
        ({"variants": ["Teams", "ExtraTurn", "Teams"]}, "variants", 2),
        (having("Teams", teams=[[0, 5]]), "teams", 0),
        (having("Teams", teams=[[0, 1], [1]]), "teams", 0),
        (having("Teams", colour=1), "colour", 0),
        (having("HeadStart", players=[1], columns=[13], steps=2), "columns", 0),
        (having("HeadStart", players=[1, 1], steps=2), "players", 0),
        (having("BustPenalty", steps=100), "steps", 0),
        (having("Points", goal=0), "goal", 0),
        (having("LuckyDay"), "name", 0),
        (having("LuckyDay", name="", odds=1.5), "odds", 0),
        (having("LuckyDay", name="", mood="odd"), "mood", 0),
        (having("LuckyDay", name="", pair=[1]), "pair", 0),
        (having("LuckyDay", name="", loud=True, limit=13), "limit", 0),
    ],
)
def test_a_refusal_names_the_field(form, name, variant):
    shipped = [getattr(variants, each) for each in variants.__all__]
    with pytest.raises(FormError) as refusal:
        rules_from_form(form, [*shipped, LuckyDay, Points])
    error = pickle.loads(pickle.dumps(refusal.value))
    assert error.to_dict() == {"message": str(error), "field": name, "variant": variant}
    assert str(error).startswith(name or "")


def test_only_what_is_offered_is_allowed():
    with pytest.raises(FormError, match="'Teams' is not on offer"):
        rules_from_form({"variants": ["Teams"]}, [LuckyDay])


KEYS = st.sampled_from(["players", "heights", "dice", "variants", "id", "fields", "teams", "steps"])
KEYS |= st.sampled_from(["columns", "sides", "int", "class"])
JUNK = st.recursive(
    st.none() | st.integers(-1, 7) | st.floats() | st.sampled_from(["", "3", "Teams", "HeadStart"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=5,
)


@given(JUNK | JUNK.map(lambda teams: having("Teams", teams=teams)))
def test_any_form_is_refused_or_gives_a_game(form):
    try:
        rules = rules_from_form(form)
    except FormError:
        return
    assert Game.from_json(Game(rules).to_json()).roll()[0].state.rules == rules
