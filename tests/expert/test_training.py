import pickle
import threading

import numpy as np
import pytest
from hooked import remember, variant
from house_rules import Deadline, Points, Reroll, Strikes, Together
from players import EndlessTurn
from tables import Earthquake, Shop
from vector_paths import on_every_path

from cantstop import CantStopError, Phase, Rules, State, analysis, simulate, solver, train, variants
from cantstop._expert.model import model_of
from cantstop._expert.network.architecture import Feature
from cantstop._expert.training.rounds import learn
from cantstop._expert.training.survey import Survey
from cantstop._expert.training.vocabulary import Vocabulary
from cantstop.bots import Expert

DUEL = Rules(2, heights=(2, 3, 2), markers=2, columns_to_win=2)
ALONE = Rules(1, heights=(2, 3, 2), markers=2, columns_to_win=3)
LEAST = 1e-4  # a round or two


def under(rules, *house_rules):
    return rules.replace(variants=house_rules)


def architecture(rules, goal="win"):
    return Survey(rules, 1, 3000).architecture(goal)


@pytest.mark.parametrize(
    ("rules", "effort"),
    [
        (Rules(markers=2), 3e-4),
        (under(DUEL, variants.SecondChance()), 2e-4),
        (under(DUEL, Shop()), 3e-4),
    ],
    ids=["kernel", "compiled", "python"],
)
def test_a_seed_fixes_the_model_on_any_threads_and_processor(rules, effort):
    def trained(seed=1, threads=1):
        return pickle.dumps(train(rules, effort, seed, threads=threads))

    assert {*on_every_path(trained).values()} == {trained(threads=3)} != {trained(seed=2)}


def test_one_thread_starts_none_and_reports_progress():
    calls, before = [], threading.active_count()
    train(
        DUEL,
        5e-4,
        threads=1,
        progress=lambda *both: calls.append((*both, threading.active_count())),
    )
    done, totals, threads = zip(*calls, strict=True)
    assert len(done) > 3
    assert list(done) == sorted(set(done))
    assert ({*totals}, {*threads}) == ({done[-1]}, {before})


@pytest.mark.parametrize("threads", [1, 2])
def test_an_interruption_ends_training_at_once(threads):
    def interrupt(done, total):
        raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        train(DUEL, effort=1000, threads=threads, progress=interrupt)
    assert threading.active_count() == before


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"rules": State()}, TypeError, "rules must be a Rules"),
        ({"effort": "1"}, TypeError, "effort"),
        ({"effort": 0}, CantStopError, "above 0"),
        ({"effort": float("nan")}, CantStopError, "above 0"),
        ({"effort": 10**400}, CantStopError, "at most 1000"),
        ({"seed": -1}, CantStopError, "seed"),
        ({"goal": "fun"}, CantStopError, "the goals are win, turns, score"),
        ({"goal": 1}, TypeError, "goal"),
        ({"goal": "turns"}, CantStopError, "for solitaire"),
        ({"threads": 0}, CantStopError, "threads"),
        ({"progress": 1}, TypeError, "progress"),
        ({"start": "my.weights"}, TypeError, "start must be a Model"),
        ({"rules": Rules(1, variants=[Deadline()])}, CantStopError, "goal='win'"),
        ({"rules": under(DUEL, variant(outcome=lambda *_: ()))}, CantStopError, "nothing to learn"),
    ],
)
def test_wrong_arguments_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        train(**{"rules": DUEL, "effort": LEAST, **arguments})


def test_the_survey_finds_the_data():
    def note(before, after):
        return remember(after, last=(before.player, ("early", None)[bool(after.claims)]))

    assert architecture(under(DUEL, Strikes(), variant(after_stop=note))).features == (
        Feature("last", (0,), (0, 1), ()),
        Feature("last", (1,), (), (None, "early")),
        Feature("strikes.0", (), (1,), ()),
        Feature("strikes.1", (), (1,), ()),
    )


