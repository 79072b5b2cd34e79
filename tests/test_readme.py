import doctest
import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
URL = "https://example.org/cantstop/blob/main"

for_pypi = runpy.run_path(str(ROOT / "setup.py"))["for_pypi"]


def test_the_readme_runs():
    code = "\n".join(re.findall(r"```pycon\n(.*?)```", README, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(code, {"__name__": __name__}, "README.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted > 10
    assert not failed


def test_the_quickstart_plays_to_the_end(capsys):
    runpy.run_path(str(ROOT / "examples" / "quickstart.py"), run_name="__main__")
    assert re.search(r"winner: player [01]\n$", capsys.readouterr().out)


def targets(markdown):
    return re.findall(r'(?:\]\(|src="|href=")([^)"]+)', markdown)


def test_on_pypi_every_link_leads_to_a_file_of_the_source():
    links = targets(for_pypi(README, URL))
    assert len(links) == len(targets(README)) > 10
    for link in links:
        assert link.startswith(("https://", "#"))
        if link.startswith(URL):
            assert (ROOT / re.split("[?#]", link.removeprefix(f"{URL}/"))[0]).exists()


@pytest.mark.parametrize(
    ("markdown", "with_url", "without"),
    [
        ("[The `rules`](docs/a.rst)", f"[The `rules`]({URL}/docs/a.rst)", "The `rules`"),
        ("![Board](a.svg)", f"![Board]({URL}/a.svg?raw=true)", ""),
        ('<img src="a.svg" alt="A">', f'<img src="{URL}/a.svg?raw=true" alt="A">', ""),
    ],
)
def test_relative_links_are_rewritten(markdown, with_url, without):
    assert (for_pypi(markdown, URL), for_pypi(markdown, None)) == (with_url, without)


@pytest.mark.parametrize(
    "markdown", ["[a](https://example.org)", "[a](#top)", "`bots[0](state)`", "```\nf[0](x)\n```"]
)
def test_other_links_and_code_stay(markdown):
    assert for_pypi(markdown, URL) == for_pypi(markdown, None) == markdown
