"""What each hook is asked, what its answer does, and how hooks combine."""

import json
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import get_type_hints

import numpy as np
import pytest
from hooked import HOOKS, remember, variant
from positions import position
from strategies import random_game

from cantstop import (
    FormatError,
    IllegalActionError,
    InvalidStateError,
    Phase,
    Rules,
    State,
    Variant,
    perft,
)
from cantstop._core._core import uncached

ONES = (1, 1, 1, 1)
MIXED = (3, 4, 2, 6)  # 5+10, 6+9 or 7+8
OUT = {6: 1, 7: 1, 8: 1}  # markers with which ONES busts


@dataclass(frozen=True)
class Closed(Variant):
    variant_id = "test.closed"
    columns: tuple = (7,)

    def moves(self, state, moves):
        return [move for move in moves if not set(move) & set(self.columns)]


def test_a_variant_that_overrides_nothing_changes_nothing():
    assert perft(position(variant()), 3) == perft(State(), 3)


@pytest.mark.parametrize(
    ("call", "hooks"),
    [
        (lambda s, rolled: State(s.rules), "outcome setup"),
        (lambda s, rolled: s.roll(MIXED), "moves outcome"),
        (lambda s, rolled: s.roll(ONES), "moves outcome after_bust"),
        (lambda s, rolled: rolled.advance((7, 8)), "moves landing landing outcome after_advance"),
        (lambda s, rolled: s.stop(), "may_stop outcome after_stop"),
        (lambda s, rolled: s.can_stop, "may_stop"),
        (lambda s, rolled: rolled.pairings(), "moves"),
        (lambda s, rolled: s.replace(), "outcome"),
        (lambda s, rolled: State.parse(rolled.notation(), s.rules), "outcome moves"),
    ],
)
def test_hooks_run_when_the_manual_says(call, hooks):
    ran = []
    spy = variant(**{h: lambda *given, h=h: ran.append(h) or given[-1] for h in HOOKS})
    state = State(uncached(Rules(variants=[spy]))).replace(markers=OUT)
    rolled = state.roll(MIXED)
    ran.clear()
    call(state, rolled)
    assert ran == hooks.split()


def test_the_base_class_answers_as_if_it_were_not_there():
    idle = variant(**{h: lambda *given, h=h: getattr(Variant(), h)(*given) for h in HOOKS})
    stories = [[s.notation() for *_, s in random_game(at, 1)] for at in (position(idle), State())]
    assert stories[0] == stories[1]


def test_setup_makes_the_opening_and_is_not_run_on_loading():
    rules = Rules(variants=[variant(setup=lambda s: remember(s, n=1).replace(player=1))])
    assert (State(rules).player, State(rules).data) == (1, {"n": 1})
    assert State.parse(State().notation(), rules).data == {}


def test_dropped_moves_are_gone_everywhere():
    start = position(Closed())
    state = start.roll(MIXED)
    assert start.legal_moves(MIXED) == state.legal_moves() == ((5, 10), (6, 9))
    for pairings in (start.pairings(MIXED), state.pairings()):
        assert [pairing.moves for pairing in pairings] == [((5, 10),), ((6, 9),), ()]
    with pytest.raises(IllegalActionError) as caught:
        state.advance((7, 8))
    assert caught.value.reason == "illegal_move"
    assert perft(state, 1) == 2


def test_no_moves_is_a_bust_everywhere():
    state = position(Closed((2,)))
    assert state.roll(ONES) == state.replace(player=1)
    assert state.bust_probability() == pytest.approx(21 / 1296)  # three or four ones
    with pytest.raises(InvalidStateError, match="bust"):
        state.replace(dice=ONES)


def test_moves_is_asked_when_the_standard_rules_offer_none():
    rescue = variant(moves=lambda state, moves: moves or [(7,)] * (state.dice == ONES))
    state = position(rescue, markers=OUT)
    assert state.legal_moves(ONES) == ((7,),)
    assert state.roll(ONES) == state.replace(dice=ONES)
    assert state.roll(ONES).advance((7,)).markers[7] == 2
    assert [pairing.moves for pairing in state.pairings(ONES)] == [(), (), ()]
    assert state.bust_probability() == pytest.approx(103 / 1296)


