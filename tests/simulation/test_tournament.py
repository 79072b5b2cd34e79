import json
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import combinations
from math import log10, sqrt
from pathlib import Path
from statistics import fmean, stdev
from xml.etree import ElementTree

import pytest
from players import Moody, Timid
from recipes import RECIPES

from cantstop import CantStopError, Rules, Variant, bots, simulate, tournament, variants
from cantstop.analysis._estimates import ratings

RANDOM, KELLER, GLENN = bots.Random(), bots.RuleOf28(), bots.GlennAloi()
GLENN_BEATS_KELLER = 0.6096  # in 20 million games of `simulate`
LOPSIDED = Rules(variants=[variants.HeadStart(steps=3)])


def test_shares_errors_and_ratings():
    found = tournament([KELLER, GLENN], 40_000, seed=1)
    share, error = found.share(1, 0), found.error(1, 0)
    assert share == pytest.approx(GLENN_BEATS_KELLER, abs=3 * error)
    assert error == found.error(0, 1) == pytest.approx(sqrt(share * (1 - share) / 40_000), rel=0.02)
    assert (found.share(0, 1) + share, found.share(0, 0), found.error(0, 0)) == (1, 0.5, 0)
    lead = 400 * log10(share / (1 - share))
    assert found.ratings == pytest.approx((-lead / 2, lead / 2))


def test_ratings_are_found_again_from_the_shares_that_they_imply():
    true = [-900, -100, 0, 250, 750]
    pairs = {
        (a, b): (1 / (1 + 10 ** ((true[b] - true[a]) / 400)), 0.01)
        for a, b in combinations(range(5), 2)
    }
    assert ratings(5, 10**6, pairs)[0] == pytest.approx(true, abs=1e-3)


def test_a_clean_sweep_is_neither_certain_nor_infinite():
    found = tournament([bots.Random(stop=0), GLENN, KELLER], 10, seed=1)
    assert (found.share(1, 0), found.interval(1, 0)[1]) == (1, 1)
    assert found.error(1, 0) > 0.05
    assert -1000 < found.ratings[0] < 0


@pytest.mark.parametrize("rules", [Rules(), LOPSIDED])
def test_intervals_hold_the_truth_19_times_in_20(rules):
    runs = [tournament([GLENN, GLENN], 101, rules, seed, threads=1) for seed in range(500)]
    covered = sum(low < 0.5 < high for low, high in (run.interval(0, 1) for run in runs))
    assert covered == pytest.approx(475, abs=14)


@pytest.mark.slow
def test_the_errors_of_ratings_are_their_spread():
    runs = [tournament([RANDOM, KELLER, GLENN], 300, seed=seed, threads=1) for seed in range(200)]
    for bot in range(3):
        spread = stdev(run.ratings[bot] for run in runs)
        assert fmean(run.rating_errors[bot] for run in runs) == pytest.approx(spread, rel=0.15)


def test_removing_luck_shrinks_the_error():
    plain, sharp = (tournament([GLENN, KELLER], 200, None, 1, luck) for luck in (False, True))
    assert sharp.error(0, 1) < 0.75 * plain.error(0, 1)
    assert sharp.share(0, 1) == pytest.approx(GLENN_BEATS_KELLER, abs=3 * sharp.error(0, 1))


@pytest.mark.slow
def test_without_luck_there_is_no_bias_and_the_intervals_hold():
    runs = [tournament([GLENN, KELLER], 40, None, seed, True) for seed in range(150)]
    shares = [run.share(0, 1) for run in runs]
    assert fmean(shares) == pytest.approx(GLENN_BEATS_KELLER, abs=3 * stdev(shares) / sqrt(150))
    intervals = [run.interval(0, 1) for run in runs]
    assert 134 <= sum(low < GLENN_BEATS_KELLER < high for low, high in intervals) <= 149


def test_without_luck_a_few_games_do_not_seem_surer_than_they_are():
    runs = [tournament([GLENN, KELLER], 4, None, seed, True) for seed in range(100)]
    intervals = [run.interval(0, 1) for run in runs]
    assert sum(low < GLENN_BEATS_KELLER < high for low, high in intervals) >= 93


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Weather", "Tiles"])
def test_the_luck_of_draws_adds_no_bias(name):
    rules = RECIPES[name].replace(players=2)
    found = tournament([GLENN, RANDOM], 20, rules, 1, True)
    truth = simulate([GLENN, RANDOM], 2000, rules=rules, seed=2).wins[0] / 2000
    assert found.share(0, 1) == pytest.approx(truth, abs=3 * found.error(0, 1) + 0.02)


