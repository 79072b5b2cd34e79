"""check_rules finds each kind of fault, and shows a short way there."""

import itertools
import pickle
import random
import warnings
from dataclasses import dataclass

import pytest
from hooked import remember, variant

from cantstop import CantStopError, Phase, Rules, State, Variant, VariantError
from cantstop.testing import CheckError, check_rules

SMALL = Rules(heights=(2, 3, 4, 3, 2), columns_to_win=2)


def caught(chosen, fault, rules=SMALL, **options):
    rules = rules.replace(variants=[chosen])
    with pytest.raises(CheckError) as info:
        check_rules(rules, **options)
    assert info.value.fault == fault
    return info.value


def follow(chosen, actions, rules=SMALL):
    state = State(rules.replace(variants=[chosen]))
    for name, *arguments in actions:
        state = getattr(state, name)(*arguments)
    return state


def test_sound_rules_pass():
    check_rules(Rules(), games=1)
    check_rules(SMALL.replace(variants=[variant(may_stop=lambda state, allowed: allowed)]), games=1)


IMPURE = {
    "setup": lambda coin, state: state.replace(player=coin),
    "moves": lambda coin, state, moves: moves[coin:],
    "landing": lambda coin, state, column, height: min(height + coin, state.rules.height(column)),
    "may_stop": lambda coin, state, allowed: bool(coin),
    "after_advance": lambda coin, before, move, after: remember(after, n=coin),
    "after_stop": lambda coin, before, after: after.replace(player=coin),
    "after_bust": lambda coin, before, dice, after: before if coin else after,
    "outcome": lambda coin, state, winners: winners and (coin,),
}


@pytest.mark.parametrize("hook", IMPURE)
def test_a_hook_that_tosses_a_coin(hook):
    rng = random.Random(1)
    lucky = variant("Lucky", **{hook: lambda *given: IMPURE[hook](rng.randrange(2), *given)})
    assert f"Lucky.{hook}" in str(caught(lucky, "impure", games=3))


def test_a_hook_that_counts_its_calls():
    calls = itertools.count()
    error = caught(variant(after_stop=lambda before, s: remember(s, n=next(calls))), "impure")
    assert [action[0] for action in error.actions] == ["roll", "advance", "stop"]


def test_a_hook_that_remembers_outside_the_state():
    last = [()]

    def note(before, move, after):
        last[0] = move
        return after

    chatty = variant(after_advance=note, after_stop=lambda before, s: remember(s, move=last[0]))
    caught(chatty, "impure", games=2)


def test_a_position_with_no_way_on():
    frozen = variant(moves=lambda state, moves: () if any(state.banked) else moves)
    error = caught(frozen, "stuck", games=2)
    assert "no way on" in str(error)
    assert [action[0] for action in error.actions] == ["roll", "advance", "stop"]
    assert follow(frozen, error.actions).bust_probability() == 1


def test_a_turn_that_can_neither_bust_nor_stop():
    trap = variant(
        may_stop=lambda state, allowed: False, after_bust=lambda before, dice, after: before
    )
    state = follow(trap, caught(trap, "stuck", games=1).actions)
    assert (state.phase, state.can_stop, state.bust_probability()) == (Phase.DECIDE, False, 1)


def test_a_player_who_cannot_move_is_not_a_dead_end():
    benched = variant(moves=lambda state, moves: moves if state.player else ())
    check_rules(SMALL.replace(variants=[benched]), games=1)


def test_a_game_that_never_ends():
    error = caught(variant(may_stop=lambda state, allowed: False), "endless", max_actions=500)
    assert error.actions == []
    assert "never ends" in str(error)


def test_an_endless_game_is_traced_to_where_it_went_wrong():
    sulk = variant(may_stop=lambda state, allowed: not state.claims)
    actions = caught(sulk, "endless", max_actions=400).actions
    assert follow(sulk, actions).claims
    assert not follow(sulk, actions[:-4]).claims


def test_a_game_is_not_endless_for_being_long():
    check_rules(Rules(heights=(60, 99, 60)), games=1)


@dataclass(frozen=True)
class Holds(Variant):
    value: object


@dataclass(frozen=True)
class Doubles(Variant):
    value: int = 1

    def __post_init__(self):
        object.__setattr__(self, "value", 2 * self.value)


@dataclass(frozen=True)
class Forgetful(Variant):
    value: int = 0

    def __reduce__(self):
        return Forgetful, ()


@pytest.mark.parametrize(
    ("chosen", "route"),
    [(Holds(frozenset()), "JSON"), (Doubles(), "JSON"), (Forgetful(1), "pickle")],
)
def test_a_state_that_does_not_survive_saving(chosen, route):
    error = caught(chosen, "unsaveable")
    assert f"does not survive {route}" in str(error)
    assert error.actions == []