@pytest.mark.parametrize(
    ("pile", "message"),
    [
        (lambda state: tuple(range(126)), r"126 values.*room for 125.*\['pile'\]"),
        (lambda state: state.notation().partition("{")[0][:40], r"data\['pile'\].*64 different"),
    ],
)
def test_data_for_which_there_is_no_room_is_refused(pile, message):
    def hoard(before, after):
        return remember(after, pile=pile(before.without_data("pile")))

    with pytest.raises(CantStopError, match=message):
        train(Rules(variants=[variant(after_stop=hoard)]), LEAST)


def test_data_that_no_hook_of_play_reads_needs_no_room():
    rules = under(DUEL, variant(setup=lambda state: remember(state, pile=tuple(range(200)))))
    assert Expert(model=train(rules, LEAST)).knows(rules)


def test_a_wide_range_of_numbers_keeps_its_ends():
    vocabulary = Vocabulary()
    for number in range(-5, 500):
        vocabulary.add_data({"count": number})
    (feature,) = vocabulary.features()
    assert (len(feature.numbers), feature.numbers[0], feature.numbers[-1]) == (32, -5, 499)


def doom(before, after):
    return after.with_data({"doomed": after.data.get("doomed", len(before.markers) % 2)})


def doomed_to_lose(state, winners):
    return (1 - state.data["doomed"],) if winners and "doomed" in state.data else winners


def test_training_learns_data_that_the_survey_has_missed(monkeypatch):
    monkeypatch.setattr(Vocabulary, "add_data", lambda self, data: None)
    rules = under(DUEL, variant(after_stop=doom, outcome=doomed_to_lose))
    model, state = train(rules, 0.002, seed=1), State(rules).replace(banked=[{3: 3}, {}])
    chances = [analysis.evaluate(state.with_data({"doomed": p}), model=model)[0] for p in (0, 1)]
    assert chances[0] < 0.1 < 0.9 < chances[1]


def values(model, rules):
    states = State(rules), State(rules).replace(markers={3: 1, 4: 1}, data={"strikes.0": 1})
    return [analysis.evaluate(state, model=model, deep=False)[0] for state in states]


def test_training_goes_on_from_a_model():
    rules = under(DUEL, Strikes())
    start = train(rules, 0.002, seed=1)
    before, stored = values(start, rules), pickle.dumps(start)
    assert values(train(rules, LEAST, 2, start=start), rules) == pytest.approx(before, abs=0.02)
    assert values(train(rules, LEAST, 2), rules) != pytest.approx(before, abs=0.02)
    assert pickle.dumps(start) == stored
    for other in (DUEL, under(DUEL, Strikes(3), Points(5)), DUEL.replace(markers=1, dice=(2, 1))):
        assert Expert(model=train(other, LEAST, 2, start=start)).knows(other)


@pytest.mark.parametrize(
    ("rules", "goal"),
    [
        (DUEL.replace(heights=(2, 4, 2)), None),
        (DUEL.replace(columns=(3, 4, 5), sides=3), None),
        (DUEL.replace(players=3), None),
        (DUEL, "score"),
    ],
)
def test_a_start_for_another_table_or_goal_is_refused(rules, goal):
    with pytest.raises(CantStopError, match="same columns, heights, players and goal"):
        train(rules, LEAST, goal=goal, start=train(DUEL, LEAST))


def test_the_survey_finds_partners_and_lopsided_hooks():
    teams = architecture(under(DUEL.replace(players=4), variants.Teams()))
    assert (teams.partners, teams.lopsided) == (((0, 2), (1, 3)), False)
    assert architecture(under(DUEL, Together())).partners == ()  # five columns are out of reach
    points = architecture(under(DUEL, Points(4)))
    assert (points.partners, points.lopsided, points.independent) == ((), True, False)


