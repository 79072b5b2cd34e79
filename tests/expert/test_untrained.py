"""The Expert under rules that it was not trained for."""

import random
from collections import Counter

import pytest
from hooked import remember, variant
from house_rules import Deadline, Reroll, Strikes, TwoMarkers
from positions import position
from strategies import random_game
from tables import Earthquake, Shop

from cantstop import Game, Phase, Rules, State, bots, events, simulate, variants
from cantstop.bots import Expert

LEVELS = pytest.mark.parametrize("level", ["beginner", "strong", "expert"])
IDLE_HOOKS = {
    "moves": lambda state, moves: moves,
    "landing": lambda state, column, height: height,
    "may_stop": lambda state, allowed: allowed,
    "after_advance": lambda before, move, after: after,
    "after_stop": lambda before, after: after,
    "after_bust": lambda before, dice, after: after,
    "outcome": lambda state, winners: winners,
    "pairings": lambda rules, dice, pairings: pairings,
    "choices": lambda state, choices: choices,
    "after_turn": lambda before, after: after,
    "scores": lambda state, scores: scores,
    "may_climb": lambda state, column, allowed: allowed,
    "before_turn": lambda state: state,
    "after_roll": lambda before, after: after,
    "before_stop": lambda state: state,
}


def played(rules, bot, seed, most_actions=5000):
    game = Game(rules, seed=seed)
    while not game.state.is_over and game.action_count < most_actions:
        game.play_action(bot)
    return game


@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        pytest.param(Rules(1), marks=pytest.mark.slow),
        pytest.param(Rules(3, occupied="no_stop"), marks=pytest.mark.slow),
        pytest.param(Rules(heights=(2, 4, 5, 3, 3), markers=2), marks=pytest.mark.slow),
    ],
    ids=repr,
)
def test_an_idle_hook_changes_none_of_its_play(rules):
    for seed, (name, hook) in enumerate(IDLE_HOOKS.items()):
        hooked = rules.replace(variants=[variant(**{name: hook})])
        assert played(hooked, Expert(), seed).actions == played(rules, Expert(), seed).actions, name


def test_it_knows_which_rules_it_was_trained_for():
    known = [Rules(), Rules(1, occupied="jump"), Rules(4, variants=[variants.HeadStart()])]
    unknown = [Rules(5), Rules(markers=2), Rules(dice=5), Rules(variants=[Strikes()])]
    assert [Expert().knows(rules) for rules in known + unknown] == [True] * 3 + [False] * 4
    with pytest.raises(TypeError, match="must be a Rules"):
        Expert().knows(State())


@LEVELS
@pytest.mark.parametrize("fields", [{}, {"columns_to_win": 6}], ids=["networks", "formula"])
def test_it_does_not_roll_into_a_bust_that_loses(level, fields):
    assert Expert(level).should_stop(position(Strikes(1), markers={4: 1, 6: 1, 11: 1}, **fields))


def test_it_sees_a_loss_on_some_busts_only():
    def strike(before, dice, after):
        return remember(after, **{"strikes.0": 2}) if dice[0] == dice[2] else after

    rule, markers = variant(after_bust=strike), {6: 1, 7: 1, 8: 1}
    assert not Expert().should_stop(position(Strikes(3), rule, markers=markers))
    assert Expert().should_stop(position(rule, Strikes(2), markers={4: 2, 7: 2, 10: 2}))


def test_it_beats_random_where_a_bust_loses():
    rules = Rules(variants=[Strikes(1)])
    assert simulate([Expert(), bots.Random()], games=40, rules=rules, seed=1).wins[0] > 30


@LEVELS
def test_it_does_not_stop_into_a_deadline(level):
    state = position(Deadline(), players=1, markers={2: 2, 3: 4, 12: 2})
    assert Expert().should_stop(state)
    assert not Expert(level).should_stop(state.replace(data={"deadline.turns": 4}))


def test_it_does_not_stop_for_nothing():
    def toll(before, after):
        return after if 7 in before.markers else after.replace(banked=before.banked)

    assert not Expert().should_stop(position(variant(after_stop=toll), markers={2: 2, 3: 2, 4: 2}))
    assert Expert().should_stop(position(variant(after_stop=toll), markers={2: 2, 3: 2, 7: 2}))


def test_the_formula_plays_the_race():
    rules = Rules(heights=(3, 6, 9, 11, 14, 16, 14, 11, 9, 6, 3))
    text = "2:3,12:3/3:6,4:8,5:10,6:13,8:13,9:10,10:8,11:6 p0 4:2,7:15,10:2 decide"
    assert not Expert().should_stop(State.parse(text, rules))


