import itertools
import pickle
import tracemalloc
from collections import Counter
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st
from players import Cheat, EndlessTurn, Idle, Moody, ThroughPython, Timid
from strategies import states

from cantstop import (
    CantStopError,
    Game,
    IllegalActionError,
    Rules,
    State,
    Variant,
    bots,
    events,
    simulate,
    variants,
)

RANDOM, KELLER, GLENN = bots.Random(), bots.RuleOf28(), bots.GlennAloi()
RECKLESS = bots.Random(stop=0)
WON = State().replace(banked=[{}, {2: 3, 3: 5, 12: 3}])


def test_the_reference_figures():
    results = simulate([RANDOM, RANDOM], 200_000, seed=1)
    assert results.mean_turns == pytest.approx(32.35, abs=0.08)
    assert results.mean_rolls == pytest.approx(103.6, abs=0.25)
    assert results.seat_wins[0] / results.games == pytest.approx(0.527, abs=0.004)
    assert sum(results.wins) == sum(results.seat_wins) == results.games == 200_000


def test_a_seed_means_the_same_on_every_platform():
    results = simulate([RANDOM, bots.Random(0.5), KELLER], 1000, seed=2**64 - 1)
    assert (results.wins, results.seat_wins, results.mean_rolls) == (
        (69, 22, 909),
        (347, 334, 319),
        100.326,
    )


@given(states(), st.data())
def test_every_path_plays_the_same_games(start, data):
    randoms = st.sampled_from([RANDOM, bots.Random(0.6), bots.Random(1)])
    kinds = data.draw(st.sampled_from([randoms, randoms | st.sampled_from([KELLER, GLENN])]))
    players = [data.draw(kinds) for _ in range(start.rules.players)]
    hooked = State.parse(start.notation(), start.rules.replace(variants=[Idle()]))

    def play(players, start):
        return simulate(players, 20, start=start, seed=5, max_turns=25)

    in_kernel = play(players, start)
    assert play([ThroughPython(bot) for bot in players], start) == in_kernel
    assert play([ThroughPython(players[0]), *players[1:]], start) == in_kernel
    assert play(players, hooked) == in_kernel


@pytest.mark.parametrize("occupied", ["stack", "jump", "no_stop"])
def test_full_lanes_play_the_same_games(occupied):
    players = [RANDOM, bots.Random(0.5), bots.Random(0.1)]
    options = {"rules": Rules(3, occupied=occupied), "seed": 3, "games": 500}
    assert simulate(players, **options) == simulate([*map(ThroughPython, players)], **options)


@pytest.mark.parametrize(
    ("players", "options"),
    [
        ([RANDOM, RANDOM], {}),
        ([KELLER, RANDOM, GLENN], {"max_turns": 24}),
        ([Moody(), Timid()], {}),
        ([RANDOM, GLENN], {"rules": Rules(variants=[variants.SecondChance()])}),
        ([RANDOM, RANDOM], {"rules": Rules(variants=[variants.ExtraTurn()])}),
    ],
)
def test_the_replays_add_up_to_the_results(players, options):
    results = simulate(players, 18, seed=2, **options)
    counts = Counter()
    for number in range(results.games):
        game = results.replay(number)
        counts.update(type(event) for event in game.history)
        if game.state.is_over:
            counts["seat", game.state.winner] += 1
            counts["bot", results.seating(number)[game.state.winner]] += 1
    assert results.wins == tuple(counts["bot", each] for each in range(len(players)))
    assert results.seat_wins == tuple(counts["seat", each] for each in range(len(players)))
    assert results.unfinished == 18 - counts[events.GameOver]
    assert results.mean_rolls == counts[events.Rolled] / 18
    assert results.mean_turns == (counts[events.TurnStarted] - results.unfinished) / 18


def test_a_replay_is_what_play_turn_gives():
    players = [KELLER, GLENN, Timid()]
    results = simulate(players, 3, seed=1)
    assert [results.seating(number) for number in range(3)] == [(0, 1, 2), (1, 2, 0), (2, 0, 1)]
    game = results.replay(1)
    history = game.history
    game = Game.from_json(game.to_json())
    while game.action_count:
        game.undo()
    while not game.state.is_over:
        game.play_turn(players[results.seating(1)[game.state.player]])
    assert game.history == history


