"""`balance` and `sweep`."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from interrupting import last_words, needs_signals
from recipes import RECIPES

from cantstop import CantStopError, Rules, Variant, analysis, bots, variants
from cantstop.analysis import _balance, _balance_sweep

FIXTURES = Path(__file__).parents[1] / "fixtures" / "v2"
SMALL = Rules(heights=(2, 3, 2), markers=2, columns_to_win=2)


def test_balance_sees_a_handicap():
    found = analysis.balance(Rules(variants=[variants.HeadStart(steps=12, columns=[2, 7])]), 400, 1)
    assert found.intervals["seat_wins"][0][1] < 0.5 < found.standard.seat_wins[0]
    assert sum(found.seat_wins) == pytest.approx(1) == sum(found.turns.values())
    assert found.claims[7] > found.standard.claims[7]
    assert found.mean_turns == pytest.approx(sum(n * share for n, share in found.turns.items()))
    assert 0.65 < found.standard.skill < 0.9
    assert 0.1 < found.standard.comebacks < 0.35
    assert 0.5 < found.standard.busts < 0.65
    assert (found.model, found.standard.standard) == (None, None)


def test_balance_is_the_same_on_any_workers():
    one, two = (analysis.balance(Rules(1), 70, 1, threads=count) for count in (1, 2))
    assert one == two == pickle.loads(pickle.dumps(one))
    assert (one.comebacks, one.standard, one.seat_wins) == (None, None, (1,))
    assert one.skill > 0.5


@dataclass(frozen=True)
class Named(Variant):
    name: str = "</code><script>"

    def outcome(self, state, winners):
        return winners


def test_balance_trains_if_it_must_and_makes_a_page():
    rules = Rules(heights=(2, 3, 2), markers=2, columns_to_win=2, variants=[Named()])
    calls = []
    found = analysis.balance(rules, 20, 1, effort=0.0005, progress=lambda *c: calls.append(c))
    assert (calls == sorted(calls), calls[-1]) == (True, (200, 200))
    assert found == analysis.balance(rules, 20, 1, found.model)
    sent = json.loads(json.dumps(found.to_dict()))
    assert (sent["claims"]["3"], sent["standard"]["games"]) == (found.claims[3], 20)
    assert f"{found.seat_wins[0]:.1%}" in str(found)
    page = found.to_html()
    assert not any(text in page for text in ("<script", "src=", "href=", "url("))
    assert len(ElementTree.fromstring(page[page.index("<body>") : -8]).findall("{*}svg")) == 3
    with pytest.raises(CantStopError, match="trained for"):
        analysis.balance(Rules(), 20, model=found.model)
    with pytest.raises(CantStopError, match="goal is 'win'"):
        analysis.balance(rules, 20, model=found.model, goal="score")


def test_a_stored_balance_opens():
    stored = pickle.loads((FIXTURES / "seatings.pickle").read_bytes())["balance"]
    assert str(stored) == json.loads((FIXTURES / "seatings.json").read_bytes())["balance"]["text"]


@dataclass(frozen=True)
class OneBustLoses(Variant):
    def after_bust(self, before, dice, after):
        return after.with_data({"lost": 1})

    def outcome(self, state, winners):
        return () if state.data else winners


def test_a_solitaire_game_that_is_lost_early_is_no_better(monkeypatch):
    class Judge:
        goal = "turns"

    rules = Rules(1, heights=(2, 3, 2), markers=3, columns_to_win=1, variants=[OneBustLoses()])
    levels = {(): bots.Random(stop=1), ("casual",): bots.Random(stop=0)}
    monkeypatch.setattr(_balance, "Expert", lambda *level, model: levels[level])
    monkeypatch.setattr(_balance, "Coach", lambda *_: Judge)
    tally, seen = _balance._play(rules, None, 1, range(20))
    assert (tally.wins, seen["half_points"]) == ((20,), 40)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Weather", "Veto", "Auction", "Triples"])
def test_balance_follows_questions_draws_and_boards(name):
    found = analysis.balance(RECIPES[name], 6, 1, effort=0.0002)
    assert sum(found.seat_wins) + found.draws == pytest.approx(1)
    assert tuple(found.claims) == tuple(RECIPES[name].columns)
    assert 0 < found.busts < 1


def head_start(steps):
    return Rules(variants=[variants.HeadStart(steps=steps)])


@pytest.fixture(scope="module")
def swept():
    return analysis.sweep((head_start(n) for n in (4, 0, 0)), games=60, seed=1)


def test_a_sweep_finds_the_fairest_and_its_ties(swept):
    assert swept.labels == ("HeadStart(steps=4)", "HeadStart(steps=0)", "HeadStart(steps=0)")
    assert (swept.fairest, swept.ties) == (swept[1], (swept[2],))
    assert swept.gaps == pytest.approx([abs(a - b) for a, b in (s.seat_wins for s in swept)])
    assert swept[0] == analysis.balance(head_start(4), 60, 1)
    assert "cannot be told apart from: HeadStart(steps=0)" in str(swept)
    assert "told apart" not in str(analysis.Sweep(swept[:2], swept.labels[:2]))


def test_a_sweep_is_shown_and_stored(swept):
    sent = json.loads(json.dumps(swept.to_dict()))
    assert (sent["fairest"], sent["ties"], len(sent["balances"])) == (1, [2], 3)
    assert pickle.loads(pickle.dumps(swept)) == swept
    page = replace(swept, labels=("<b>\x1b", "b", "c")).to_html()
    body = ElementTree.fromstring(page[page.index("<body>") : -8])
    assert (len(body.findall(".//{*}circle")), body.findall(".//b")) == (3, [])


def test_rules_that_nobody_wins_are_not_the_fairest(swept):
    barren = replace(swept[0], seat_wins=(0.0, 0.0), draws=1.0)
    assert analysis.Sweep((barren, swept[1]), ("barren", "open")).fairest == swept[1]


def test_a_sweep_trains_each_setting_from_the_last(monkeypatch):
    def train(*arguments, start):
        starts.append(start)
        return real(*arguments, start=start)

    real, starts, calls = _balance_sweep.train, [], []
    monkeypatch.setattr(_balance_sweep, "train", train)
    settings = {n: SMALL.replace(variants=[variants.BustPenalty(n)]) for n in (1, 2)}
    with ThreadPoolExecutor(2) as pool:
        found = analysis.sweep(
            settings, 8, 1, 0.0002, executor=pool, progress=lambda *call: calls.append(call)
        )
    assert (found.labels, starts) == (("1", "2"), [None, found[0].model])
    assert (calls == sorted(calls), calls[-1]) == (True, (88, 88))


@pytest.mark.parametrize(
    ("given", "error"),
    [
        (Rules(), TypeError),
        ("rules", TypeError),
        ([Rules(), None], TypeError),
        ([], CantStopError),
        (iter(Rules, None), CantStopError),
    ],
)
def test_bad_settings(given, error):
    with pytest.raises(error):
        analysis.sweep(given, 1)


LONG = """
import signal
from cantstop import *
signal.signal(signal.SIGINT, signal.default_int_handler)
def begun(done, total):
    print(flush=True)
try:
    {}
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.slow
@needs_signals
@pytest.mark.parametrize(
    "call",
    [
        "analysis.balance(Rules(4), 10**7, threads=2, progress=begun)",
        "analysis.sweep([Rules(markers=5)], threads=2, progress=begun)",
        "tournament([bots.Expert()] * 2, 10**7, remove_luck=True, threads=2, progress=begun)",
    ],
)
def test_ctrl_c_ends_it_at_once(call):
    assert last_words(LONG.format(call), within=3) == ["interrupted"]