def test_the_survey_finds_the_routes():
    def routes(*house_rules, **fields):
        return architecture(Rules(variants=house_rules, **fields)).routes

    rows = tuple((first, first + 1, first + 2) for first in range(2, 11))
    assert routes(variants.AdjacentColumns()) == rows
    assert routes(variants.Teams(), variants.AdjacentColumns(), players=4) == rows
    assert routes(Points(9), heights=(1, 2, 3, 2, 1)) == (
        (3, 6),
        (4, 5),
        (4, 6),
        (5, 6),
        (2, 3, 4),
        (2, 3, 5),
    )


def one_column_for_the_first(state, winners):
    return (0,) if state.claims.get(2) == 0 else winners


def refuses_made_up_boards(state, winners):
    return winners if state.data or not state.claims else 1 / 0


@pytest.mark.parametrize(
    "rules",
    [
        Rules(variants=[Strikes()]),
        Rules(variants=[variant(outcome=one_column_for_the_first)]),
        Rules(heights=(1,) * 23, variants=[Points(150)]),
        under(
            DUEL,
            variant(
                after_advance=lambda before, move, after: remember(after, moved=True),
                outcome=refuses_made_up_boards,
            ),
        ),
    ],
    ids=["the usual ones", "not for everyone", "too many", "a hook fails"],
)
def test_a_model_does_without_routes(rules):
    assert architecture(rules).routes == ()


def test_a_model_knows_a_route_that_is_closed():
    rules = Rules(heights=(2, 3, 4, 5, 4, 3, 2), variants=[variants.AdjacentColumns()])
    model = pickle.loads(pickle.dumps(train(rules, 0.003, seed=1)))
    shut_out = State(rules).replace(banked=[{2: 2, 3: 3, 8: 2}, {4: 4, 6: 4, 5: 2}])
    assert analysis.evaluate(shut_out, model=model)[0] < 0.05


def test_a_player_who_is_shut_out_plays_for_a_draw():
    rules = Rules(heights=(2, 2, 2, 2, 2), markers=1, variants=[variants.AdjacentColumns()])
    bot = Expert(model=train(rules, 0.003, seed=1))
    # The rival lacks column 5 alone, and a claim of it leaves nobody a row.
    state = State(rules).replace(banked=[{2: 2}, {3: 2, 4: 2, 5: 1}])
    assert bot.choose_move(state.roll((2, 3, 3, 3))) == (5,)
    assert bot.should_stop(state.replace(markers={5: 2}))
    assert not bot.should_stop(state.replace(markers={5: 1}))


def test_weights_stay_small_where_a_stop_can_rule_a_rival_out():
    rules = Rules(3, heights=(2, 3, 4, 3, 2), columns_to_win=3)
    weights = np.frombuffer(train(rules, 0.01, seed=1)._networks.pack(), "<i2") / 4096
    assert weights.std() < 0.2


def averaged(rules, goal, effort, threads=1):
    """Train as a long run ends: on the mean of every roll."""
    return model_of(learn(rules, effort, 1, goal, None, threads, rough=0))


@pytest.mark.parametrize(
    ("rules", "goal"),
    [(ALONE, "turns"), (DUEL, "win"), (under(DUEL, variants.BustPenalty()), "win")],
    ids=str,
)
def test_averaging_over_the_rolls_comes_close_to_the_solver(rules, goal):
    model, start = averaged(rules, goal, 0.01), State(rules)
    for state in (start, start.replace(markers={3: 1, 4: 1})):
        value = analysis.hint(state, model=model)[0].value
        assert value == pytest.approx(solver.solve(rules, goal=goal).value(state), rel=0.01)


def test_averaging_gives_one_model_on_any_threads_and_processor():
    def trained(threads=1):
        rules = Rules(variants=[variants.AdjacentColumns()])
        return pickle.dumps(averaged(rules, "win", 2e-3, threads))

    assert {*on_every_path(trained).values()} == {trained(threads=3)}


