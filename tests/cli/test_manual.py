"""The sessions in docs/command.rst run, and print what the page shows."""

import doctest
import re
import textwrap
from pathlib import Path

import pytest
from command_line import run

PAGE = (Path(__file__).parents[2] / "docs" / "command.rst").read_text("utf-8")
BLOCKS = re.findall(r"code-block:: console\n\n((?:   .*\n|\n)+)", PAGE)


@pytest.mark.slow
@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block.split()[2])
def test_the_manual_is_true(block):
    sessions = re.findall(r"\$ cantstop (.*)\n([^$]*)", textwrap.dedent(block))
    assert sessions
    for line, shown in sessions:
        status, out, _ = run(line, answers=re.findall(r" >(.*)", shown))
        assert status == 0
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown.strip() or "...", out, flags), out
