"""Questions and draws at the table."""

import copy
import json
import pickle
import random
from collections import Counter
from dataclasses import dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from recipes import cookbook
from table_rules import Coin, Mulligan, Objection, Sky, Treasure
from tables import QUIET, Cautious, act_in_any_way, names, played

from cantstop import (
    CantStopError,
    CorrectionError,
    FormatError,
    Game,
    IllegalActionError,
    Phase,
    Rules,
    State,
    Variant,
    events,
)

TYPES = [Coin, Mulligan, Objection, Sky, Treasure]
ONES, SIXES = (1, 1, 1, 1), (3, 3, 3, 3)


def answers(told):
    return [event.answer for event in told if isinstance(event, events.Drew)]


def objecting(players=2, **options):
    """A game in which player 0 has asked to stop."""
    game = Game(State(Rules(players, variants=[Objection()])).replace(markers={2: 3}), **options)
    assert names(game.stop()) == ["Stopped"]
    return game


def tossed(count, **options):
    game = Game(Rules(heights=[99] * 11, variants=[Coin()]), **options)
    for _ in range(count):
        game.roll(SIXES), game.advance((6, 6))
    return game


def test_the_player_who_is_asked_acts_and_the_turn_goes_on():
    game = objecting()
    with pytest.raises(IllegalActionError, match="1's turn to answer") as refusal:
        game.act({"type": "choose", "choice": "allow"}, player=0)
    assert refusal.value.reason == "not_your_turn"
    (chose,) = game.act({"type": "choose", "choice": "object"}, player=1)
    assert (chose.player, chose.changes) == (1, ())
    assert (game.state.player, game.state.markers, game.state.can_stop) == (0, {2: 3}, False)


@pytest.mark.parametrize(
    ("act", "own", "next_player"),
    [
        (lambda game: game.choose("allow"), "Chose", 1),
        (lambda game: game.forfeit_turn(), "Forfeited", 1),
        (lambda game: game.resign(1), "Resigned", 2),
    ],
)
def test_an_answer_a_time_out_or_leaving_lets_the_stop_go_ahead(act, own, next_player):
    caused = act(objecting(3))
    assert names(caused) == [own, "ColumnClaimed", "TurnStarted"]
    assert [event.player for event in caused] == [1, 0, next_player]


def test_a_bust_is_told_once_when_it_is_settled():
    start = State(Rules(variants=[Mulligan()])).replace(markers={2: 3})
    game = Game(start)
    assert names(game.roll(ONES)) == ["Rolled"]
    assert names(game.choose("bust")) == ["Chose", "Busted", "TurnStarted"]
    game.undo()
    assert names(game.choose("again")) == ["Chose"]
    assert names(game.roll(ONES)) == ["Rolled", "Busted", "TurnStarted"]


def test_a_bot_never_answers_for_another_seat():
    class Eager(Cautious):
        def should_stop(self, state):
            return True

    game = Game(Rules(variants=[Objection()]), seed=1)
    assert names(game.play_turn(Eager())) == ["Rolled", "Advanced", "Stopped"]
    assert (game.state.player, game.state.mover) == (1, 0)
    assert names(game.play_turn(Eager())) == ["Chose", "TurnStarted"]  # the default


def test_a_draw_in_setup_is_answered_told_and_saved():
    game = Game(Rules(variants=[Treasure()]), first_player="roll")
    drew, started = game.history[-2:]
    assert (drew.topic, int(drew.answer)) == ("treasure", game.state.data["treasure"])
    assert (type(started), game.state_at(0).phase, game.actions) == (events.TurnStarted, "roll", [])
    assert json.loads(game.to_json())["draws"] == [{"topic": "treasure", "answer": drew.answer}]
    assert Game.from_json(game.to_json(), TYPES).history == game.history


def test_a_turn_that_a_variant_has_begun_is_not_handed_to_another_player():
    rules = Rules(variants=[Sky()])
    expected = Game(rules, seed=1, first_player=1).history
    assert Game(State(rules), seed=1, first_player=1).history == expected
    with pytest.raises(CantStopError, match="Sky has begun this one"):
        Game(State(rules).choose("sun"), first_player=1)


def test_a_draw_belongs_to_its_action():
    game = tossed(1)
    (answer,) = answers(game.history)
    assert game.actions[1:] == [
        {"type": "advance", "move": [6, 6], "draws": [{"topic": "coin", "answer": answer}]}
    ]
    assert names(game.undo()) == ["Undone"]
    assert (game.state.phase, game.state.data, answers(game.history)) == ("move", {}, [])


def test_a_seeds_draws_come_again_and_leave_its_dice_alone():
    game, plain = Game(Rules(variants=[Sky(), Treasure()]), seed=5), Game(seed=5)
    for _ in range(12):
        assert game.roll()[0].dice == plain.roll()[0].dice
        caused, _ = game.forfeit_turn(), plain.forfeit_turn()
        game.undo()
        assert game.forfeit_turn() == caused
    assert len(set(answers(game.history))) == 4


def test_the_draws_of_a_seed_never_change():
    def word(key, n):
        return scramble(key + (n + 1) * 0x9E3779B97F4A7C15)

    def scramble(bits):
        bits %= 2**64
        for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
            bits = (bits ^ bits >> shift) * factor % 2**64
        return bits ^ bits >> 31

    key = scramble(word(7, 0) ^ int.from_bytes(b"draws"))
    expected = [("heads", "tails")[word(key, n) >> 63] for n in range(20)]
    assert answers(tossed(20, seed=7).history) == expected


