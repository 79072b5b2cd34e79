"""The pictures. Run this file as a script to redraw docs/_static/board.svg."""

import random
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pytest
from house_rules import Points
from hypothesis import given
from hypothesis import strategies as st

from cantstop import CantStopError, Phase, Rules, State, Variant, render, variants

BOARD = Path(__file__).parents[2] / "docs" / "_static" / "board.svg"
SVG = "{http://www.w3.org/2000/svg}"
BOARDS = [
    Rules(),
    Rules(6),
    Rules(1, heights=(1, 1, 1), markers=1, columns_to_win=1),
    Rules(4, heights=(9, 1, 5, 5, 5, 2, 12), occupied="no_stop"),
    Rules(3, dice=2),
    Rules(dice=6, heights=(2, 3, 2)),
    Rules(6, heights=(99, 2) * 11 + (99,), markers=8),
]


@dataclass(frozen=True)
class Scored(Variant):
    def scores(self, state, scores):
        return [sum(c for c, owner in state.claims.items() if owner == 0), -1]


@dataclass(frozen=True)
class Offers(Variant):
    names: tuple[str, ...]

    def choices(self, state, choices):
        return self.names


def readme_picture():
    state = State(Rules(3)).replace(
        banked=[
            {3: 2, 4: 7, 6: 4, 7: 6, 8: 7, 11: 1},
            {2: 1, 5: 6, 6: 4, 7: 11, 9: 3, 12: 2},
            {3: 4, 5: 2, 7: 3, 8: 4, 9: 7, 10: 7},
        ],
        markers={6: 8, 7: 9, 8: 10},
        dice=(2, 3, 4, 6),
    )
    return render.svg(state, ["Ann", "Bo", "Expert"]) + "\n"


def positions(rules):
    """Every 25th position of the start of a random game."""
    chance, state = random.Random(1), State(rules)
    for action in range(250):
        if action % 25 == 0 or state.is_over:
            yield state
        if state.is_over:
            return
        if state.dice:
            state = state.advance(chance.choice(state.legal_moves()))
        elif state.can_stop and chance.random() < 0.4:
            state = state.stop()
        else:
            state = state.roll([chance.randint(1, rules.sides) for _ in range(rules.dice)])


def legend(state):
    """What the text says under the board. The SVG must say it too."""
    lines = render.text(state, ["Ann", "Bo"]).partition("\n\n")[2].splitlines()
    said = [part for line in lines for part in re.split("  +", line.lstrip(">x ").strip())]
    assert set(said) <= set(words(render.svg(state, ["Ann", "Bo"])))
    return lines


def count(picture, kind):
    return len(ElementTree.fromstring(picture).findall(f".//*[@class='{kind}']"))


def words(picture):
    return [element.text for element in ElementTree.fromstring(picture).iter(f"{SVG}text")]


def width(line):
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in line)
    return wide + sum(not unicodedata.category(c).startswith(("M", "Cf")) for c in line)


def test_the_readme_picture_is_current():
    assert BOARD.read_text("utf-8") == readme_picture(), f"redraw it: python {__file__}"


def test_text_shows_tokens_stacks_markers_claims_dice_and_turn():
    state = State(Rules(3, heights=(2, 4, 5, 4, 2))).replace(
        player=1,
        banked=[{2: 2, 4: 4, 5: 1}, {4: 1, 5: 1}, {5: 1, 6: 1}],
        markers={4: 4, 3: 1},
        dice=(3, 1, 2, 2),
    )
    assert render.text(state, ["Ann", "Bo", "Cy"]).splitlines() == [
        "          ^",
        "      ^   A*  ^",
        "      .   :   .",
        " [A]  .   :   .   ^",
        "  |   *   B  ABC  C",
        "---------------------",
        "  2   3   4   5   6",
        "",
        "  A  Ann  1 of 3",
        "> B  Bo   0 of 3",
        "  C  Cy   0 of 3",
        "Bo to move with 1 2 2 3",
    ]


def test_states_draw_themselves():
    state = State().roll((1, 2, 3, 4))
    assert str(state) == render.text(state)
    assert state._repr_svg_() == render.svg(state)


@pytest.mark.parametrize("rules", BOARDS)
def test_every_piece_is_drawn_once(rules):
    for state in positions(rules):
        text = render.text(state)
        assert text.isascii()
        assert max(map(len, text.splitlines())) <= 80
        board = text.partition("\n--")[0]
        assert [board.count(c) for c in "ABCDEF"[: rules.players]] == list(map(len, state.banked))
        assert board.count("*") == len(state.markers)
        picture = render.svg(state)
        assert count(picture, "token") == sum(map(len, state.banked)) + rules.players
        assert count(picture, "marker") == len(state.markers)
        assert count(picture, "die") == len(state.dice or ())