def test_added_moves_are_tidied():
    extra = [[12, 3], np.array([3, 12]), (), (7, 7, 7, 7)]
    state = position(variant(moves=lambda state, moves: iter([*extra, *moves]))).roll(ONES)
    assert state.legal_moves() == ((), (2, 2), (3, 12), (7, 7, 7, 7))
    assert {type(column) for move in state.legal_moves() for column in move} == {int}
    assert state.advance([7] * 4).markers == {7: 4}


def test_the_empty_move_leads_to_decide_and_after_advance_gives_it_a_meaning():
    passing = variant(
        moves=lambda state, moves: [*moves, ()],
        after_advance=lambda before, move, after: remember(after, passed=not move),
    )
    state = position(passing).roll(ONES).advance(())
    assert (state.phase, state.markers, state.data) == (Phase.DECIDE, {}, {"passed": True})
    assert State.parse(state.notation(), state.rules) == state
    assert state.stop().player == 1


def test_landing_runs_once_per_step_and_sees_the_earlier_steps():
    seen = []

    def stride(state, column, height):
        seen.append((dict(state.markers), column, height))
        return height + 1

    state = position(variant(landing=stride), banked=[{8: 2}, {}]).roll(MIXED)
    assert state.advance((7, 8)).markers == {7: 2, 8: 4}
    assert seen == [({}, 7, 1), ({7: 2}, 8, 3)]


def test_a_double_whose_first_step_lands_on_the_top_is_one_step():
    state = position(variant(landing=lambda state, column, height: state.rules.height(column)))
    assert state.legal_moves(ONES) == ((2,),)
    assert state.pairings(ONES)[0].moves == ((2,),)
    assert state.roll(ONES).advance((2,)).markers == {2: 3}


def test_a_step_may_land_below_its_marker_and_a_double_then_has_room():
    state = position(variant(landing=lambda state, column, height: 1), markers={2: 2})
    assert state.roll(ONES).advance((2, 2)).markers == {2: 1}


def test_landing_is_given_the_height_after_a_jump():
    onward = variant(landing=lambda state, column, height: height + 1)
    state = position(onward, banked=[{}, {7: 1}], occupied="jump").roll(MIXED)
    assert state.advance((7, 8)).markers == {7: 3, 8: 2}


def test_may_stop_is_asked_only_in_decide():
    start = position(variant(may_stop=lambda state, allowed: True), banked=[{2: 3, 3: 5}, {}])
    won = start.replace(markers={12: 3}).stop()
    assert [state.can_stop for state in (start, start.roll(MIXED), won)] == [False] * 3


@pytest.mark.parametrize(("occupied", "can_stop"), [("stack", False), ("no_stop", True)])
def test_may_stop_overrides_either_way(occupied, can_stop):
    contrary = variant(may_stop=lambda state, allowed: not allowed)
    state = position(contrary, banked=[{}, {7: 1}], markers=OUT, occupied=occupied)
    assert state.can_stop is can_stop
    assert perft(state, 1) == 126 + can_stop
    if can_stop:
        assert state.stop().banked[0] == OUT
    else:
        with pytest.raises(IllegalActionError) as caught:
            state.stop()
        assert caught.value.reason == "must_roll"


def test_what_the_after_hooks_are_given():
    seen = []

    def note(*given):
        seen.append(given)
        return remember(given[-1], n=1)

    state = position(variant(after_advance=note, after_stop=note, after_bust=note), markers=OUT)
    rolled = state.roll(MIXED)
    results = [rolled.advance([8, 7]), state.stop(), state.roll([2, 1, 1, 1])]
    assert seen == [
        (rolled, (7, 8), state.replace(markers={6: 1, 7: 2, 8: 2})),
        (state, state.replace(player=1, banked=[OUT, {}], markers={})),
        (state, (1, 1, 1, 2), state.replace(player=1, markers={})),
    ]
    assert results == [remember(given[-1], n=1) for given in seen]


def test_an_after_hook_sees_a_win_and_can_undo_it():
    undo = variant(after_stop=lambda before, s: s.replace(banked=before.banked) if s.is_over else s)
    state = position(undo, banked=[{2: 3, 3: 5}, {}], markers={12: 3}).stop()
    assert (state.phase, state.winners, state.player) == (Phase.ROLL, (), 1)


