import re
import runpy
from pathlib import Path

import pytest

from cantstop import State

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_rate_a_bot(capsys):
    runpy.run_path(EXAMPLES / "rate_a_bot.py")["main"](games=100)
    wins = re.findall(r"Gambler\S* +(\d+)", capsys.readouterr().out)
    against_random, _, against_glenn = map(int, wins)
    assert against_random > 85
    assert 25 < against_glenn < 60


def test_measure_a_house_rule(capsys):
    runpy.run_path(EXAMPLES / "measure_a_house_rule.py")["main"](games=500)
    rows = re.findall(r"(?m)^([a-z ]+?) +([\d.]+)  [\d.]+% to", capsys.readouterr().out)
    turns = {name: float(mean) for name, mean in rows}
    assert turns["second chance"] < turns["standard"] < turns["bust penalty"]
    assert turns["jumping"] < turns["standard"] < turns["four columns"]


@pytest.mark.slow
def test_tree_search(capsys):
    example = runpy.run_path(EXAMPLES / "tree_search.py")
    bot = example["TreeSearch"]().for_game(1)
    nearly = State().replace(banked=[{2: 3, 3: 5, 12: 2}, {4: 7, 5: 9, 7: 12}])
    assert bot.choose_move(nearly.roll((1, 2, 6, 6))) == (12,)
    assert bot.should_stop(nearly.replace(markers={12: 3, 11: 1, 10: 1}))
    assert not bot.should_stop(State().replace(markers={7: 2}))
    example["main"](games=4)
    assert int(re.search(r"TreeSearch\S* +(\d+)", capsys.readouterr().out)[1]) >= 3
