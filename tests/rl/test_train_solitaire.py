import re
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")

EXAMPLE = Path(__file__).parents[2] / "examples" / "train_solitaire.py"


@pytest.mark.slow
def test_a_short_run_beats_the_rule_of_28(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # its threads spin on a busy machine
    curve = tmp_path / "curve.csv"
    command = [sys.executable, EXAMPLE, "--updates", "600", "--curve", curve]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    learned, margin = map(float, re.search(r"policy: (\S+) \+/- (\S+)", output).groups())
    assert learned + margin < float(re.search(r"Rule of 28: +(\S+)", output)[1])
    assert curve.read_text().splitlines()[-1].startswith(f"{600 * 4096},")