@pytest.mark.slow
def test_wins_that_rivals_share_are_learnt():
    def both_win_on_3(state, winners):
        return (0, 1) if winners and 3 in state.claims else winners

    rules = under(DUEL, variant(outcome=both_win_on_3))
    assert sum(analysis.evaluate(State(rules), model=train(rules, 0.002, seed=1))) > 1.4


@pytest.mark.parametrize(
    ("rules", "goal"),
    [
        (Rules(3, heights=(2, 3, 3, 3, 2), variants=[Earthquake()]), "win"),
        (under(DUEL, Shop()), "score"),
        (under(ALONE, EndlessTurn()), "turns"),
        (under(DUEL, variant(outcome=lambda state, winners: None)), "win"),
        (Rules(6, heights=(9, 1, 4, 2, 7), markers=8, dice=6, occupied="jump"), "win"),
        (Rules(heights=[30] * 23, columns_to_win=12, occupied="no_stop"), "score"),
        (Rules(sides=12, columns=(2, 13, 24), heights=(1, 9, 3), dice=2, columns_to_win=1), "win"),
    ],
    ids=["wild", "choices", "endless turn", "endless game", "crowded", "large", "gaps"],
)
def test_any_rules_give_a_model_that_plays(rules, goal):
    bot = Expert("strong", model=train(rules, LEAST, seed=1, goal=goal))
    state = State(rules).roll([1] * rules.dice)
    state = state.advance(bot.choose_move(state))
    assert bot.should_stop(state) in (False, state.can_stop)


def insured(before, dice, after):
    return after.replace(player=before.player, phase=Phase.CHOOSE) if before.markers else after


def pay_out(before, choice, after):
    rival = (before.player + 1) % before.rules.players
    banked = [dict(tokens) for tokens in before.banked]
    if choice == "step" and 3 not in before.claims:
        banked[before.player][3] = 2
    return after.replace(banked=banked, player=rival, phase=Phase.ROLL)


INSURANCE = variant(
    "Insurance",
    after_bust=insured,
    choices=lambda state, choices: ("nothing", "step") if state.phase is Phase.CHOOSE else (),
    after_choice=pay_out,
)
PIPS = variant("Pips", scores=lambda state, scores: [sum(state.claims)])


@pytest.mark.parametrize(
    ("rules", "goal"),
    [
        (ALONE, "turns"),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                (DUEL.replace(heights=(1, 3, 3), occupied="no_stop"), "win"),
                (under(DUEL, Strikes()), "win"),
                (under(DUEL, INSURANCE), "win"),
                (under(ALONE, Reroll()), "turns"),
                (under(ALONE, Deadline(), PIPS).replace(heights=(4, 6, 4)), "score"),
            ]
        ),
    ],
    ids=str,
)
def test_training_comes_close_to_the_solver(rules, goal):
    model, start = train(rules, 0.005, seed=1, goal=goal), State(rules)
    for state in (start, start.replace(markers={3: 1, 4: 1})):
        value = analysis.hint(state, model=model)[0].value
        assert value == pytest.approx(solver.solve(rules, goal=goal).value(state), rel=0.04)


def test_a_model_plays_for_the_scores_of_a_hook():
    rules = under(ALONE, PIPS).replace(heights=(1, 1, 1), columns_to_win=1, markers=1)
    bot = Expert(model=train(rules, LEAST, seed=1, goal="score"))
    assert bot.choose_move(State(rules).roll((1, 1, 2, 2))) == (4,)
    assert bot.should_stop(State(rules).replace(markers={4: 1}))


@pytest.mark.slow
def test_partners_learn_to_win_together():
    rules = Rules(heights=(2, 3, 4, 5, 4, 3, 2), variants=[Together()])
    untrained, trained = Expert("strong"), Expert("strong", model=train(rules, 0.004, seed=1))
    lost = [
        simulate([bot] * 2, games=300, rules=rules, seed=1).draws for bot in (untrained, trained)
    ]
    assert lost[0] > 2 * lost[1]