def test_full_stacks_on_the_widest_board_fit_80_columns():
    rules = Rules(6, heights=[3] * 23)
    state = State(rules).replace(banked=[dict.fromkeys(rules.columns, 1)] * 6)
    assert render.text(state).splitlines()[2:5] == [" AB" * 23, " CD" * 23, " EF" * 23]


def test_svg_puts_pieces_on_their_spaces():
    state = State().replace(banked=[{3: 1, 7: 5}, {3: 2}], markers={7: 6})
    places = [
        tuple(map(float, re.findall(r"[\d.]+", group.get("transform"))))
        for group in ElementTree.fromstring(render.svg(state)).findall(f"{SVG}g")
        if group.find("*[@class]") is not None
    ]
    (x, y), (same_x, above), token, marker = places
    step = y - above
    assert (same_x, step > 0) == (x, True)
    assert token[0] == marker[0] > x
    assert (token[1], marker[1]) == (y - 4 * step, y - 5 * step)


@pytest.mark.parametrize("die", range(1, 7))
def test_dice_have_their_pips(die):
    picture = ElementTree.fromstring(render.svg(State().roll([die] * 4)))
    faces = picture.findall(".//*[@class='die']/..")
    assert [len(face.findall(f"{SVG}circle")) for face in faces] == [die] * 4


def test_large_dice_have_numbers():
    picture = ElementTree.fromstring(render.svg(State(BOARDS[-1]).roll((12, 1, 7, 3))))
    faces = picture.findall(".//*[@class='die']/..")
    assert [face.find(f"{SVG}text").text for face in faces] == ["1", "3", "7", "12"]


def test_six_players_differ_in_shape_letter_and_colour():
    picture = ElementTree.fromstring(render.svg(State(Rules(6)), ["Ann"] * 6))
    tokens = picture.findall(".//*[@class='token']")
    looks = [(shape.get("d"), shape.get("fill"), letter.text) for shape, letter in tokens]
    assert [len(set(feature)) for feature in zip(*looks, strict=True)] == [6, 6, 6]


@pytest.mark.parametrize(
    ("names", "letters"),
    [
        (["Bo", "ann"], "BA"),
        (["Ann", "Anders", "Nina"], "ADN"),
        (["山田", "Ann", "Émile"], "BAE"),
        (["", " "], "AB"),
    ],
)
def test_letters_come_from_the_names(names, letters):
    legend = render.text(State(Rules(len(names))), names).splitlines()[-len(names) - 1 : -1]
    assert "".join(line[2] for line in legend) == letters


def test_the_status_line():
    def status(state):
        line = render.text(state, ["Ann", "Bo"]).splitlines()[-1]
        assert line in words(render.svg(state, ["Ann", "Bo"]))
        return line

    crowded = State(Rules(occupied="no_stop")).replace(banked=[{}, {7: 1}], markers={7: 1})
    tiny = State(Rules(heights=(1, 1, 1)))
    assert status(State()) == "Ann to roll"
    assert status(State().replace(player=1, markers={7: 1})) == "Bo to roll or stop"
    assert status(crowded) == "Ann must roll again"
    assert status(tiny.replace(banked=[{}, {2: 1, 3: 1, 4: 1}])) == "Bo won"
    assert status(tiny.replace(banked=[{2: 1}, {3: 1, 4: 1}])) == "Game over: nobody won"


@pytest.mark.parametrize(
    ("rules", "scores"),
    [
        (Rules(columns_to_win=5), ["4 of 5", "1 of 5"]),
        (Rules(), ["4 columns", "1 column"]),
        (Rules(variants=[Points(40)]), ["4 columns", "1 column"]),
        (Rules(variants=[variants.AdjacentColumns()]), ["4 columns", "1 column"]),
        (Rules(variants=[Points(40), Scored()]), ["28 points", "-1 point"]),
    ],
)
def test_scores_never_pass_what_is_needed(rules, scores):
    state = State(rules).replace(banked=[{2: 3, 3: 5, 11: 5, 12: 3}, {7: 13}])
    assert [line.split("  ")[-1].strip() for line in legend(state)[:2]] == scores


def test_second_chances_are_counted_down():
    state = State(Rules(variants=[variants.SecondChance()])).replace(markers={2: 3})
    assert legend(state.roll((1, 1, 1, 1)))[:4] == [
        "> A  Ann  0 of 3",
        "     0 second chances left",
        "  B  Bo   0 of 3",
        "     1 second chance left",
    ]


