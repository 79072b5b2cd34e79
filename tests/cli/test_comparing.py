"""``cantstop tournament``, sweeps, and ``--dask``."""

import re
import sys
from pathlib import Path

import pytest
from command_line import SMALL, document, refusal, run

from cantstop import Rules, analysis, bots, tournament, variants
from cantstop._cli._parser import parse
from cantstop._cli._sweep_flag import swept_rules


def swept(line):
    arguments = parse(["balance", *line.split()])
    arguments.model = None
    return swept_rules(arguments)


@pytest.mark.parametrize("luck", [False, True])
def test_a_tournament_is_the_librarys_under_the_names_that_were_typed(luck):
    players = [bots.Random(), bots.RuleOf28(), bots.RuleOf28()]
    wanted = tournament(players, 12, seed=1, remove_luck=luck)
    line = "tournament random rule28 rule28 --games 12 --seed 1" + " --remove-luck" * luck
    assert document(line) == wanted.to_dict() | {"names": ["random", "rule28 1", "rule28 2"]}
    out = run(f"{line} --html page.html").out
    assert re.search(rf"random +{wanted.ratings[0]:.0f} (.|\n)*random +─*●─", out)
    assert re.search(rf"rule28 1 v random +{wanted.share(1, 0):.1%}", out)
    assert "<svg" in Path("page.html").read_text("utf-8")
    assert "exists already" in refusal(f"{line} --html page.html")


def test_a_sweep_is_the_librarys():
    settings = {f"columns_to_win={n}": Rules(columns_to_win=n) for n in (3, 4)}
    wanted = analysis.sweep(settings, 6, seed=1)
    line = "balance --sweep Columns-To-Win=3..4 --games 6 --seed 1"
    assert document(line) == wanted.to_dict()
    out = run(f"{line} --html page.html").out
    assert (out.count("●"), wanted.notes()[0] in out) == (2, True)
    assert Path("page.html").read_text("utf-8") == wanted.to_html()


def test_the_chart_of_gaps_ends_at_a_whole():
    out = run("balance --sweep columns-to-win=3..4 --games 1 --seed 1").out
    assert re.search(r"(?m)^ +[0-9.]+% +100.0% *$", out)


def test_what_a_sweep_stands_for():
    head_start, extra = variants.HeadStart, variants.ExtraTurn()
    assert swept("--sweep head-start:steps=0..2,4 --variant extra-turn") == {
        f"steps={n}": Rules(variants=[extra, head_start(steps=n)]) for n in (0, 1, 2, 4)
    }
    line = "--variant head-start:steps=2 --variant extra-turn --sweep head-start:columns=6,8;7"
    assert list(swept(line).values()) == [
        Rules(variants=[head_start(steps=2, columns=columns), extra]) for columns in ([6, 8], [7])
    ]
    assert swept("--sweep players=2,3 --sweep occupied=jump,No-Stop") == {
        f"players={n}, occupied={typed}": Rules(n, occupied=rule)
        for n in (2, 3)
        for typed, rule in (("jump", "jump"), ("No-Stop", "no_stop"))
    }


@pytest.mark.slow
def test_a_sweep_trains_where_it_must():
    line = f"balance {SMALL} --sweep bust-penalty:steps=1,2 --games 4 --effort 2e-4"
    assert document(line)["labels"] == ["steps=1", "steps=2"]


def test_without_dask_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "dask[distributed]" in refusal("simulate random --dask inproc://none")


@pytest.mark.slow
def test_a_cluster_gives_the_same_figures():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "processes": False, "dashboard_address": None, "host": "127.0.0.1"}
    with distributed.LocalCluster(protocol="tcp://", **options) as cluster:
        for line in [
            "simulate glenn random",
            "tournament glenn random",
            "balance",
            "balance --sweep columns-to-win=3,4",
        ]:
            before, line = cluster.scheduler.n_tasks, f"{line} --games 8 --seed 1"
            assert document(line, "--dask", cluster.scheduler_address) == document(line)
            assert cluster.scheduler.n_tasks > before
