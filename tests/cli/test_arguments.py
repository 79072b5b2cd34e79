"""What every command shares: flags, refusals, colour and the entry point."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest
from command_line import COMMAND, document, environment, refusal, run

import cantstop
from cantstop import Rules, variants


def rules_of(flags, *words):
    played = document(f"simulate random random random --games 1 --max-turns 1 {flags}", *words)
    return Rules.from_dict(played["rules"])


@pytest.mark.parametrize(
    "command", ["", "play", "odds", "simulate", "tournament", "hint", "review", "train", "balance"]
)
def test_help(command):
    status, out, _ = run(f"{command} --help")
    assert status == 0
    assert f"usage: cantstop {command}" in out
    assert ("--json" in out) == (command not in ("", "play"))


def test_no_command_shows_the_help():
    assert run("") == run("--help")


def test_version():
    line = f"cantstop {cantstop.__version__} (vector path: {cantstop.vector_path()})\n"
    assert run("--version") == (0, line, "")


@pytest.mark.slow
def test_an_impossible_vector_path_gets_one_line():
    variables = environment(CANTSTOP_VECTOR_PATH="abacus")
    done = subprocess.run([*COMMAND, "--version"], capture_output=True, text=True, env=variables)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert done.stderr.startswith("cantstop: CANTSTOP_VECTOR_PATH must be")


def test_rule_flags():
    flags = "--heights 2-3-4-3-2 --markers 2 --columns-to-win 4 --occupied No-Stop"
    wanted = Rules(3, heights=(2, 3, 4, 3, 2), markers=2, columns_to_win=4, occupied="no_stop")
    assert rules_of(flags) == wanted
    assert rules_of("--sides 6") == rules_of("") == Rules(3)
    assert rules_of("--sides 3").heights == (3, 5, 7, 5, 3)
    assert rules_of("--dice 3+1") == Rules(3, dice=(3, 1))
    wanted = Rules(3, columns=(4, 5, 6, 9), heights=(2, 3, 4, 1), sides=6)
    assert rules_of("--columns 4..6,9 --heights 2,3,4,1 --sides 6") == wanted


@pytest.mark.parametrize("name", variants.__all__)
def test_every_shipped_variant_has_a_flag(name):
    assert rules_of(f"--variant {name}").variants == (getattr(variants, name)(),)


@pytest.mark.parametrize(
    ("text", "variant"),
    [
        ("bust-penalty:2", variants.BustPenalty(2)),
        (" Second_Chance : Busts = 3 ", variants.SecondChance(3)),
        ("head-start:players=0:steps=2:columns=6,7,8", variants.HeadStart([0], 2, [6, 7, 8])),
        ("teams:0+1/2", variants.Teams([(0, 1), (2,)])),
    ],
)
def test_variant_settings(text, variant):
    assert rules_of("--variant extra-turn --variant", text).variants[1:] == (variant,)


@pytest.mark.parametrize("text", ["2000", "2,000", "2_000", "2e3", " 2000 "])
def test_counts_as_typed(text):
    assert document("simulate random --max-turns 1 --games", text)["games"] == 2000


def test_flags_may_come_between_operands():
    assert document("odds 6 --rolls 2 7 8") == document("odds --rolls 2 6 7 8")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("dance", "choose from"),
        ("play --json", "unrecognized arguments: --json"),
        ("play --see 1", "unrecognized arguments: --see"),
        ("play a b c d e f g", "1 to 6"),
        ("play " + "n" * 25, "1 to 24 characters"),
        ("play --seed -1", "0 to 18,446,744,073,709,551,615"),
        ("play --seed 1.5", "whole number"),
        ("play --seed " + "9" * 5000, "whole number"),
        ("play --delay nan", "0 to 60"),
        ("play --heights 3,4", "odd"),
        ("play --heights 3,4,3 --sides 2", "not allowed with"),
        ("play --occupied swap", "jump"),
        ("play --columns-to-win 12", "1 to 11"),
        ("play --variant poker", "claim-on-arrival"),
        ("play --variant head-start:2", "head-start:players=...:steps=...:columns=..."),
        ("play --variant extra-turn:2", "the form is extra-turn"),
        ("play --variant bust-penalty:1:2", "the form is bust-penalty:steps=..."),
        ("play --variant bust-penalty:1,2", "one number"),
        ("play --variant bust-penalty:-1", "0 to 99"),
        ("play --variant bust-penalty:100", "0 to 99"),
        ("play --variant teams:0,5", "5"),
        ("odds 6 7 13", "2 to 12"),
        ("odds 6 6", "once"),
        ("odds 6 7 8 --markers 4", "as many columns"),
        ("odds 6:1 7", "with its height"),
        ("odds 6:1 6:2", "each marker once"),
        ("odds 2:4", "3"),
        ("odds -/- p0 - 1,2,3,4", "cannot roll"),
        ("play --dice 7", "2 to 6"),
        ("odds -7", "cannot read"),
        ("odds 6.5", "cannot read '6.5' as columns"),
        ("odds six\x1b[2J", "'six?[2J'"),
        ("odds 7 --rolls 0", "1 to 100"),
        ("odds --sides 12 --markers 8", "limit"),
        ("simulate", "BOT"),
        ("simulate rule29", "random, rule28, glenn, expert, expert:LEVEL or module:Name"),
        ("simulate random --games 0", "1 to"),
        ("simulate random --games 1,5", "whole number"),
        ("hint -/- p0 - roll --deep --rollout", "not allowed with"),
        ("hint -/- p0 - roll --seed 1", "for --rollout"),
        ("hint -/- p0 - roll --rollout 0", "1 to"),
        ("hint -/- p0 - roll --deep --markers 2", "cantstop train"),
        ("balance --html no/such/page.html", "No such file"),
        ("review", "FILE"),
        ("review a.json b.json", "a.json: No such file"),
        ("hint -/- p0 - roll --deep --quick", "not allowed with"),
        ("play --dice 3,0", "dice"),
        ("play --columns 3..5", "3"),
        ("play --columns 5..3", "cannot read"),
        ("play --start -/-", "too few parts"),
        ("play --start x --resume y", "not allowed with"),
        ("tournament random", "2 to 64"),
        ("tournament random glenn --players 3", "two players or two teams"),
        ("balance --sweep markers", "markers=2..4"),
        ("balance --sweep markers=", "1 to 64 values"),
        ("balance --sweep markers=0..2", "1 to 8"),
        ("balance --sweep marker=2,3", "choose from players"),
        ("balance --sweep head-start=1,2", "name its field"),
        ("balance --sweep head-start:stops=1,2", "the form is"),
        ("balance --sweep head-start:steps=0..999", "1 to 64 values"),
        ("balance --sweep head-start:steps=0..9 --sweep markers=1..8", "at most 64"),
        ("balance --sweep markers=2 --sweep markers=3", "swept twice"),
        ("balance --sweep markers=2,3 --markers 4", "--markers is swept"),
        ("balance --sweep columns-to-win=3,12", "with columns_to_win=12"),
        ("balance --sweep markers=2,3 --save m", "its own model"),
    ],
    ids=lambda text: ascii(text[:40]),
)
def test_a_bad_argument_gets_one_line(line, complaint):
    assert complaint in refusal(line)
    assert list(Path().iterdir()) == []


def test_no_color_turns_every_style_off():
    assert "\x1b[" in run("odds 7", FORCE_COLOR="1").out
    assert "\x1b" not in run("odds 7", FORCE_COLOR="1", NO_COLOR="1").out
    assert "\x1b" not in run("odds 7").out


@pytest.mark.parametrize("package", ["rich", "filelock"])
def test_without_its_packages_it_says_what_to_install(monkeypatch, package):
    monkeypatch.setitem(sys.modules, package, None)
    status, out, err = run("odds 7")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert 'pip install ".[cli]"' in err


@pytest.mark.slow
def test_any_encoding_will_do():
    done = subprocess.run(
        [*COMMAND, "play", "山田", "--seed", "1"],
        input=b"\xff\xfe\nh\n\nh\n",
        capture_output=True,
        env=environment(PYTHONIOENCODING="ascii"),
    )
    assert done.returncode == 0
    assert b"?? rolled" in done.stdout


def test_the_command_and_the_pictures_use_public_names_and_a_few_shared_readers():
    package = Path(cantstop.__file__).parent
    used = set()
    for path in [*package.glob("_cli/**/*.py"), *package.glob("render/*.py")]:
        depth = len(path.relative_to(package).parts)
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == depth:
                used |= {alias.name for alias in node.names}
            elif isinstance(node, ast.Attribute) and node.attr[0] == "_" and node.attr[1] != "_":
                assert node.attr == "_asdict" or ast.unparse(node.value) == "self", path
    readers = "NAMES dice_groups field_types is_hidden numbers_in overrides read_setting spelling"
    private = used - {*cantstop.__all__, "__version__"}
    assert private == {*readers.split(), "tidy", "visible"}