def test_seeds():
    drawn = simulate([RANDOM, Moody()], 50)
    assert simulate([bots.Random(seed=9), Moody()], 50, seed=drawn.seed) == drawn
    assert simulate([RANDOM, Moody()], 50).seed != drawn.seed
    assert simulate([RANDOM] * 2, 500, seed=0) != simulate([RANDOM] * 2, 500, seed=1)


def test_bots_keep_their_seats_from_a_start():
    start = State().replace(banked=[{}, {2: 3, 3: 5}], player=1, markers={12: 3})
    results = simulate([RECKLESS, KELLER], 100, start=start)
    assert (results.wins, results.seat_wins, results.seating(1)) == ((0, 100), (0, 100), (0, 1))
    assert (results.mean_turns, results.mean_rolls) == (1, 0)
    rotated = simulate([RECKLESS, KELLER], 100)
    assert (rotated.wins, rotated.seat_wins) == ((0, 100), (50, 50))


@pytest.mark.parametrize("bot", [RANDOM, KELLER, Timid()])
def test_a_finished_start(bot):
    results = simulate([bot, bot], 100, start=WON)
    assert (results.wins, results.mean_turns, results.replay(99).state) == ((0, 100), 0, WON)


@pytest.mark.parametrize("bot", [RECKLESS, ThroughPython(RECKLESS)])
def test_unfinished_games_are_neither_wins_nor_draws(bot):
    results = simulate([bot, bot], 70, max_turns=9)
    assert (results.unfinished, results.draws, results.wins) == (70, 0, (0, 0))
    assert results.mean_turns == 9


@pytest.mark.parametrize("bot", [bots.Random(1), KELLER, Timid()])
def test_a_win_on_the_last_turn_allowed_counts(bot):
    rules = Rules(1, heights=[1] * 3, columns_to_win=1)
    assert simulate([bot], 10, rules=rules, max_turns=1).wins == (10,)


def test_a_resigned_solitaire_game_has_no_result():
    results = simulate([RANDOM], 10, start=State(Rules(1)).resign(0))
    assert (results.wins, results.draws, results.unfinished) == ((0,), 0, 10)


def test_an_endless_turn_is_cut_off():
    results = simulate([RANDOM], 1, rules=Rules(1, variants=[EndlessTurn()]))
    assert (results.unfinished, results.mean_turns) == (1, 1)


def test_draws_and_shared_wins():
    results = simulate([RANDOM] * 2, 200, rules=Rules(heights=[3] * 3), seed=1)
    assert results.draws == 200 - sum(results.wins) > 50
    teams = simulate([RANDOM] * 4, 20, rules=Rules(4, variants=[variants.Teams()]))
    assert (sum(teams.wins), teams.seat_wins[:2]) == (40, teams.seat_wins[2:])


@pytest.mark.parametrize("kind", [bots.Random, bots.RuleOf28])
def test_overrides_are_not_bypassed(kind):
    class Stubborn(kind):
        def should_stop(self, state):
            return False

    class Plain(kind):
        pass

    class Swapped(kind):
        def for_game(self, seed):
            return RECKLESS

    patched = Plain()
    patched.should_stop = RECKLESS.should_stop
    patched.for_game = None
    for bot in Stubborn(), Swapped(), patched:
        assert simulate([bot], 3, max_turns=200).unfinished == 3
    assert simulate([Plain()], 50, seed=1) == simulate([kind()], 50, seed=1)


@pytest.mark.parametrize("answer", [(99,), (), None, "7", (7.0, 7.0), itertools.count(), [2**70]])
def test_an_illegal_move_names_the_bot(answer):
    start = State().replace(player=1, dice=(1, 1, 6, 6))
    with pytest.raises(IllegalActionError, match="the bot Cheat chose .*legal moves") as caught:
        simulate([Timid(), Cheat(answer)], 5, start=start, seed=4)
    assert caught.value.reason == "illegal_move"
    assert caught.value.__notes__ == ["in game 0 of a simulation with seed=4"]


def test_a_move_may_be_any_sequence():
    class Sloppy(Timid):
        def choose_move(self, state):
            return list(reversed(state.legal_moves()[0]))

    assert simulate([Sloppy()], 5, seed=1) == simulate([Timid()], 5, seed=1)


def test_a_forgotten_return():
    class Silent(Timid):
        def should_stop(self, state):
            pass

    class Barren(Timid):
        def for_game(self, seed):
            pass

    with pytest.raises(TypeError, match="should_stop of the bot Silent"):
        simulate([Silent()], 1)
    with pytest.raises(TypeError, match="for_game of the bot Barren"):
        simulate([Barren()], 1)