def test_data_is_put_in_words():
    shown = {"spare_dice.1": (1, 2), "shield.0": True, "toll.1": 0, "toll.7": 2, "z": "<\x1b[2J>"}
    hidden = {
        "extra_turn.held": 1,
        "_a": 1,
        "a._b": 1,
        "off.0": False,
        "a.b": True,
        "none": None,
        "e": (),
    }
    assert legend(State().replace(data=shown | hidden)) == [
        "> A  Ann  0 of 3",
        "     shield",
        "  B  Bo   0 of 3",
        "     spare dice: 1 2",
        "toll 1: 0",
        "toll 7: 2",
        "z: <?[2J>",
        "Ann to roll",
    ]


def test_choices_are_listed():
    state = State(Rules(dice=5, variants=[Offers(("keep", "<b>\x07"))]))
    assert legend(state)[2:] == ["Choices:", "- <b>?", "- keep", "Ann to roll"]
    assert legend(state.replace(phase=Phase.CHOOSE))[-1] == "Ann to choose"
    waiting = state.replace(phase=Phase.CHOOSE, dice=(1, 2, 3, 4, 5))
    assert legend(waiting)[-1] == "Ann to choose with 1 2 3 4 5"
    many = State(Rules(variants=[Offers(tuple("abcdefghij"))]))
    assert legend(many)[-3:-1] == ["- g", "- and 3 more"]


@pytest.mark.parametrize("dice", range(2, 7))
def test_the_dice_end_at_the_right_margin(dice):
    picture = ElementTree.fromstring(render.svg(State(Rules(dice=dice)).roll([1] * dice)))
    last = picture.findall(".//*[@class='die']/..")[-1]
    assert last.get("transform") == f"translate({int(picture.get('width')) - 37} 29)"


def test_a_resigned_player_is_marked():
    state = State().resign(1)
    assert legend(state) == ["> A  Ann  0 of 3", "x B  Bo   0 of 3", "     resigned", "Ann won"]
    assert count(render.svg(state, captions=False), "resigned") == 1


@pytest.mark.parametrize("extra", [[], [Scored(), variants.SecondChance(), Offers(("keep",))]])
def test_without_captions_no_english_is_left(extra):
    start = State(Rules(variants=extra)).replace(data={"round": 1})
    for state in (start, start.roll((3, 4, 2, 6)), start.resign(0)):
        drawn = ElementTree.fromstring(render.svg(state, captions=False))
        assert not re.search("[a-z]{2}", render.text(state, captions=False))
        assert not re.search("[a-z]", "".join(drawn.itertext()))
    assert "Zoë" in words(render.svg(start, ["Zoë", "Bo"], captions=False))
    assert render.text(start.roll((3, 4, 2, 6)), captions=False).endswith("\n[2][3][4][6]")


def test_colour_adds_only_colour():
    for state in positions(Rules(6)):
        colored = render.text(state, color=True)
        assert "\x1b[1;36mF" in colored
        assert re.sub("\x1b\\[[0-9;]+m", "", colored) == render.text(state)


@pytest.mark.parametrize("name", ["<script>x()</script>", "A&B \"'", "]]><!--", "Zoë 山田"])
def test_names_stay_text(name):
    assert name in words(render.svg(State(), [name, "Bo"]))
    assert f"{name} to roll" in render.text(State(), [name, "Bo"])


@given(st.text(st.characters(exclude_categories=())))
def test_any_name_leaves_the_pictures_whole(name):
    name += "\x1b[2J\x9b\n\u202e\ud800\uffff"
    lines = render.text(State(), [name, "Bo"]).split("\n")
    assert len(lines) == len(render.text(State()).split("\n"))
    assert all(c.isprintable() or c in "\u200c\u200d" for c in "".join(lines))
    assert max(map(width, lines)) <= 80
    assert count(render.svg(State(), [name, "Bo"]).encode(), "token") == 2


def test_long_names_are_cut():
    assert "山" * 21 + "... to roll" in render.text(State(), ["山" * 10**6, "Bo"])


@pytest.mark.parametrize("draw", [render.text, render.svg])
def test_bad_arguments(draw):
    for arguments in [(None,), (State(), "AB"), (State(), [1, 2]), (State(), iter("AB"))]:
        with pytest.raises(TypeError, match="must be a"):
            draw(*arguments)
    with pytest.raises(CantStopError, match="2, not 1"):
        draw(State(), ["Ann"])


if __name__ == "__main__":
    BOARD.write_text(readme_picture(), "utf-8", newline="\n")
