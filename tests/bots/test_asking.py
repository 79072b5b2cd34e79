"""Bots by name, their next actions, and their play under questions and on other boards."""

import random
import sys
import threading
from dataclasses import dataclass

import numpy as np
import pytest
from hooked import variant
from players import ThroughPython, Timid
from recipes import RECIPES, cookbook
from strategies import random_game

from cantstop import (
    CantStopError,
    Game,
    IllegalActionError,
    Rules,
    State,
    Variant,
    bots,
    odds,
    simulate,
    testing,
    variants,
)

DECIDING = State().replace(markers={6: 1, 7: 1, 8: 1})


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("random", "Random(stop=0.25)"),
        ("rule28", "RuleOf28()"),
        (" GlennAloi\n", "GlennAloi()"),
        ("Expert: 2", "Expert('casual')"),
        ("\uff45xpert:CASUAL", "Expert('casual')"),
        ("expert", repr(bots.Expert())),
    ],
)
def test_names(name, shown):
    assert repr(bots.named(name)) == shown
    assert bots.named(name) is not bots.named(name)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("", "the names are random, rule28"),
        ("glenn:2", "the names are"),
        ("casual", "did you mean expert:casual"),
        ("expert:7", "1 to 6"),
        ("expert:", "no level"),
        ("colorsys:Bot", "no bot"),
    ],
)
def test_other_words_are_refused_and_import_nothing(name, advice, monkeypatch):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    with pytest.raises(CantStopError, match=advice):
        bots.named(name)
    assert "colorsys" not in sys.modules


def test_a_name_is_a_string():
    with pytest.raises(TypeError, match="a string"):
        bots.named(2)


@pytest.mark.parametrize("name", ["Weather", "RerollTokens", "Veto", "Auction"])
def test_decide_gives_what_the_bot_would_play(name):
    asked, played = (Game(RECIPES[name], seed=1) for _ in range(2))
    one, other = bots.Random(seed=2), bots.Random(seed=2)
    for _ in range(80):
        asked.act(bots.decide(one, asked.state), player=asked.state.player)
        played.play_action(other)
    assert asked.actions == played.actions


def test_decide_needs_a_bot_and_a_player_to_act():
    won = State().replace(banked=[{2: 3, 3: 5, 12: 3}, {}])
    for state, reason in (won, "game_over"), (State(RECIPES["Weather"]), "wrong_phase"):
        with pytest.raises(IllegalActionError) as info:
            bots.decide(bots.Random(), state)
        assert info.value.reason == reason
    with pytest.raises(TypeError, match="a bot is"):
        bots.decide("glenn", State())


@dataclass(frozen=True)
class Polls(Variant):
    def setup(self, state):
        return state.ask(self, "poll", ["a", "b", "c"], player=1, default="b")

    def after_answer(self, topic, answer, state):
        return state


@dataclass
class Says(Timid):
    answer: object

    def make_choice(self, state):
        return self.answer

    def should_stop(self, state):
        return self.answer


def test_a_bot_without_an_answer_takes_the_default():
    asked = State(Rules(variants=[Polls()]))
    for bot, choice in (Timid(), "b"), (bots.RuleOf28(), "b"), (Says(None), "b"), (Says("c"), "c"):
        assert bots.decide(bot, asked) == {"type": "choose", "choice": choice}
    assert {bots.Random(seed=n).make_choice(asked) for n in range(30)} == {"a", "b", "c"}
    with pytest.raises(IllegalActionError, match="Says chose 'd'"):
        bots.decide(Says("d"), asked)


@pytest.mark.filterwarnings("error")
def test_should_stop_returns_a_bool():
    async def later():
        return False

    for answer in [False], 0.2, 1, 0, "no", None, np.array([True]), later():
        with pytest.raises(TypeError, match="must return a bool"):
            bots.decide(Says(answer), DECIDING)
    assert bots.decide(Says(np.True_), DECIDING) == {"type": "stop"}
    assert bots.decide(Says(np.False_), DECIDING) == {"type": "roll"}


@pytest.mark.parametrize(
    "bot", [bots.Random(stop=1), bots.RuleOf28(0), Timid()], ids=lambda bot: type(bot).__name__
)
def test_a_bot_that_must_roll_rolls(bot):
    assert bots.decide(bot, DECIDING) == {"type": "stop"}
    assert bots.decide(bot, DECIDING.reroll()) == {"type": "roll"}


@pytest.mark.parametrize("bot", [bots.RuleOf28(), bots.GlennAloi()], ids=repr)
def test_the_published_bots_weigh_a_column_by_the_dice(bot):
    """Neither a die apart nor a column that no pair reaches changes a decision."""
    standard = Rules()
    wider = Rules(columns=range(2, 15), heights=(*standard.heights, 3, 3), sides=6)
    for _, _, state in random_game(State(), 1, 300):
        for rules in () if state.is_over else (Rules(dice=(3, 1)), wider):
            parts = {name: getattr(state, name) for name in ("player", "banked", "markers", "dice")}
            assert bots.decide(bot, State(rules).replace(**parts)) == bots.decide(bot, state)


def test_the_published_bots_are_even_handed_on_triples():
    bot, rng, opening = bots.RuleOf28(), random.Random(1), State(cookbook.TRIPLES)
    assert bot.choose_move(opening.roll((1, 1, 3, 4, 6, 6))) == (10, 11)
    stops = set()
    for _ in range(200):
        markers = {column: rng.randint(1, 3) for column in rng.sample(range(5, 17), 3)}
        mirrored = {21 - column: height for column, height in markers.items()}
        here, there = (bot.should_stop(opening.replace(markers=m)) for m in (markers, mirrored))
        # Mirroring makes odd columns even, which the formula tells apart.
        assert here == there or len({column % 2 for column in markers}) == 1
        stops.add(here)
    assert stops == {False, True}


def test_the_published_bots_stop_when_all_else_is_closed():
    closes = variant(may_climb=lambda state, column, allowed: not state.markers)
    assert bots.RuleOf28().should_stop(State(Rules(variants=[closes])).replace(markers={7: 1}))


@pytest.mark.parametrize(
    "rules",
    [
        Rules(dice=(3, 1)),
        Rules(columns=(3, 5, 6, 9), heights=(2, 4, 5, 3), sides=6),
        cookbook.TRIPLES,
    ],
    ids=["a die apart", "gaps", "triples"],
)
def test_bots_play_other_boards_in_c_as_in_python(rules):
    seated, options = [bots.GlennAloi(), bots.Random()], {"games": 20, "rules": rules, "seed": 1}
    results = simulate(seated, **options)
    assert results == simulate(list(map(ThroughPython, seated)), **options)
    assert results.wins[0] > results.wins[1]


def test_a_small_stack_is_enough():
    def work():
        both = Rules(dice=5, variants=[variants.UseAllMarkers(), cookbook.Weather()])
        for rules in both, cookbook.TRIPLES, both.replace(variants=[variants.ExtraTurn()]):
            simulate([bots.RuleOf28(), bots.Random()], 1, rules=rules, seed=1, threads=1)
        testing.check_rules(Rules(heights=(2, 3, 2), variants=both.variants), games=1)
        done.append(odds.survival(State().replace(markers={2: 1, 12: 1}), rolls=50))

    done, former = [], threading.stack_size(128 * 1024)
    try:
        thread = threading.Thread(target=work)
        thread.start()
    finally:
        threading.stack_size(former)
    thread.join()
    assert done == [0]
