import doctest
import re
import runpy
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_readme_runs():
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(code, {"__name__": __name__}, "README.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted > 10
    assert not failed


def test_the_quickstart_plays_to_the_end(capsys):
    runpy.run_path(str(ROOT / "examples" / "quickstart.py"), run_name="__main__")
    assert re.search(r"winner: player [01]\n$", capsys.readouterr().out)
