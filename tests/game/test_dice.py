import copy
import itertools
import json
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import QUIET, names, played

from cantstop import CantStopError, Game, IllegalActionError, Rules, State, events

REJECTED_FIRST = 8003090307141282682  # a seed made for the top half of its first word to be 0


def word(key, n):
    bits = (key + (n + 1) * 0x9E3779B97F4A7C15) % 2**64
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        bits = (bits ^ bits >> shift) * factor % 2**64
    return bits ^ bits >> 31


def plain_dice(seed, n, sides, count=4):
    """The algorithm, with none of the package's code."""
    throws = list(itertools.product(range(1, sides + 1), repeat=count))
    first = word(word(seed, 0), n)
    for bits in itertools.chain([first], (word(first, k) for k in itertools.count())):
        index, rest = divmod((bits >> 32) * len(throws), 2**32)
        if rest >= 2**32 % len(throws):
            return throws[index]


def endless(sides=6, **options):
    """A game in which nobody stops, and so nobody wins."""
    return Game(Rules(heights=[9] * (2 * sides - 1)), **options)


def rolls(game, count):
    thrown = []
    for _ in range(count):
        thrown.append(game.roll()[0].dice)
        if moves := game.state.legal_moves():
            game.advance(moves[0])
    return thrown


def script(*throws):
    return iter(throws).__next__


def test_the_plain_statement_is_splitmix64():
    assert word(0, 0) == 0xE220A8397B1DCDAF


@pytest.mark.parametrize(
    ("seed", "sides", "expected"),
    [
        (0, 6, [(4, 6, 3, 6), (5, 2, 2, 3), (3, 2, 6, 4), (4, 6, 4, 5)]),
        (7, 6, [(5, 2, 6, 6), (4, 6, 3, 3), (4, 2, 5, 4), (4, 4, 5, 4)]),
        (2**64 - 1, 6, [(3, 2, 2, 1), (5, 3, 5, 1), (4, 1, 3, 2), (6, 4, 3, 2)]),
        (7, 2, [(2, 1, 2, 2), (2, 1, 2, 1), (2, 1, 1, 1), (2, 1, 1, 2)]),
        (7, 12, [(9, 8, 11, 10), (8, 10, 7, 9), (7, 8, 2, 4), (8, 4, 1, 2)]),
    ],
)
def test_the_first_rolls_of_a_seed_never_change(seed, sides, expected):
    assert rolls(endless(sides, seed=seed), 4) == expected


@given(st.integers(0, 2**64 - 1), st.integers(2, 12))
def test_seeded_dice_follow_the_algorithm(seed, sides):
    assert rolls(endless(sides, seed=seed), 3) == [plain_dice(seed, n, sides) for n in range(3)]


@pytest.mark.parametrize(("sides", "count"), [(6, 2), (12, 3), (8, 5), (6, 6), (2, 6)])
def test_any_number_of_dice_is_seeded_typed_and_saved(sides, count):
    rules = Rules(3, heights=[50] * (2 * sides - 1), dice=count)
    game = Game(rules, seed=9, first_player="roll")
    rolls(game, 3)
    thrown = [event.dice for event in game.history if hasattr(event, "dice")]
    assert thrown == [plain_dice(9, n, sides, count) for n in range(len(thrown))]
    with pytest.raises(IllegalActionError, match="a roll is"):
        game.roll((1, 1, 1, 1))
    game.roll([sides] * count)
    assert Game.from_json(game.to_json()).history == game.history
    unseeded = rolls(Game(rules), 200)
    assert [len(set(faces)) for faces in zip(*unseeded, strict=True)] == [sides] * count


@pytest.mark.parametrize("sides", [3, 5, 6, 7, 9, 10, 11, 12])
def test_a_word_that_would_bias_the_dice_is_rejected(sides):
    assert word(word(REJECTED_FIRST, 0), 0) >> 32 == 0
    (dice,) = rolls(endless(sides, seed=REJECTED_FIRST), 1)
    assert dice == plain_dice(REJECTED_FIRST, 0, sides) != (1, 1, 1, 1)


@pytest.mark.parametrize("seed", [5, None])
@pytest.mark.parametrize("sides", [2, 7, 12])
def test_every_die_shows_every_face_evenly(sides, seed):
    for faces in zip(*rolls(endless(sides, seed=seed), 600), strict=True):
        counts, mean = Counter(faces), 600 / sides
        assert sorted(counts) == list(range(1, sides + 1))
        assert sum((count - mean) ** 2 / mean for count in counts.values()) < 75  # p < 1e-10


