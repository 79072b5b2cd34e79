"""A game's report, and a designer's."""

import json
import pickle
from xml.etree import ElementTree

import pytest

from cantstop import Game, Rules, State, analysis, bots, events


def played(rules, bot, seed=1):
    game = Game(rules, seed=seed)
    while not game.state.is_over:
        game.play_turn(bot)
    return game


def test_luck_and_costs_make_up_the_result():
    game = played(Rules(), bots.RuleOf28())
    report = analysis.report(game)
    assert tuple(player.start for player in report) == analysis.evaluate(State())
    for player, rival in report, report[::-1]:
        assert player.result == (player.player == game.state.winner)
        assert player.decisions == tuple(
            d for d in analysis.review(game) if d.player == player.player
        )
        gained = player.luck - player.cost + rival.cost
        assert player.result - player.start == pytest.approx(gained, abs=1e-5)
        for decision in player.decisions:
            bounds = {"best": 0, "good": 0.005, "inaccuracy": 0.02, "mistake": 0.05, "blunder": 1}
            assert decision.grade == next(g for g, most in bounds.items() if decision.cost <= most)


def test_solitaire_counts_the_whole_game():
    game = played(Rules(1), bots.RuleOf28())
    (player,) = analysis.report(game)
    assert player.result == sum(isinstance(event, events.TurnStarted) for event in game.history)
    assert player.result == pytest.approx(player.start + player.cost + player.luck)


def test_luck_is_nothing_on_average():
    start = State(Rules(3)).replace(markers={4: 2, 7: 5, 9: 3})
    total = [0, 0, 0]
    for dice, ways in start.rules.rolls:
        game = Game(start)
        game.roll(dice)
        for player in analysis.report(game, deep=False):
            total[player.player] += ways / 1296 * player.luck
    assert total == pytest.approx([0, 0, 0], abs=0.003)


def test_leaving_is_not_luck():
    game = Game(Rules(3))
    assert [(p.result, p.luck, p.cost) for p in analysis.report(game)] == [
        (chance, 0, 0) for chance in analysis.evaluate(game.state)
    ]
    game.forfeit_turn(), game.resign(0), game.resign(1)
    report = analysis.report(game)
    assert [player.result for player in report] == [0, 0, 1]
    assert [player.luck for player in report] == pytest.approx([0, 0, 0])


def test_turning_points_are_the_largest_swings():
    game = played(Rules(), bots.Expert(), seed=4)
    report = analysis.report(game, deep=False)
    starts = [event.state for event in game.history if isinstance(event, events.TurnStarted)]
    assert report.values == tuple(analysis.evaluate(at, deep=False) for at in [*starts, game.state])
    swings = [abs(a[0] - b[0]) for a, b in zip(report.values, report.values[1:], strict=False)]
    found = sorted(abs(point.after - point.before) for point in report.turning_points)
    assert found == pytest.approx(sorted(swings)[-3:], abs=1e-6)
    for point in report.turning_points:
        assert game.history[point.index].player == point.player
        assert isinstance(game.history[point.index + 1], events.Busted) == point.busted


def test_a_report_with_choices_is_shown_and_stored(choosing_model):
    game = Game(State(choosing_model.rules).roll((1, 1, 1, 1)))
    game.choose("<again>")
    report = analysis.report(game, model=choosing_model)
    assert report[0].decisions[0].chosen.choice == "<again>"
    assert pickle.loads(pickle.dumps(report)).to_dict() == json.loads(json.dumps(report.to_dict()))
    page = ElementTree.fromstring(
        f"<p>{report._repr_html_()}{report[0].decisions._repr_html_()}</p>"
    )
    assert len(page.findall(".//{*}polyline")) == 2
    assert "choose <again>" in page.itertext()
    assert f"{report[0].start:.1%}" in str(report)