@pytest.mark.parametrize("seed", [1, None])
def test_draws_follow_their_weights(seed):
    random.seed(0)
    game = Game(Rules(heights=[99] * 3, variants=[Sky()]), seed=seed)
    for _ in range(700):
        game.forfeit_turn()
    counts = Counter(answers(game.history))
    means = {name: counts.total() * n / 8 for name, n in {"storm": 1, "sun": 2, "cloud": 5}.items()}
    assert sum((counts[name] - mean) ** 2 / mean for name, mean in means.items()) < 46  # p < 1e-10


def test_a_turn_that_a_draw_takes_away_has_still_begun():
    game = Game(Rules(3, heights=[99] * 3, variants=[Sky()]), seed=2)
    told = [event for _ in range(40) for event in game.forfeit_turn()]
    starts = [event.player for event in told if isinstance(event, events.TurnStarted)]
    assert "storm" in answers(told)
    assert starts == [event.player for event in told if isinstance(event, events.Drew)]
    assert starts == [(starts[0] + n) % 3 for n in range(len(starts))]


def test_no_turn_starts_before_an_auction_for_it_is_over():
    game = Game(Rules(variants=[cookbook.Auction()]))
    game.choose("pass"), game.choose("4")
    told = [(event.to_dict()["type"], event.player) for event in game.history]
    assert told == [("set_up", 0), ("chose", 0), ("chose", 1), ("turn_started", 1)]


def test_the_turn_starts_once_the_last_ones_questions_are_answered():
    @dataclass(frozen=True)
    class Rating(Variant):
        def after_turn(self, before, after):
            return after.ask(self, "rating", ["good", "bad"], player=before.player)

        def after_answer(self, topic, answer, state):
            return state

    game = Game(Rules(variants=[Rating()]))
    assert names(game.forfeit_turn()) == ["Forfeited"]
    chose, started = game.choose("bad")
    assert (chose.player, type(started), started.player) == (0, events.TurnStarted, 1)


@pytest.mark.parametrize(
    ("draws", "message"),
    [
        ([], "'coin' lacks its answer"),
        ([{"topic": "coin", "answer": "edge"}], "'coin' lacks its answer"),
        ([{"topic": "coin", "answer": "heads", "typed": True}] * 2, "no draw 'coin'"),
        ([{"topic": "coin"}], "draws are a list"),
        ("heads", "draws are a list"),
    ],
)
def test_saved_draws_must_be_those_that_are_asked(draws, message):
    saved = json.loads(tossed(1, seed=7).to_json())
    saved["actions"][1]["draws"] = draws
    with pytest.raises(FormatError, match=f"action 2 .*{message}"):
        Game.from_json(json.dumps(saved), TYPES)


def test_a_saved_draw_must_be_the_seeds():
    game = tossed(1, seed=7)
    (answer,) = answers(game.history)
    other = {"heads": "tails", "tails": "heads"}[answer]
    with pytest.raises(FormatError, match="the seed gives another answer"):
        Game.from_json(game.to_json().replace(answer, other), TYPES)


@pytest.mark.parametrize("seed", [7, None])
def test_mending_a_slip_draws_nothing_again(seed):
    game = tossed(30, seed=seed)
    before = answers(game.history)
    game.correct(0, {"type": "roll", "dice": QUIET}, {"type": "advance", "move": [6, 8]})
    assert answers(game.history) == before


@pytest.mark.parametrize("seed", [7, None])
def test_a_draw_is_corrected_and_then_counts_as_typed(seed):
    game = tossed(5, seed=seed)
    first, *later = answers(game.history)
    other = {"topic": "coin", "answer": {"heads": "tails", "tails": "heads"}[first]}
    game.correct(1, game.actions[1] | {"draws": [other]})
    assert game.actions[1]["draws"] == [other | {"typed": True}]
    assert answers(game.history) == [other["answer"], *later]
    assert Game.from_json(game.to_json(), TYPES).history == game.history
    with pytest.raises(CorrectionError, match="no draw 'coin' can give 'edge'"):
        game.correct(1, game.actions[1] | {"draws": [other | {"answer": "edge"}]})


def test_a_correction_drops_a_draw_that_is_no_longer_asked_and_adds_one_that_is():
    game = tossed(1)
    game.correct(0, {"type": "roll", "dice": QUIET}, {"type": "advance", "move": [7, 7]})
    assert answers(game.history) == []
    assert len(answers(game.correct(1, {"type": "advance", "move": [6, 8]}))) == 1


@settings(max_examples=25)
@given(
    chosen=st.lists(st.sampled_from(TYPES), min_size=1, unique=True),
    players=st.integers(1, 3),
    seed=st.integers(0, 10**6),
)
def test_any_such_game_is_saved_copied_and_undone_exactly(chosen, players, seed):
    rules = Rules(
        players, heights=[2, 2, 3, 3, 4, 5, 4, 3, 3, 2, 2], variants=[c() for c in chosen]
    )
    game = played(60, rules, seed, act_in_any_way, first_player="roll")
    assert all(event.state.phase is not Phase.CHANCE for event in game.history)
    loaded = Game.from_json(game.to_json(), TYPES)
    for twin in loaded, pickle.loads(pickle.dumps(game)), copy.copy(game):
        assert (twin.history, twin.to_json()) == (game.history, game.to_json())
    loaded.correct(0, *game.actions)
    assert loaded.to_json() == game.to_json()
    while game.action_count:
        assert game.undo()[0].state == loaded.state_at(game.action_count)