@pytest.mark.parametrize(("answer", "winners"), [((1,), (1,)), ([1, 0], (0, 1)), ((), ())])
@pytest.mark.parametrize(
    ("ends", "act"),
    [
        (lambda s: s.dice, lambda s: s.roll(MIXED)),
        (lambda s: s.player, lambda s: s.roll(ONES)),
        (lambda s: s.markers.get(7) == 2, lambda s: s.roll(MIXED).advance((7, 8))),
        (lambda s: s.banked[0], lambda s: s.stop()),
        (lambda s: s.data, lambda s: remember(s, n=1)),
    ],
    ids=["roll", "bust", "advance", "stop", "replace"],
)
def test_outcome_runs_after_every_action_and_replace(answer, winners, ends, act):
    sudden = variant(outcome=lambda state, winners: answer if ends(state) else winners)
    start = position(sudden, markers=OUT)
    state = act(start)
    assert not start.is_over
    assert (state.phase, state.winners, state.dice) == (Phase.OVER, winners, None)
    assert (state.can_roll, state.can_stop, state.legal_moves()) == (False, False, ())
    assert State.parse(state.notation(), state.rules) == state
    assert State.from_dict(state.to_dict(), [type(sudden)]) == state
    assert state.replace() == state


def test_outcome_can_override_a_win_but_not_a_full_board():
    seen = []
    never = variant(outcome=lambda state, winners: seen.append((state.is_over, winners)))
    state = position(never, banked=[{2: 1}, {}], heights=(1, 1, 1), columns_to_win=1)
    assert (seen[0], seen[-1]) == ((False, None), (False, (0,)))
    assert not state.is_over
    full = state.replace(markers={3: 1, 4: 1}).stop()
    assert (full.is_over, full.winners) == (True, ())


def tag(letter):
    def mark(*given):
        return remember(given[-1], order=given[-1].data.get("order", "") + letter)

    return variant(letter, setup=mark, after_advance=mark, after_stop=mark, after_bust=mark)


def test_hooks_that_return_a_state_run_in_order():
    state = State(Rules(variants=[tag("b"), variant(), tag("a")]))
    assert state.data["order"] == "ba"
    state = state.replace(markers=OUT).roll(ONES).roll(ONES).advance((2, 2)).stop()
    assert state.data["order"] == "ba" * 4


def test_each_variant_sees_the_answer_of_the_one_before():
    first = variant(
        moves=lambda state, moves: [(8,), [7]],
        landing=lambda state, column, height: height + 2,
        may_stop=lambda state, allowed: False,
        outcome=lambda state, winners: (0,) if state.data else winners,
    )
    second = variant(
        moves=lambda state, moves: moves[:1],
        landing=lambda state, column, height: height * 2,
        may_stop=lambda state, allowed: not allowed,
        outcome=lambda state, winners: winners and (1 - winners[0],),
    )
    rolled = position(first, second).roll(MIXED)
    assert rolled.legal_moves() == ((7,),)
    state = rolled.advance((7,))
    assert (state.markers, state.can_stop, remember(state, n=1).winners) == ({7: 6}, True, (1,))


def test_a_call_inside_a_hook_skips_that_variant_and_later_ones():
    seen = []

    def look(state, moves):  # a generator, whose body runs after the call has returned
        seen.append(state.legal_moves())
        yield from moves[:2]

    state = position(Closed((5,)), variant(moves=look), Closed((6,)))
    assert state.legal_moves(MIXED) == ((7, 8),)
    assert seen == [((6, 9), (7, 8))]


def test_may_stop_can_look_at_the_stop_and_other_hooks_still_run():
    must_claim = variant(
        may_stop=lambda state, allowed: allowed and state.stop().data["claims"] > 0
    )
    count = variant(after_stop=lambda before, after: remember(after, claims=len(after.claims)))
    assert not position(must_claim, count, markers={2: 2}).can_stop
    assert position(must_claim, count, markers={2: 3}).stop().claims == {2: 0}


@pytest.mark.parametrize(
    ("hook", "function"),
    [
        ("setup", lambda state: State(state.rules)),
        ("moves", lambda state, moves: state.legal_moves()),
        ("landing", lambda s, c, h: s.replace(dice=ONES).advance((2, 2)) and h if c != 2 else h),
        ("may_stop", lambda state, allowed: state.can_stop),
        ("after_advance", lambda before, move, after: before.advance(move)),
        ("after_stop", lambda before, after: before.stop()),
        ("after_bust", lambda before, dice, after: before.roll(dice)),
        ("outcome", lambda state, winners: state.replace().winners or None),
    ],
)
def test_any_hook_can_ask_its_own_question(hook, function):
    def story(start):
        state = start.roll(MIXED).advance((7, 8)).stop().replace(markers=OUT).roll(ONES)
        return state.notation()

    assert story(position(variant(**{hook: function}))) == story(State())


