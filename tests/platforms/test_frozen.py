"""Programs frozen by PyInstaller, which must find the hook by itself."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import seeded_results

from cantstop import _pyinstaller

SOURCE = Path(__file__).parents[2] / "src"
IMPORT = re.compile(r"^ *(?:from (\w[\w.]*) import |import (\w[\w.]*)(?: as \w+)?$)", re.MULTILINE)


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_a_frozen_program_gives_the_same_results(tmp_path):
    pytest.importorskip("PyInstaller")
    script = seeded_results.__file__
    output_of(sys.executable, "-m", "PyInstaller", "--name", "app", script, cwd=tmp_path)
    folder = tmp_path / "dist" / "app"
    bare = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    assert output_of(folder / "app", env=bare) == output_of(sys.executable, script)
    assert not list(folder.rglob("numpy*")), "the program uses no extra"


@pytest.mark.slow
@pytest.mark.skipif(not SOURCE.exists(), reason="needs the source tree")
def test_the_hook_knows_what_compiled_code_imports():
    imported = {
        "".join(names)
        for path in [*SOURCE.rglob("*.pyx"), *SOURCE.rglob("*.pxi")]
        for names in IMPORT.findall(path.read_text(encoding="utf-8"))
    }
    standard = {name for name in imported if name.partition(".")[0] in sys.stdlib_module_names}
    assert "copyreg" in standard
    always_there = {*sys.builtin_module_names, "collections.abc"}
    assert standard - always_there <= set(_pyinstaller.required_modules())


def test_modules_are_found_whether_compiled_or_not():
    found = _pyinstaller.modules_in("cantstop._core", "cantstop.odds")
    assert {"cantstop._core", "cantstop._core._core", "cantstop.odds"} <= set(found)
    assert "cantstop.bots" not in found