def test_an_impossible_answer_is_reported_with_its_cause_and_the_way_there():
    overshoot = variant(landing=lambda state, column, height: height + (column == 12) * 5)
    error = caught(overshoot, "error", Rules(), games=2)
    assert isinstance(error.__cause__, VariantError)
    assert len(error.actions) <= 2
    with pytest.raises(VariantError):
        eval(
            str(error).partition("To get there: ")[2],
            {"State": State, "rules": Rules(variants=[overshoot])},
        )


def test_an_error_on_a_rare_roll():
    def moves(state, moves):
        return moves if state.dice != (1, 1, 1, 1) else None

    assert caught(variant(moves=moves), "error", Rules()).actions == [("roll", (1, 1, 1, 1))]


@pytest.mark.slow
def test_an_endless_game_is_caught_with_the_default_limit():
    caught(variant(after_stop=lambda before, s: s.replace(banked=[{}, {}])), "endless", Rules())


def test_a_late_fault_is_shrunk():
    def explode(before, after):
        if after.claims:
            raise KeyError("claimed")
        return after

    late = variant(after_stop=explode)
    error = caught(late, "error", Rules(), games=2)
    assert len(error.actions) <= 9  # the first claim of a random game takes about a hundred
    with pytest.raises(KeyError):
        follow(late, error.actions, Rules())


def test_the_seed_fixes_the_report():
    broken = variant(after_bust=lambda before, dice, after: None)
    first, again, other = (str(caught(broken, "error", games=1, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_the_error_fails_a_test_and_crosses_processes():
    error = caught(Doubles(), "unsaveable", games=1)
    twin = pickle.loads(pickle.dumps(error))
    assert isinstance(error, AssertionError)
    assert (str(twin), twin.fault, twin.actions) == (str(error), error.fault, error.actions)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"rules": Doubles()}, TypeError),
        ({"games": 0}, CantStopError),
        ({"games": True}, TypeError),
        ({"seed": "1"}, TypeError),
        ({"max_actions": 0}, CantStopError),
    ],
)
def test_bad_arguments(arguments, error):
    with pytest.raises(error, match=next(iter(arguments))):
        check_rules(**{"rules": SMALL} | arguments)


def test_an_impure_choice():
    rng = random.Random(1)
    fickle = variant("Fickle", choices=lambda state, choices: ["a"] * rng.randrange(2))
    assert "Fickle.choices" in str(caught(fickle, "impure"))


def test_a_choice_that_leads_nowhere():
    trap = variant(
        choices=lambda state, choices: ["a"] * bool(state.claims),
        after_stop=lambda before, s: s.replace(phase=Phase.CHOOSE) if s.claims else s,
    )
    assert " choose" in str(caught(trap, "stuck"))


def test_a_choice_that_is_not_named():
    unnamed = variant(choices=lambda state, choices: ["a"], choice_names=lambda rules, names: ["b"])
    assert "lists the choice 'a'" in str(caught(unnamed, "error"))


def test_large_integers_are_sound():
    big = variant(after_stop=lambda before, after: remember(after, hash=(1, 2**53 + 1)))
    with warnings.catch_warnings(action="error"):
        check_rules(SMALL.replace(variants=[big]), games=1)


@dataclass(frozen=True)
class Asks(Variant):
    """Draws before each stop, and lets a test say what the answer does."""

    then: str

    def before_stop(self, state):
        return state.draw(self, "luck", {"usual": 10**6, "rare": 1})

    def after_answer(self, topic, answer, state):
        if self.then == "again":
            return self.before_stop(state)
        if self.then == "fail" and answer == "rare":
            raise KeyError(answer)
        return state.with_data({"n": random.random() < 0.5}) if self.then == "toss" else state

    def choice_names(self, rules, names):
        return names  # a draw's options need no numbers


def test_draws_are_followed():
    check_rules(SMALL.replace(variants=[Asks("nothing")]), games=1)
    assert caught(Asks("fail"), "error").actions[-1] == ("choose", "rare")
    assert "Asks.after_answer" in str(caught(Asks("toss"), "impure"))
    assert caught(Asks("again"), "stuck", games=1).actions[-1] == ("stop",)


def test_dice_in_groups_keep_their_order():
    def after_bust(before, dice, after):
        return after if dice[-1] >= dice[0] else None

    rules = SMALL.replace(dice=(3, 1), markers=1)
    dice = caught(variant(after_bust=after_bust), "error", rules).actions[-1][1]
    assert dice[-1] < dice[0]
