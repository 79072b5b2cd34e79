"""Pictures of questions, draws, labels, other columns and dice apart."""

import re
from dataclasses import dataclass
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from recipes import cookbook

from cantstop import Rules, State, Variant, render
from cantstop.render._caption import cells

NAMES = ["Ann", "Bo"]


@dataclass(frozen=True)
class Signs(Variant):
    text: str

    def labels(self, state, labels):
        return {7: self.text, (2, 1): self.text, (2, 3): "top"}

    def before_turn(self, state):
        return state.ask(self, self.text, [self.text])

    def after_answer(self, topic, answer, state):
        return state


def elements(state, tag, **options):
    picture = ElementTree.fromstring(render.svg(state, NAMES, **options))
    return list(picture.iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def words(state, **options):
    return [each.text for each in elements(state, "text", **options)]


def test_a_rivals_question_leaves_the_climb_with_the_mover():
    start = State(Rules(variants=[cookbook.Veto()])).replace(
        banked=[{7: 1}, {7: 5}], markers={7: 4}
    )
    asked = start.stop()
    board, legend = render.text(asked, NAMES, color=True).split("\n\n")
    assert board == render.text(start, NAMES, color=True).split("\n\n")[0]
    assert re.sub(r"\x1b.*?m", "", legend).splitlines()[1:] == [
        "> B  Bo   0 of 3",
        "Choices:",
        "- allow",
        "- veto",
        "Bo to answer in Ann's turn: veto",
    ]
    ropes = [
        [each.get("d") for each in elements(state, "path") if each.get("stroke-width") == "3.5"]
        for state in (start, asked)
    ]
    assert ropes[0] == ropes[1] != []


def test_a_draw_shows_its_weights():
    state = State(Rules(variants=[cookbook.Weather()]))
    lines = ["Outcomes:", "- fair (5 in 6)", "- storm (1 in 6)", "A draw for Ann: weather"]
    assert render.text(state, NAMES).splitlines()[-4:] == lines
    assert set(lines) <= set(words(state))


def test_labels_are_on_the_board_and_in_its_key():
    state = State(Rules(columns=(2, 7), heights=(3, 2), columns_to_win=1, variants=[Signs("ice")]))
    assert render.text(state, NAMES, captions=False).splitlines() == [
        "  +",
        "  .   ^",
        "  +   .",
        "---------",
        "  2   7",
        "      +",
        "",
        "> A  Ann  0/1",
        "  B  Bo   0/1",
        *(f"+ {text} = {at}" for text, at in key_of(state)),
    ]
    assert words(state, captions=False).count("ice") == 2


def key_of(state):
    places = {}
    for place, text in state.labels.items():
        places.setdefault(text, []).append(re.sub("[() ]", "", str(place)).replace(",", ":"))
    return [(text, " ".join(at)) for text, at in places.items()]


@settings(max_examples=25)
@given(
    st.text(min_size=1, max_size=40) | st.sampled_from(["</text><script>", "\x1b[2J", "山" * 40])
)
def test_labels_topics_and_options_stay_text(text):
    state = State(Rules(variants=[Signs(text)]))
    for line in render.text(state, NAMES).split("\n"):
        assert line.replace("\u200c", "").replace("\u200d", "").isprintable()
        assert cells(line) <= 80
    assert elements(state, "script") == []
    if text.isprintable() and " " not in text:
        assert any(text in shown for shown in words(state))


@pytest.mark.parametrize("columns", [(7,), (2, 24), (3, 5, 6, 11), range(3, 19)])
def test_any_columns(columns):
    rules = Rules(columns=columns, heights=[3] * len(columns), sides=6, columns_to_win=1)
    state = State(rules).with_marker(columns[-1], 2)
    assert render.text(state).split("\n\n")[0].splitlines()[-1].split() == list(map(str, columns))
    assert words(state)[: 2 * len(columns) : 2] == list(map(str, columns))


def test_a_die_apart_is_shown_apart():
    state = State(Rules(dice=(3, 1))).roll((6, 3, 4, 1))
    assert render.text(state, NAMES).endswith("Ann to move with 3 4 6 | 1")
    assert render.text(state, captions=False).endswith("[3][4][6] | [1]")
    *alike, apart = (r.get("fill") for r in elements(state, "rect") if r.get("class") == "die")
    assert (len(alike), len(set(alike)), apart in alike) == (3, 1, False)