def test_it_saves_rerolls_for_busts():
    games = [played(Rules(variants=[Reroll()]), Expert("strong"), seed) for seed in range(3)]
    had_a_move = Counter(
        len(event.before.legal_moves()) > 1
        for game in games
        for event in game.history
        if isinstance(event, events.Advanced) and not event.move
    )
    assert had_a_move[False] > 3 * had_a_move[True]


@LEVELS
def test_it_does_not_roll_into_a_bust_that_a_variant_makes_certain(level):
    assert Expert(level).should_stop(position(TwoMarkers(), markers={2: 3, 12: 3}))


def test_it_takes_a_choice_only_for_a_gain():
    def gift(before, choice, after):
        banked = [{**after.banked[0], 2: 2 * (choice == "gift")}, after.banked[1]]
        if 2 in after.markers:
            return after
        return after if choice == "idle" else after.replace(banked=banked)

    def offer(state, choices):
        return () if state.player else ("gift", "idle", "ruin")

    rule = variant(choices=offer, after_choice=gift)
    state = position(rule, banked=[{2: 1}, {}], markers={3: 3, 11: 3, 12: 2})
    assert Expert().make_choice(state) == "gift"
    assert Expert().make_choice(state.choose("gift")) is None
    assert Expert().make_choice(State()) is None


def test_it_answers_a_compulsory_choice():
    state = position(Shop(), markers={2: 2, 3: 4, 12: 2}).roll((3, 3, 4, 4))
    assert state.phase is Phase.CHOOSE
    assert Expert().make_choice(state) == 'pay "é"'


@pytest.mark.parametrize("dice", [2, 3, 5, 6])
def test_it_plays_other_dice(dice):
    rules = Rules(dice=dice, heights=(2, 3, 4, 5, 4, 3, 2))
    assert simulate([Expert(), bots.Random()], games=60, rules=rules, seed=1).wins[0] > 38


@pytest.mark.parametrize(
    "rules",
    [
        Rules(sides=6, columns=(3, 5, 6, 7, 10, 12), heights=(3, 5, 7, 6, 4, 2)),
        Rules(sides=6, columns=range(5, 12), heights=(3, 4, 5, 6, 5, 4, 3), dice=(2, 2)),
        Rules(
            heights=(2, 3, 4, 3, 2), variants=[variant(may_climb=lambda _, c, ok: ok and c != 4)]
        ),
    ],
    ids=["gaps", "groups", "shut"],
)
def test_it_plays_other_boards(rules):
    assert simulate([Expert(), bots.Random()], games=40, rules=rules, seed=1).wins[0] > 26


def test_a_die_apart_changes_none_of_its_play():
    for state, _, _ in random_game(State(), 1, limit=60):
        if state.can_stop:
            twin = State(Rules(dice=(3, 1))).replace(
                banked=state.banked, markers=state.markers, player=state.player
            )
            assert Expert("strong").should_stop(twin) == Expert("strong").should_stop(state)


def test_it_counts_the_busts_on_a_column_that_is_shut():
    shut = variant(may_climb=lambda state, column, allowed: allowed and column not in (6, 7))
    assert not Expert().should_stop(position(markers={6: 3, 7: 3, 8: 3}))
    assert Expert().should_stop(position(shut, markers={6: 3, 7: 3, 8: 3}))


@pytest.mark.parametrize("players", [3, 5])
def test_it_plays_on_when_a_player_has_resigned(players):
    start = State(Rules(players)).resign(1)
    seats = [Expert()] + [bots.Random()] * (players - 1)
    assert simulate(seats, games=12, start=start, seed=1).wins[0] >= 10


@pytest.mark.parametrize("house_rules", [[Earthquake()], [Shop()], [Shop(), Reroll()]], ids=repr)
def test_it_acts_legally_under_wild_rules(house_rules):
    rules = Rules(3, heights=(2, 3, 3, 3, 2), markers=2, variants=house_rules)
    for state, _, _ in random_game(State(rules), 1, limit=40):
        bot = Expert(random.Random(state.notation()).choice([2, 5]))
        choice = bot.make_choice(state)
        assert choice in state.choices() or (choice is None and state.phase is not Phase.CHOOSE)
        assert not state.legal_moves() or bot.choose_move(state) in state.legal_moves()
        assert state.can_stop or not bot.should_stop(state)


def test_an_error_in_a_hook_reaches_the_caller():
    def fail(before, dice, after):
        raise KeyError("mine")

    bot, state = Expert(), position(variant(after_bust=fail), markers={6: 1, 7: 1, 8: 1})
    for _ in range(2):
        with pytest.raises(KeyError, match="mine"):
            bot.should_stop(state)
