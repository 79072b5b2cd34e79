"""``cantstop hint`` and ``cantstop review``."""

import io
import re
from pathlib import Path

import pytest
from command_line import document, refusal, run

from cantstop import Game, Rules, State, analysis, bots
from cantstop._cli._chart import chart
from cantstop._cli._output import Screen
from cantstop._cli._parser import parse

POSITION = "6:2,7:13/- p1 5:6,12:1 decide"


@pytest.mark.parametrize(
    ("position", "players"),
    [(POSITION, 2), ("-/- p0 - roll", 2), ("- p0 - 2,3,4,6", 1), ("-/7:2/- p2 - 1,1,5,6", 3)],
)
def test_hint_ranks_as_the_library_does_quoted_or_not(position, players):
    answer = document("hint", position)
    assert answer == document(f"hint {position}") == document("hint --", position)
    assert answer == document("hint", f"  {position.upper().replace('/', ' / ')} ")
    assert answer["position"] == position
    assert answer["measure"] == ("turns" if players == 1 else "win_chance")
    wanted = analysis.hint(State.parse(position, Rules(players)))
    assert [(o["action"], o["move"], o["value"]) for o in answer["options"]] == [
        (o.action, o.move and list(o.move), o.value) for o in wanted
    ]


def test_flags_may_stand_inside_an_unquoted_position():
    assert document("hint -/- p0 --markers 3 - roll") == document("hint -/- p0 - roll")


def test_hint_shows_the_board_and_the_options():
    out = run("hint -/- p0 2:2,3:2,12:1 decide").out
    assert "player 0 to roll or stop" in out
    assert re.search(r"stop +\d+\.\d% +best\s+roll +56\.2% +\d+\.\d% +\d+\.\d%", out)
    assert "Turns to go" in run("hint - p0 - roll").out


def test_hint_lists_options_under_rules_that_the_expert_does_not_know():
    line = "hint -/- p0 - 1,1,1,2 --markers 1 --variant claim-on-arrival"
    answer = document(line)
    assert answer["unranked"]
    assert [(o["move"], o["value"]) for o in answer["options"]] == [([2], None), ([3], None)]
    assert answer["options"][0]["bust"] == 1125 / 1296
    assert "Not ranked" in run(line).out


@pytest.mark.parametrize(("flag", "deep"), [("", True), ("--deep", True), ("--quick", False)])
def test_hints_are_deep_unless_quick_is_asked_for(flag, deep):
    wanted = analysis.hint(State.parse(POSITION), deep=deep)
    answer = document(f"hint {flag} {POSITION}")
    assert [option["value"] for option in answer["options"]] == [o.value for o in wanted]


def test_hint_says_which_values_are_exact():
    line = "hint 2:3,12:3/- p0 3:5 decide"
    assert document(line)["options"][0].items() >= {"action": "stop", "exact": True}.items()
    assert re.search(r"stop +100.0% +best +exact", run(line).out)
    assert "exact" not in run("hint -/- p0 - 2,3,4,6").out


def test_hint_by_rollout():
    position = "2:3,12:3,3:4/4:7,10:7 p0 7:1 decide"
    wanted = analysis.rollout(State.parse(position), 4, seed=1)
    answer = document(f"hint --rollout 4 {position} --seed 1")
    assert [(o["value"], o["error"]) for o in answer["options"]] == [
        (o.value, o.error) for o in wanted
    ]
    assert "Standard error" in run(f"hint {position} --rollout 4").out
    assert document(f"hint {position} --rollout=1")["options"][0]["error"] is None


@pytest.mark.parametrize("line", ["--rollout 6:2/- p0 - roll", "game.json --rollout"])
def test_a_rollout_needs_no_number(line):
    arguments = parse(["hint", *line.split()])
    assert (arguments.rollout, arguments.operands) == (500, line.replace("--rollout", "").split())


def test_hint_when_the_game_is_over():
    line = "hint 2:3,3:5,12:3/- p1 - over"
    assert "player 0 won" in run(line).out
    assert document(line)["options"] == []


@pytest.mark.parametrize(
    ("position", "complaint"),
    [("nonsense", "too few parts"), ("-/- p2 - roll", "player"), ("7:14/- p0 - roll", "13")],
)
def test_a_bad_position(position, complaint):
    assert complaint in refusal("hint", position)


def timid_game():
    """Ann and Bo each stop at once, with nothing at risk."""
    run("play Ann Bo --save game.json", answers=["3434", "7+7", "s", "1166", "2+12", "s"])
    return Game.load("game.json")


def test_hint_takes_a_saved_game():
    position = timid_game().state.notation()
    assert document("hint game.json") == document("hint", position)
    assert "Ann to roll" in run("hint game.json").out
    assert "absent.json: No such file" in refusal("hint absent.json")
    assert "own rules" in refusal("hint game.json --markers 2")