def test_memory_does_not_grow():
    def peak(players, games):
        tracemalloc.start()
        simulate(players, games, threads=1, max_turns=1)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak([RANDOM], 1_000_000) < 100_000
    assert peak([ThroughPython(RANDOM)], 10_000) < 100_000


def test_intervals():
    class Player(Timid):
        def __repr__(self):
            return "Ann\x1b[2J"

    results = simulate([Player(), Timid()], 10, start=WON, seed=1)
    assert results.interval(0) == (0, pytest.approx(0.27753, abs=1e-5))
    assert results.interval(1) == (pytest.approx(0.72247, abs=1e-5), 1)
    assert str(results).splitlines() == [
        "Bot      Wins    Rate     95% interval",
        "Ann?[2J     0    0.0%    0.0% to 27.8%",
        "Timid      10  100.0%  72.2% to 100.0%",
        "Games: 10 (0 drawn, 0 unfinished)",
        "Wins by seat: 0.0%, 100.0%",
        "Mean length: 0.00 turns, 0.0 rolls",
    ]
    for method in results.interval, results.seating, results.replay:
        for number in -1, 10:
            with pytest.raises(CantStopError, match="must be from 0 to"):
                method(number)


def test_intervals_hold_the_truth_19_times_in_20():
    intervals = [simulate([RANDOM] * 2, 100, seed=seed).interval(0) for seed in range(400)]
    assert sum(low < 0.5 < high for low, high in intervals) == pytest.approx(380, abs=12)


def test_results_can_be_stored():
    results = simulate([RANDOM, KELLER], 10)
    stored = pickle.dumps(results)
    assert b"_simulation" not in stored
    assert pickle.loads(stored) == results
    assert pickle.loads(stored).replay(7).history == results.replay(7).history


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"bots": RANDOM}, TypeError, "sequence"),
        ({"bots": [RANDOM, None]}, TypeError, "choose_move"),
        ({"bots": [bots.Random]}, TypeError, "pass an instance"),
        ({"bots": []}, CantStopError, "1 to 6 bots"),
        ({"bots": range(10**18)}, CantStopError, "1 to 6 bots"),
        ({"rules": Rules(3)}, CantStopError, "one bot for each seat"),
        ({"rules": State()}, TypeError, "must be a Rules"),
        ({"start": Rules()}, TypeError, "must be a State"),
        ({"start": State(), "rules": Rules(markers=2)}, CantStopError, "other rules"),
        ({"games": 1e6}, TypeError, "games"),
        ({"games": 0}, CantStopError, "games"),
        ({"games": 2**64}, CantStopError, "games"),
        ({"seed": "1"}, TypeError, "seed"),
        ({"seed": -1}, CantStopError, "seed"),
        ({"seed": 2**64}, CantStopError, "seed"),
        ({"threads": 0}, CantStopError, "threads"),
        ({"threads": True}, TypeError, "threads"),
        ({"max_turns": 0}, CantStopError, "max_turns"),
        ({"max_turns": None}, TypeError, "max_turns"),
        ({"per_game": 1}, TypeError, "per_game"),
        ({"per_game": True, "games": 10**8 + 1}, CantStopError, "at most 100,000,000"),
        ({"progress": True}, TypeError, "progress"),
        ({"executor": 4}, TypeError, "Executor"),
    ],
)
def test_bad_arguments(options, error, words):
    with pytest.raises(error, match=words):
        simulate(**{"bots": [RANDOM, RANDOM], "games": 1, **options})


@dataclass(frozen=True)
class Threes(Variant):
    def pairings(self, rules, dice, pairings):
        return [tuple((die,) for die in dice)]


@pytest.mark.parametrize(
    "board",
    [
        {"dice": 2},
        {"dice": (4, 1), "occupied": "jump"},
        {"dice": 6, "markers": 2, "variants": [variants.ClaimOnArrival()]},
        {"dice": 5, "sides": 8, "columns": (4, 7, 9, 12), "heights": (2, 4, 4, 2)},
        {"dice": 3, "variants": [Threes(), variants.SecondChance()]},
    ],
)
def test_other_dice_play_the_same_games_in_c(board):
    options = {"rules": Rules(**board), "seed": 3, "games": 30, "distributions": True}
    players = [RANDOM, bots.Random(0.5)]
    assert simulate(players, **options) == simulate([*map(ThroughPython, players)], **options)
