import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest
from vector_paths import on_every_path

from cantstop import CantStopError, Rules, State, solver
from cantstop._core._core import PATHS, use_path, vector_path


def start_with(path):
    code = "from cantstop._core._core import vector_path; print(vector_path())"
    environment = {**os.environ, "CANTSTOP_VECTOR_PATH": path}
    return subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=False
    )


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_best_path_is_the_one_that_the_system_reports():
    flags = set(Path("/proc/cpuinfo").read_text(encoding="utf-8").split())
    x86 = ["avx512"] * ({"avx512f", "avx512bw", "avx512dq", "avx512vl"} <= flags)
    vectors = {"x86_64": x86 + ["avx2"] * ("avx2" in flags), "aarch64": ["neon"]}
    assert list(PATHS) == [*vectors.get(platform.machine(), []), "portable"]


def test_a_process_starts_on_the_best_path_or_the_one_that_its_environment_names():
    assert start_with("").stdout.strip() == next(iter(PATHS))
    assert start_with("portable").stdout.strip() == "portable"
    assert "CANTSTOP_VECTOR_PATH must be" in start_with("mmx").stderr


@pytest.mark.parametrize("name", sorted({"avx2", "neon", "avx512"} - PATHS.keys()))
def test_a_path_that_cannot_run_here_is_refused(name):
    before = vector_path()
    with pytest.raises(CantStopError, match=f"portable on this machine, not '{name}'"):
        use_path(name)
    assert vector_path() == before


def test_the_solver_gives_the_same_bits_on_every_path():
    rules = Rules(2, heights=(1, 2, 3, 2, 1), markers=2, columns_to_win=2)
    values = on_every_path(lambda: solver.solve(rules, threads=1).value(State(rules)))
    assert len(set(values.values())) == 1