def test_review_lists_the_costliest_first():
    decisions = analysis.review(timid_game())
    answer = document("review game.json --top 2")
    worst = sorted(decisions, key=lambda decision: decision.cost)[::-1][:2]
    assert [(d["position"], d["cost"], d["turn"]) for d in answer["costliest"]] == [
        (d.state.notation(), d.cost, d.player + 1) for d in worst
    ]
    cost = sum(d.cost for d in decisions if d.player == 1)
    assert answer["players"][1].items() >= {"name": "Bo", "decisions": 2, "cost": cost}.items()
    out = run("review game.json").out
    assert "Turn 1: Ann chose stop at bust chance 0.0%; roll was best" in out
    assert "-/- p0 7:2 decide" in out


@pytest.mark.parametrize("deep", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_review_has_the_librarys_report(deep):
    report = analysis.report(timid_game(), deep=deep)
    answer = document(f"review game.json {'--deep' if deep else '--quick'}")
    assert [(p["luck"], p["result"]) for p in answer["players"]] == [
        (p.luck, p.result) for p in report
    ]
    assert answer["values"] == list(map(list, report.values))
    assert sum(answer["players"][0]["grades"].values()) == len(report[0].decisions)
    out = run(f"review game.json {'--deep' if deep else '--quick'}").out
    assert re.search(rf"Ann +{report[0].start:.1%} +{re.escape(f'{report[0].luck:+.1%}')}", out)
    point = report.turning_points[0]
    assert f"Turn 1: Ann went from {point.before:.1%} to {point.after:.1%}" in out
    assert "Chance to win: Ann" in out


def test_the_chart_follows_the_values_and_fits():
    def lines(values):
        screen = Screen(io.StringIO())
        screen.width = 20
        return chart(values, (0, 1), str, 2, "red", screen).plain.splitlines()

    assert lines([0, 0.25, 0.5, 1]) == [" 1 |         ███", " 0 |   ▄▄▄██████", "    start turn 3"]
    long = lines([turn / 999 for turn in range(1000)])
    assert (max(map(len, long)), long[0][-1], long[1][4]) == (19, "█", " ")


@pytest.mark.parametrize("players", [1, 3])
def test_review_charts_solitaire_and_each_of_several_players(players):
    game = Game(Rules(players), seed=1)
    for _ in range(3):
        game.play_turn(bots.GlennAloi())
    game.save("game.json")
    assert run("review game.json").out.count("start") == players


def test_a_long_position_in_a_review_can_be_passed_to_hint():
    tokens = dict.fromkeys(range(2, 13), 1)
    start = State(Rules(3)).replace(banked=[tokens] * 3, markers={7: 2})
    game = Game(start)
    game.stop()
    game.save("game.json")
    shown = run("review game.json").out.partition("was best\n")[2]
    assert shown.count("\n") > 1
    assert document("hint", shown)["position"] == start.notation()


def test_review_refuses_rules_that_the_expert_does_not_know():
    Game(Rules(markers=2)).save("game.json")
    assert "markers=2" in refusal("review game.json")


def test_review_of_a_game_without_mistakes_or_names():
    Game(Rules(1)).save("game.json")
    assert re.search("player 0.*No decision cost", run("review game.json").out, re.DOTALL)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_game_that_windows_saved_again(encoding):
    timid_game()
    Path("again.json").write_text(Path("game.json").read_text(), encoding, newline="\r\n")
    assert document("review again.json") == document("review game.json")


def test_several_reviews_are_summed_up_by_name():
    timid_game()
    run("play", "bo ", "Cy", "ANN", "--save", "other.json", answers=["3434", "7+7", "s"])
    first, second = (document(f"review {name}.json --quick") for name in ("game", "other"))
    answer = document("review game.json --quick other.json ./game.json")
    assert [{k: v for k, v in each.items() if k != "file"} for each in answer["games"]] == [
        first,
        second,
    ]
    assert [(p["name"], p["games"]) for p in answer["players"]] == [
        ("Ann", 2),
        ("Bo", 2),
        ("Cy", 1),
    ]
    own = first["players"][1], second["players"][0]
    for key in "cost", "luck", "decisions":
        assert answer["players"][1][key] == pytest.approx(sum(each[key] for each in own))
    assert sum(answer["players"][1]["grades"].values()) == answer["players"][1]["decisions"]
    costs = [each["cost"] for each in (*first["costliest"], *second["costliest"])]
    assert [each["cost"] for each in answer["costliest"]] == sorted(costs, reverse=True)[:5]
    out = run("review game.json other.json --quick").out
    assert re.search(r"Bo +2 +0 (.|\n)*, in other.json\n +Turn 1: bo chose stop", out)


def test_several_reviews_count_wins_and_name_the_file_that_is_wrong():
    game = Game()
    game.resign(0)
    game.save("won.json")
    game.save("again.json")
    assert [p["wins"] for p in document("review won.json again.json")["players"]] == [0, 2]
    Game(Rules(1)).save("alone.json")
    Game(Rules(markers=2)).save("odd.json")
    assert "do not add up" in refusal("review won.json alone.json")
    assert "odd.json: " in refusal("review won.json odd.json")


def test_a_resigned_solitaire_game_has_no_result():
    game = Game(Rules(1), seed=1)
    game.play_turn(bots.GlennAloi())
    game.resign(0)
    game.save("game.json")
    assert document("review game.json --quick")["players"][0]["result"] is None
    assert re.search("none +resigned", run("review game.json --quick").out)