def test_the_random_module_has_no_say():
    def after_seeding():
        random.seed(1)
        return rolls(endless(), 10)

    assert after_seeding() != after_seeding()


def test_undoing_a_seeded_roll_does_not_change_it():
    game = endless(seed=3)
    first = rolls(game, 6)
    while game.action_count:
        game.undo()
    assert rolls(game, 6) == first


def test_typed_dice_do_not_count_even_after_loading():
    game = endless(seed=3)
    game.roll(QUIET)
    game.advance((7, 7))
    assert json.loads(game.to_json())["actions"][0]["typed"] is True
    expected = rolls(endless(seed=3), 3)
    assert rolls(Game.from_json(game.to_json()), 3) == rolls(game, 3) == expected


def test_a_callable_gives_the_dice_as_thrown():
    (rolled,) = Game(dice=script(np.array([6, 1, 5, 2]))).roll()
    assert json.dumps(rolled.dice) == "[6, 1, 5, 2]"
    assert Game.from_json(Game().to_json(), dice=script(QUIET)).roll()[0].dice == QUIET


@pytest.mark.parametrize("dice", [(1, 2, 3), (1, 2, 3, 7), (0, 1, 2, 3), (), range(10**18)])
def test_bad_dice_change_nothing(dice):
    game = Game(dice=lambda: dice)
    for roll in game.roll, lambda: game.roll(dice):
        with pytest.raises(IllegalActionError) as refusal:
            roll()
        assert refusal.value.reason == "bad_dice"
    assert game.action_count == 0


def test_a_refused_roll_spends_no_dice():
    game = Game(State().roll(QUIET), dice=script())
    with pytest.raises(IllegalActionError) as refusal:
        game.roll()
    assert refusal.value.reason == "wrong_phase"


def test_a_game_with_dice_of_its_own_never_falls_back_on_the_systems():
    game = Game(dice=script(QUIET))
    game.roll(), game.advance((7, 7))
    loaded = Game.from_json(Game.from_json(game.to_json()).to_json())
    for each in loaded, copy.copy(loaded):
        assert each.history == game.history
        for roll in each.roll, lambda each=each: each.act({"type": "roll"}, player=0):
            with pytest.raises(IllegalActionError, match="dice of its own"):
                roll()
    loaded.roll(QUIET), loaded.advance((7, 7))
    assert Game.from_json(loaded.to_json(), dice=script(QUIET)).roll()[0].dice == QUIET


def test_a_seed_and_a_callable_exclude_each_other():
    with pytest.raises(CantStopError, match="not from both"):
        Game(seed=0, dice=script())
    with pytest.raises(CantStopError, match="not from both"):
        Game.from_json(Game(seed=0).to_json(), dice=script())


def test_only_the_saved_game_shows_the_seed():
    seed = 918273645546372819
    game = played(40, seed=seed, first_player="roll")
    shown = [game, vars(game), game.state, game.state.to_dict()]
    shown += [(event, vars(event), event.to_dict()) for event in game.history]
    assert str(seed) not in repr(shown)
    assert str(seed) in game.to_json()


def test_the_highest_roll_starts_and_ties_roll_again():
    throws = [(6, 6, 1, 1), (1, 1, 1, 1), QUIET, (2, 2, 2, 2), (2, 2, 2, 3)]
    game = Game(Rules(players=3), dice=script(*throws), first_player="roll")
    *contest, started = game.history
    assert [(e.player, e.dice) for e in contest] == list(zip([0, 1, 2, 0, 2], throws, strict=True))
    assert isinstance(started, events.TurnStarted)
    assert started.player == game.state.player == 2
    assert Game.from_json(game.to_json()).history == game.history


def test_rolls_for_first_are_the_first_rolls_of_the_seed():
    game = Game(Rules(players=4), seed=11, first_player="roll")
    game.roll()
    thrown = [event.dice for event in game.history if hasattr(event, "dice")]
    assert thrown == [plain_dice(11, n, 6) for n in range(len(thrown))]


def test_a_lone_player_rolls_for_first_once():
    game = Game(Rules(players=1), first_player="roll")
    assert names(game.history) == ["RolledForFirst", "TurnStarted"]


def test_dice_that_always_tie_are_given_up_on():
    with pytest.raises(CantStopError, match="no first player"):
        Game(dice=lambda: QUIET, first_player="roll")