def test_other_rules_are_not_skipped():
    other = position(Closed())
    borrow = variant(moves=lambda state, moves: other.legal_moves(state.dice))
    assert position(borrow).legal_moves(MIXED) == ((5, 10), (6, 9))


def test_a_hook_running_on_one_thread_is_not_skipped_on_another():
    inside, release = threading.Event(), threading.Event()

    def refuse(state, allowed):
        if threading.current_thread() is not threading.main_thread():
            inside.set()
            assert release.wait(30)
        return not state.can_stop

    state = position(variant(may_stop=refuse), markers=OUT)
    with ThreadPoolExecutor(1) as pool:
        elsewhere = pool.submit(lambda: state.can_stop)
        assert inside.wait(30)
        here = state.can_stop
        release.set()
    assert (here, elsewhere.result()) == (False, False)


def test_threads_play_the_same_games_as_one_thread():
    greedy = variant(
        moves=lambda state, moves: [m for m in moves if state.advance(m).can_stop] or moves,
        may_stop=lambda state, allowed: sum(state.stop().banked[state.player].values()) % 3 > 0,
    )

    def play(seed):
        return list(random_game(position(greedy), seed, 150))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(play, range(8))) == [play(seed) for seed in range(8)]
    finally:
        sys.setswitchinterval(interval)


def test_variants_and_their_order_take_part_in_equality():
    a, b = Closed((2,)), Closed((3,))
    assert len({position(a, b), position(Closed((2,)), b)}) == 1
    assert len({position(a, b), position(b, a), position(a), State()}) == 4


def test_data_is_immutable_and_is_carried_compared_and_saved():
    data = {"My.Key": ("Two Words/;", -1, True, None, ()), "n": 2**40}
    state = position(Closed()).replace(data=data).roll(MIXED).advance((6, 9)).stop()
    assert State().data == {}
    assert state.data == data
    assert state != state.replace(data={})
    with pytest.raises(TypeError):
        state.data["n"] = 0
    for twin in (
        state.replace(data=dict(reversed(data.items()))),
        State.parse(state.notation(), state.rules),
        State.from_dict(json.loads(json.dumps(state.to_dict())), [Closed]),
        pickle.loads(pickle.dumps(state)),
    ):
        assert (twin, hash(twin), twin.data) == (state, hash(state), data)
        assert twin.legal_moves(MIXED) == ((5, 10), (6, 9))


@pytest.mark.parametrize("data", [{1: 1}, {"a": [1]}, {"a": 1.5}, {"a": ({},)}, {"a": b""}])
def test_data_holds_plain_values_only(data):
    with pytest.raises(TypeError):
        State().replace(data=data)


def test_a_variant_is_saved_by_its_id_and_loaded_only_if_listed():
    saved = Rules(variants=[Closed((2, 3))]).to_dict()
    assert saved["variants"] == [{"id": "test.closed", "fields": {"columns": [2, 3]}}]
    assert Rules.from_dict(saved, [Closed]).variants == (Closed((2, 3)),)
    with pytest.raises(FormatError, match="variant_types"):
        Rules.from_dict(saved)


@pytest.mark.parametrize("name", ["this.s", "Variant", "Rules", "dataclass", "__class__"])
def test_loading_imports_nothing_and_builds_only_variants(name):
    saved = Rules().to_dict() | {"variants": [{"id": name, "fields": {}}]}
    with pytest.raises(FormatError, match="unknown variant"):
        Rules.from_dict(saved)
    assert "this" not in sys.modules


def test_a_subclass_inherits_hooks_but_not_the_id():
    @dataclass(frozen=True)
    class Child(Closed):
        pass

    assert Child.variant_id == "Child"
    assert position(Child()).legal_moves(MIXED) == ((5, 10), (6, 9))


def test_libraries_for_dataclasses_can_read_a_variants_types():
    @dataclass(frozen=True)
    class Toll(Variant):
        steps: int = 1

    assert get_type_hints(Toll) == {"steps": int}
