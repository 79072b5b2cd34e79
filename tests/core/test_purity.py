"""Impure hooks are caught in ordinary play, and the cache never changes a pure one's answer."""

import itertools
import random
import time
from dataclasses import dataclass, field
from enum import IntEnum
from random import random as chance
from types import SimpleNamespace

import pytest
from hooked import variant
from hypothesis import given, settings
from positions import position
from strategies import random_game, seeds

from cantstop import Rules, State, Variant, VariantError, bots, simulate
from cantstop._core._core import uncached

OUT = {6: 1, 7: 1, 8: 1}
FLAG = True
TABLE = {"stop": [True]}
OPTIONS = SimpleNamespace(stop=True)
RNG = random.Random(1)


class Settings:
    stop = True


def flag():
    return FLAG


def local_import():
    import secrets

    return secrets.randbelow(2) == 1


def impure(name):
    return pytest.raises(VariantError, match=rf"Custom\.{name} returned.*state\.draw")


@pytest.mark.parametrize(
    "coin",
    [
        lambda: random.random() < 0.5,
        lambda: chance() < 0.5,
        lambda: RNG.random() < 0.05,
        lambda: hash(str(time.perf_counter_ns())) % 2 == 0,
        local_import,
        itertools.cycle([True, False]).__next__,
    ],
)
def test_chance_in_a_hook_is_caught_in_a_simulation(coin):
    rules = Rules(variants=[variant(may_stop=lambda state, allowed: coin())])
    with impure("may_stop"):
        simulate([bots.Random(), bots.Random()], rules=rules, games=20, seed=1)


@pytest.mark.parametrize(
    "hook", ["setup", "before_turn", "after_roll", "after_advance", "after_stop", "after_turn"]
)
def test_chance_in_a_hook_that_returns_a_state_is_caught_at_once(hook):
    rule = variant(**{hook: lambda *given: given[-1].with_data({"n": random.getrandbits(60)})})
    with impure(hook):
        position(rule).roll((1, 2, 3, 4)).advance((3, 7)).stop()


def from_a_deck():
    deck = [1, 1, 1, 2] * 5
    return lambda: deck.pop(0)


def from_a_count():
    count = 0

    def take():
        nonlocal count
        count += 1
        return 1 + count // 4

    return take


@pytest.mark.parametrize("source", [from_a_deck, from_a_count])
def test_memory_in_a_hook_is_caught_the_first_time_that_it_is_used(source):
    take, other = source(), source()
    cards = variant(after_stop=lambda old, new: new.with_data({"n": 2 in old.markers and take()}))
    ladder = variant(landing=lambda state, column, height: other() if column == 2 else height)
    for _ in range(20):
        position(cards, markers=OUT).stop()
    with impure("after_stop"):
        position(cards, markers={2: 1}).stop()
    start = position(ladder)
    for _ in range(20):
        start.roll((3, 4, 3, 4)).advance((6, 8))
    with impure("landing"):
        start.roll((1, 1, 3, 4)).advance((2, 7))


def test_an_iterator_in_a_hook_that_returns_a_state_is_caught():
    weather = itertools.cycle(["fair", "storm"])
    with impure("before_turn"):
        position(variant(before_turn=lambda state: state.with_data({"sky": next(weather)})))


def test_a_hook_that_keeps_a_log_is_called_once():
    calls = []
    position(variant(after_stop=lambda old, new: calls.append(old) or new), markers=OUT).stop()
    assert len(calls) == 1


def test_chance_in_the_pairings_is_caught():
    with impure("pairings"):
        position(variant(pairings=lambda rules, dice, pairings: [random.choice(pairings)]))


def test_a_generator_seeded_by_the_position_is_pure():
    def may_stop(state, allowed):
        return random.Random(state.notation()).random() < 0.5

    assert list(random_game(position(variant(may_stop=may_stop)), 1))[-1][2].is_over


