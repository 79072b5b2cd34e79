"""check_rules tells a newcomer what to write, and leaves sound habits alone."""

from dataclasses import dataclass

import pytest
from hooked import variant

from cantstop import InvalidStateError, Rules, Variant, variants
from cantstop.testing import CheckError, check_rules

SMALL = Rules(heights=(2, 3, 4, 3, 2), columns_to_win=2, markers=2)


def advice(*chosen):
    with pytest.raises(CheckError) as info:
        check_rules(SMALL.replace(variants=chosen), games=2)
    assert info.value.fault == "slip"
    return str(info.value)


def rule(**members):
    """A variant with these methods and attributes, and one idle hook."""
    members = {"may_stop": lambda self, state, allowed: allowed} | members
    return dataclass(frozen=True)(type("Mine", (Variant,), members))()


def test_a_draw_in_place_of_not_over():
    said = advice(rule(outcome=lambda self, state, winners: winners or ()))
    assert "Mine.outcome gives ()" in said
    assert "return None" in said


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("start_turn", "def before_turn(self, state)"),
        ("end_turn", "def after_turn(self, before, after)"),
        ("winner", "def outcome(self, state, winners)"),
        ("is_game_over", "def outcome("),
        ("handle_bust", "def after_bust("),
        ("apply", "the hooks are setup, moves"),
    ],
)
def test_a_method_that_nothing_calls(name, meant):
    said = advice(rule(**{name: lambda self, state: state}))
    assert f"Mine.{name} is no hook" in said
    assert meant in said


def test_the_states_attribute_of_that_name_is_no_call():
    assert "Mine.winner is no hook" in advice(rule(winner=lambda self, state: state.winner))


@dataclass(frozen=True)
class FourMarkers(Variant):
    markers: int = 4

    def may_stop(self, position, allowed):
        return allowed and len(position.markers) > 0


def test_a_setting_of_the_rules_on_the_variant():
    assert "write Rules(markers=4, " in advice(rule(markers=4))
    assert "write Rules(columns_to_win=5, " in advice(rule(columns_to_win=5))
    assert "write Rules(markers=4, " in advice(FourMarkers())
    assert "write Rules(players=3, " in advice(variants.HeadStart(), rule(players=3))


def test_hooks_that_nothing_leads_to():
    assert "def choices(self, state, choices)" in advice(rule(after_choice=lambda s, b, c, a: a))
    assert "state.ask(self" in advice(rule(after_answer=lambda self, topic, answer, state: state))
    assert "Idle overrides no hook" in advice(variants.ExtraTurn(), variant("Idle"))


def test_a_choice_that_nothing_takes():
    idle = rule(choices=lambda self, state, choices: [*choices, "zap"])
    assert "def after_choice(self, before, choice, after)" in advice(idle)
    assert "def after_choice(self, before, choice, after)" in advice(idle, variants.ExtraTurn())


def drops_data(self, before, after):
    after.with_data({f"stops.{before.player}": after.data.get("stops", 0) + 1})
    return after


def drops_a_chain(self, old, new):
    if old.markers:
        new.with_token(0, column=2, height=max(0, 1)).without_data("key")
    return new


def drops_a_draw(self, before, after):
    after.draw(self, "weather", {"fair": 5, "storm": 1})
    return after


def tries_an_edit(self, before, after):
    try:
        after.with_token(0, 2, 1)
    except InvalidStateError:
        return after
    len(after.with_data({"key": 1}).data)
    return after


def uses_its_edits(self, before, after):
    len(after.with_data({"key": 1}).data)
    callable(after.stop)
    return after.with_data({"key": 1 if before.markers else 0}).without_data("key")


@pytest.mark.parametrize(
    ("hook", "call"),
    [
        (drops_data, "after.with_data"),
        (drops_a_chain, "new.with_token"),
        (drops_a_draw, "after.draw"),
    ],
)
def test_an_edit_that_is_thrown_away(hook, call):
    said = advice(rule(after_stop=hook, after_answer=lambda self, topic, answer, state: state))
    assert said.startswith(f"Mine.after_stop throws away what {call}(...) returns")


@pytest.mark.parametrize("hook", [tries_an_edit, uses_its_edits])
def test_an_edit_that_is_put_to_use(hook):
    check_rules(SMALL.replace(variants=[rule(after_stop=hook)]), games=1)


WIPERS = {
    "setup": lambda self, state: state.replace(data={"mine": 1}),
    "before_turn": lambda self, state: state.replace(data={"mine": 1}),
    "after_roll": lambda self, before, after: after.replace(data={"mine": 1}),
    "after_advance": lambda self, before, move, after: after.replace(data={"mine": 1}),
    "after_stop": lambda self, before, after: after.replace(data={}),
    "after_bust": lambda self, before, dice, after: after.replace(data={"mine": dice}),
    "after_turn": lambda self, before, after: after.replace(data={"mine": 1}),
}


@pytest.mark.parametrize("hook", WIPERS)
@pytest.mark.parametrize("others", [(), (variants.SecondChance(), variants.ExtraTurn())])
def test_a_hook_that_wipes_data(hook, others):
    said = advice(*others, rule(**{hook: WIPERS[hook]}))
    assert said.startswith(f"Mine.{hook} wipes")
    assert "with_data" in said


class Helpers:
    @staticmethod
    def enough(settings, state):
        return settings.held(state) >= settings.markers


@dataclass(frozen=True)
class Tidy(Variant):
    """Helpers with public names, a setting with one of the Rules' names, and text for a page."""

    markers: int = 1

    def held(self, state):
        return len(state.markers)

    def describe(self):
        return f"Place {self.markers} markers"

    def may_stop(self, state, allowed):
        return allowed and Helpers.enough(self, state)

    def after_stop(self, before, after):
        return after.replace(data={**after.data, "total": sum(after.data.values()) % 2})


def test_sound_habits_pass():
    check_rules(SMALL.replace(variants=[Tidy(), variants.ExtraTurn()]), games=1)
