"""Reusing hooks' answers, and hooks that do nothing, must change no game."""

import inspect
import tracemalloc
from collections import Counter
from dataclasses import dataclass

import house_rules
import pytest
from hooked import remember, variant
from hypothesis import given, settings
from hypothesis import strategies as st
from positions import position
from strategies import random_game, rule_sets, seeds

from cantstop import Phase, Rules, State, Variant, bots, perft, simulate, variants
from cantstop._core._core import uncached
from cantstop._core.hooks._variant import HOOKS

IDLE = {
    "setup": lambda state: state.replace(),
    "moves": lambda state, moves: list(moves),
    "landing": lambda state, column, height: height,
    "may_stop": lambda state, allowed: allowed,
    "after_advance": lambda before, move, after: after.replace(banked=after.banked),
    "after_stop": lambda before, after: after.replace(data={}),
    "after_bust": lambda before, dice, after: after,
    "outcome": lambda state, winners: winners,
    "pairings": lambda rules, dice, pairings: pairings,
    "choices": lambda state, choices: choices,
    "after_choice": lambda before, choice, after: after,
    "after_turn": lambda before, after: after,
    "scores": lambda state, scores: scores,
    "features": lambda state, player, features: features,
    "choice_names": lambda rules, names: names,
    "after_answer": lambda topic, answer, state: state,
    "before_turn": lambda state: state.replace(data={}),
    "after_roll": lambda before, after: after.replace(data={}),
    "before_stop": lambda state: state,
    "may_climb": lambda state, column, allowed: allowed,
    "labels": lambda state, labels: labels,
}


def story(rules, seed, limit):
    return [
        (state.notation(), state.legal_moves(), state.can_stop, state.winners, state.scores)
        for *_, state in random_game(State(rules), seed, limit)
    ]


@pytest.mark.parametrize("hook", HOOKS)
@settings(max_examples=12)
@given(rule_sets(max_sides=6), st.sampled_from([4, 4, 4, 2, 3]), seeds)
def test_an_idle_hook_changes_no_game(hook, rules, dice, seed):
    plain = rules.replace(dice=dice)
    idle = plain.replace(variants=[variant(**{hook: IDLE[hook]})])
    assert story(idle, seed, 60) == story(plain, seed, 60)
    seated = [bots.Random(), bots.GlennAloi(), *[bots.Random()] * 4][: rules.players]
    options = {"games": 2, "seed": seed, "max_turns": 12}
    assert simulate(seated, rules=idle, **options) == simulate(seated, rules=plain, **options)


PARTS = {
    name: lambda state, name=name: getattr(state, name)
    for name, member in vars(State).items()
    if inspect.isgetsetdescriptor(member) and name != "rules"
} | {
    "notation": State.notation,
    "hash": lambda state: hash(state) == hash(state.replace(player=0, markers={}, dice=None)),
    "equality": lambda state: state == state.replace(markers={}, dice=None),
    "perft": lambda state: perft(state, 1),
    "a bot": lambda state: bots.RuleOf28().should_stop(state),
    "moves": State.legal_moves,
}


@dataclass(frozen=True)
class Reader(Variant):
    """Its answers hang on one part of the State, and sometimes on a second."""

    first: str
    second: str

    def _bits(self, state):
        bits = sum(repr(PARTS[self.first](state)).encode())
        return bits if bits % 3 else sum(repr(PARTS[self.second](state)).encode())

    def moves(self, state, moves):
        return moves[self._bits(state) % 2 :] or moves

    def may_stop(self, state, allowed):
        return allowed and self._bits(state) % 4 > 0

    def scores(self, state, scores):
        return [self._bits(state)] * len(scores)

    def outcome(self, state, winners):
        return winners or ((0,) if self._bits(state) % 41 == 0 and state.claims else None)

    def after_stop(self, before, after):
        return remember(after, flag=[1, True, 0, "1", (1,)][len(before.markers) + before.player])


@pytest.mark.parametrize("first", PARTS)
@pytest.mark.parametrize("second", ["claims", "player"])
def test_cached_answers_are_the_hooks_own(first, second):
    rules = Rules(heights=(2, 3, 4, 3, 2), variants=[Reader(first, second)])
    for seed in range(3):
        assert story(rules, seed, 50) == story(uncached(rules), seed, 50)


@pytest.mark.parametrize(
    "rule",
    [each for each in vars(house_rules).values() if Variant in getattr(each, "__bases__", ())],
)
def test_house_rules_play_the_same_games_without_the_cache(rule):
    rules = Rules(variants=[rule(), variants.AdjacentColumns()])
    seated = [bots.Random(), bots.RuleOf28()]
    options = {"games": 6, "seed": 1, "max_turns": 60}
    cached = simulate(seated, rules=rules, **options)
    assert cached == simulate(seated, rules=uncached(rules), **options)


def test_a_hook_is_asked_again_only_when_what_it_read_has_changed():
    calls = Counter()

    def outcome(state, winners):
        calls["outcome"] += 1
        return winners if len(state.claims) < 99 else ()

    def moves(state, moves):
        calls["moves"] += 1
        return moves if state.notation() else ()

    played = list(random_game(position(variant(outcome=outcome, moves=moves)), 1))
    assert calls["outcome"] <= 2 + len(played[-1][2].claims) + 8  # a few are asked to check
    assert calls["moves"] < 1.1 * sum(action[0] == "roll" for _, action, _ in played)


def test_an_answer_given_inside_another_hook_is_not_reused_outside():
    peeks = variant(may_stop=lambda state, allowed: bool(state.legal_moves((1, 1, 1, 1))))
    bars = variant(moves=lambda state, moves: () if state.replace(dice=None).can_stop else moves)
    state = position(peeks, bars, markers={2: 1})
    fresh = State(uncached(state.rules)).replace(markers={2: 1})
    for _ in range(2):
        assert state.can_stop == fresh.can_stop
        assert state.legal_moves((1, 1, 1, 1)) == fresh.legal_moves((1, 1, 1, 1))


def test_the_cache_is_bounded():
    state = position(variant(outcome=lambda state, winners: winners if state.data else None))
    for number in range(12_000):
        remember(state, n=number)
    tracemalloc.start()
    for number in range(12_000, 32_000):
        remember(state, n=number)
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 4096 * 150


CALLS = Counter()


@dataclass(frozen=True)
class Edits(Variant):
    number: int
    looks: bool

    def outcome(self, state, winners):
        CALLS["outcome"] += 1
        if self.looks:
            return state.replace(markers={}, dice=None).winners or winners
        remember(state, **{f"key{self.number}": 1})
        return winners


@pytest.mark.parametrize("looks", [False, True])
@pytest.mark.parametrize("phase", [Phase.DECIDE, Phase.MOVE])
def test_stacked_outcome_hooks_that_edit_the_position(looks, phase):
    state = position(*[Edits(number, looks) for number in range(14)])
    CALLS.clear()
    state = state.roll((3, 4, 2, 6))
    if phase is Phase.DECIDE:
        state.advance((7, 8))
    assert CALLS["outcome"] <= 14**2


def test_a_late_verdict_is_the_right_one():
    seen = []

    def outcome(state, winners):
        edited = state.replace(banked=[{2: 3, 3: 5, 4: 7}, {}], markers={}, dice=None)
        seen.append((edited.phase, edited.winners, edited.notation()[-4:]))
        return winners

    swapped = variant(outcome=lambda state, winners: winners and (1,))
    position(swapped, variant(outcome=outcome))
    assert set(seen) == {(Phase.OVER, (1,), "over")}