@pytest.mark.parametrize("asks", [1, 100, 5000])
@pytest.mark.parametrize(
    ("read", "change"),
    [
        (lambda: FLAG, lambda patch: patch.setitem(globals(), "FLAG", False)),
        (lambda: flag(), lambda patch: patch.setitem(globals(), "FLAG", False)),
        (lambda: flag(), lambda patch: patch.setitem(globals(), "flag", lambda: False)),
        (lambda: TABLE["stop"][0], lambda patch: patch.setitem(TABLE, "stop", [False])),
        (lambda: OPTIONS.stop, lambda patch: patch.setattr(OPTIONS, "stop", False)),
        (lambda: Settings.stop, lambda patch: patch.setattr(Settings, "stop", False)),
    ],
)
def test_a_global_that_changes_never_gives_a_stale_answer(read, change, asks, monkeypatch):
    state = position(variant(may_stop=lambda state, allowed: read()), markers=OUT)
    assert all(state.can_stop for _ in range(asks))
    change(monkeypatch)
    with impure("may_stop"):
        _ = state.can_stop


def test_a_changed_global_is_noticed_by_a_board_that_was_judged(monkeypatch):
    state = position(variant(outcome=lambda state, winners: winners if FLAG else (1,)))
    for _ in range(50):
        state.roll((1, 2, 3, 4))
    monkeypatch.setitem(globals(), "FLAG", False)
    with impure("outcome"):
        state.roll((1, 2, 3, 4))


def test_new_rules_do_not_get_a_stale_table(monkeypatch):
    rule = variant(pairings=lambda rules, dice, pairings: [((1, 1 + FLAG),)])
    assert position(rule).legal_moves((1, 1, 1, 1)) == ((3,),)
    monkeypatch.setitem(globals(), "FLAG", False)
    assert position(rule).legal_moves((1, 1, 1, 1)) == ((2,),)


@dataclass(frozen=True)
class Shift(Variant):
    by: object = field(compare=False)

    def pairings(self, rules, dice, pairings):
        return [((dice[0], dice[1], self.by[0]),)]


@pytest.mark.parametrize("kind", [tuple, list])
def test_variants_that_differ_in_an_uncompared_field_are_other_rules(kind):
    one, two = (Rules(variants=[Shift(kind([by]))]) for by in (1, 2))
    assert [State(rules).legal_moves((1, 1, 1, 1)) for rules in (one, two)] == [((3,),), ((4,),)]
    assert two != one == Rules(variants=[Shift(kind([1]))])


class Level(IntEnum):
    HARD = 2


@dataclass(frozen=True)
class Graded(Variant):
    level: int

    def may_stop(self, state, allowed):
        return self.level is not Level.HARD


def test_rules_that_play_differently_are_not_equal(monkeypatch):
    rules = Rules(variants=[Graded(2)])
    assert rules != Rules(variants=[Graded(Level.HARD)])
    monkeypatch.setattr(Graded, "may_stop", lambda self, state, allowed: False)
    assert rules != Rules(variants=[Graded(2)])


@dataclass(frozen=True)
class Peeks(Variant):
    """Each hook reads little of its own State, and asks another a question."""

    column: int

    def _other(self, state):
        return OTHERS[id(state.rules)]

    def may_stop(self, state, allowed):
        return len(self._other(state).legal_moves((1, 2, 3, 4))) > 2

    def moves(self, state, moves):
        return moves if self._other(state).can_stop else moves[: self.column % 3]

    def scores(self, state, scores):
        return [len(self._other(state).legal_moves((1, 2, 3, 4))) + scores[0]] * 2

    def may_climb(self, state, column, allowed):
        return allowed and (column != self.column or self._other(state).scores[0] % 2 == 0)


OTHERS = {}


@settings(max_examples=25)
@given(seeds)
def test_the_order_of_asking_changes_no_answer(seed):
    rng = random.Random(seed)
    rules = Rules(variants=[Peeks(rng.randrange(3, 8)) for _ in range(rng.randint(1, 2))])
    plain = uncached(rules)
    OTHERS.update({id(each): State(each).replace(markers={7: 1}) for each in (rules, plain)})
    questions = [
        lambda s: s.can_stop,
        lambda s: s.scores,
        lambda s: s.legal_moves((1, 2, 3, 4)),
        lambda s: s.legal_moves((2, 2, 3, 3)),
    ]
    asks = [(question, {c: 1}) for question in questions for c in (5, 7)]
    truth = [question(State(plain).replace(markers=markers)) for question, markers in asks]
    for index in rng.choices(range(len(asks)), k=60):
        question, markers = asks[index]
        assert question(State(rules).replace(markers=markers)) == truth[index]
    OTHERS.clear()