@pytest.mark.slow
def test_workers_and_further_bots_change_nothing():
    def play(*players, **workers):
        return [tournament(players, 21, None, 1, luck, **workers) for luck in (False, True)]

    alone = play(Moody(), GLENN, threads=1)
    assert play(Moody(), GLENN, threads=3) == alone
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert play(Moody(), GLENN, executor=pool) == alone
    assert tournament([Moody(), GLENN, RANDOM], 21, seed=1).share(0, 1) == alone[0].share(0, 1)


def test_draws_and_unfinished_games_are_half():
    never = tournament([bots.Random(stop=0)] * 2, 3)
    assert (never.share(0, 1), never.unfinished) == (0.5, 3)
    assert "Unfinished, and counted as drawn: 3" in str(never)
    rules = Rules(heights=[3] * 3)
    results = simulate([GLENN, RANDOM], 20_000, rules=rules, seed=1)
    expected = (results.wins[0] + results.draws / 2) / 20_000
    assert tournament([GLENN, RANDOM], 20_000, rules, 1).share(0, 1) == pytest.approx(
        expected, abs=0.012
    )


@pytest.mark.parametrize("teams", [None, [[0, 1], [2, 3]], [[0], [1, 2, 3]]])
def test_a_bot_takes_a_whole_team(teams):
    rules = Rules(4, variants=[variants.Teams(teams) if teams else variants.Teams()])
    assert tournament([GLENN, bots.Random(stop=0)], 10, rules, 1).share(0, 1) == 1


@dataclass(frozen=True)
class SendingOff(Variant):
    def after_bust(self, before, dice, after):
        return after.resign(before.mover) if before.mover > 1 else after


@pytest.mark.parametrize("remove_luck", [False, True])
def test_a_team_wins_without_a_partner_who_has_left(remove_luck):
    rules = Rules(4, variants=[variants.Teams(), SendingOff()])
    found = tournament([GLENN, bots.Random(stop=0)], 30, rules, 1, remove_luck)
    assert found.share(0, 1) == pytest.approx(1, abs=0.15 * remove_luck)


def test_it_is_shown_and_stored():
    class Named(Timid):
        def __repr__(self):
            return "<b>\x1b"

    calls = []
    found = tournament([Named(), GLENN, GLENN], 30, seed=1, progress=lambda *c: calls.append(c))
    assert (calls == sorted(calls), calls[-1]) == (True, (90, 90))
    assert "cannot be told apart" in str(found)
    assert "GlennAloi() [2]" in str(found)
    sent = json.loads(json.dumps(found.to_dict()))
    assert (sent["shares"][1][0], sent["ratings"]) == (found.share(1, 0), list(found.ratings))
    assert b"analysis" not in pickle.dumps(found)
    assert pickle.loads(pickle.dumps(found)) == found
    page = found.to_html()
    body = ElementTree.fromstring(page[page.index("<body>") : -8])
    assert (len(body.findall(".//{*}circle")), body.findall(".//b")) == (3, [])


def test_an_untrained_expert_is_named():
    found = tournament([bots.Expert(), RANDOM], 1, Rules(markers=5))
    assert found.untrained == (True, False)
    assert "Expert('expert') was not trained" in str(found)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"bots": [RANDOM]}, CantStopError, "2 to 64"),
        ({"bots": [RANDOM] * 65}, CantStopError, "2 to 64"),
        ({"bots": [RANDOM, bots.Random]}, TypeError, "pass an instance"),
        ({"games": 0}, CantStopError, "games"),
        ({"rules": Rules(3)}, CantStopError, "two players or two teams"),
        ({"rules": Rules(1)}, CantStopError, "two players or two teams"),
        ({"rules": 2}, TypeError, "Rules"),
        ({"remove_luck": "no"}, TypeError, "remove_luck"),
        ({"model": object()}, CantStopError, "remove_luck=True"),
        ({"model": object(), "remove_luck": True}, TypeError, "Model"),
    ],
)
def test_bad_arguments(options, error, words):
    with pytest.raises(error, match=words):
        tournament(**{"bots": [RANDOM, RANDOM], "games": 1, **options})


def test_stored_comparisons_open():
    folder = Path(__file__).parents[1] / "fixtures" / "v3"
    stored = pickle.loads((folder / "comparisons.pickle").read_bytes())
    printed = json.loads((folder / "comparisons.json").read_bytes())
    assert {name: str(each) for name, each in stored.items()} == printed
    assert stored["a Python bot"].replay(4).state.is_over
