"""Hooks that answer the impossible or raise, and variants that are malformed."""

import itertools
import traceback
from dataclasses import dataclass, field

import pytest
from hooked import HOOKS, variant
from positions import position

from cantstop import Rules, State, Variant, VariantError, perft

ONES = (1, 1, 1, 1)


def run_every_hook(*chosen):
    state = position(*chosen, banked=[{7: 2, 12: 3}, {}], markers={2: 2})
    state = state.roll((3, 4, 3, 4)).advance((7, 7)).stop()
    return state.roll((6, 6, 6, 6))


IMPOSSIBLE = {
    "moves": [
        *(None, 7, "77", (7, 7), [None], [(7.0,)], [(True,)], ["7"]),
        *([(1,)], [(13,)], [(-1,)], [(263,)], [(2**32 + 7,)], [(2**70,)]),
        [(12,)],  # claimed
        [(2, 2)],  # past the top
        [(3, 4, 5)],  # too few markers
        [(7,) * 5],
    ],
    "landing": [None, "3", 3.0, True, 2, 0, -1, 14, 259, 2**32 + 3, 2**70],
    "may_stop": [None, 1, "yes"],
    "outcome": [0, False, "0", (2,), (-1,), (256,), (0, 0), (True,), (None,), (0, 1, 1)],
    **{
        hook: [None, "-/- p0 - roll", State()]
        for hook in ("setup", "after_advance", "after_stop", "after_bust")
    },
}


@pytest.mark.parametrize(
    ("hook", "answer"), [(hook, answer) for hook in HOOKS for answer in IMPOSSIBLE[hook]], ids=repr
)
def test_an_impossible_answer_names_the_variant_the_hook_and_the_value(hook, answer):
    idle = variant("Idle", **{hook: lambda *given: given[-1]})
    with pytest.raises(VariantError) as caught:
        run_every_hook(idle, variant("Broken", **{hook: lambda *given: answer}), idle)
    assert f"Broken.{hook} returned" in str(caught.value)
    assert repr(answer[0] if isinstance(answer, list) else answer) in str(caught.value)


@pytest.mark.parametrize(
    ("hook", "answer"),
    [
        ("moves", itertools.repeat((7,))),
        ("moves", [range(10**12)]),
        ("outcome", itertools.count()),
        ("outcome", range(10**12)),
    ],
)
def test_an_endless_answer_is_refused(hook, answer):
    with pytest.raises(VariantError, match=hook):
        run_every_hook(variant(**{hook: lambda *given: answer}))


@pytest.mark.parametrize("hook", HOOKS)
@pytest.mark.parametrize("kind", [TypeError, ValueError, StopIteration, KeyboardInterrupt])
def test_a_hooks_exception_reaches_the_caller_and_the_hook_still_runs_afterwards(hook, kind):
    errors, calls = [kind("mine")], []

    def fails_once(*given):
        if errors:
            raise errors.pop()
        calls.append(given)
        return given[-1]

    flaky = variant(**{hook: fails_once})
    with pytest.raises(kind, match="^mine$") as caught:
        run_every_hook(flaky)
    assert type(caught.value) is kind
    assert traceback.extract_tb(caught.tb)[-1].name == "fails_once"
    assert run_every_hook(flaky).notation() == run_every_hook().notation()
    assert calls


@pytest.mark.parametrize(
    "call",
    [
        lambda state: state.legal_moves(ONES),
        lambda state: state.pairings(ONES),
        lambda state: state.bust_probability(),
        lambda state: state.replace(dice=ONES),
        lambda state: perft(state, 2),
    ],
)
def test_no_call_swallows_an_exception_from_a_generator(call):
    def moves(state, moves):
        yield from moves
        raise TypeError("mine")

    with pytest.raises(TypeError, match="^mine$"):
        call(position(variant(moves=moves)))


class Plain(Variant):
    pass


@dataclass
class Mutable(Variant):
    pass


@dataclass(unsafe_hash=True)
class MutableWithHash(Variant):
    pass


@dataclass(frozen=True, eq=False)
class ByIdentity(Variant):
    pass


@dataclass(frozen=True)
class HoldsList(Variant):
    columns: list = field(default_factory=list)


@dataclass(frozen=True)
class Stranger:
    pass


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (Plain(), r"frozen=True"),
        (Mutable(), r"frozen=True"),
        (MutableWithHash(), r"frozen=True"),
        (ByIdentity(), "compared by value"),
        (HoldsList(), "use tuples"),
        (HoldsList, r"pass an instance, HoldsList\(\)"),
        (Stranger(), "derive from cantstop.Variant"),
        ("ExtraTurn", "derive from cantstop.Variant"),
        (None, "derive from cantstop.Variant"),
    ],
)
def test_a_malformed_variant_is_refused_by_rules(given, message):
    with pytest.raises(TypeError, match=message):
        Rules(variants=[given])
    with pytest.raises(TypeError, match=message):
        Rules().replace(variants=[given])


def test_a_variant_must_come_in_a_list():
    with pytest.raises(TypeError, match="variants"):
        Rules(variants=variant())


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("after_bsut", "after_bust"),
        ("afterStop", "after_stop"),
        ("after_move", "after_advance"),
        ("on_bust", "after_bust"),
        ("can_stop", "may_stop"),
        ("legal_moves", "moves"),
        ("move", "moves"),
        ("set_up", "setup"),
        ("outcomes", "outcome"),
        ("landng", "landing"),
    ],
)
def test_a_misspelt_hook_is_refused_when_the_class_is_defined(name, meant):
    with pytest.raises(TypeError, match=f"did you mean {meant}"):
        type("Misspelt", (Variant,), {name: lambda self: None})


def test_helpers_may_have_other_names():
    helpful = variant(penalty=lambda: 1, describe=lambda: "", _after_roll=lambda: None)
    assert Rules(variants=[helpful]).variants == (helpful,)


def test_a_hook_with_the_wrong_parameters_is_refused_when_the_class_is_defined():
    with pytest.raises(
        TypeError, match=r"Short.after_bust must take \(self, before, dice, after\)"
    ):
        type("Short", (Variant,), {"after_bust": lambda self, before, after: after})
