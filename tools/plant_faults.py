"""Plant small faults in the kernel, one at a time, and fail if the tests miss one.

python tools/plant_faults.py [NUMBER...]

It works on a copy, and builds only the core's extensions. It needs the dev extra.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
BUILT = {"_arguments", "_core", "_variants", "kernel"}  # what reading a dict needs
TESTS = [
    f"tests/core/test_{name}.py" for name in ("rulings", "perft", "state", "replace", "reference")
]

# Text that stands once in _kernel.pxd, and what takes its place.
FAULTS = [
    ("book.columns & ~board.claimed", "book.columns"),
    ("turn.free = book.markers", "turn.free = 3"),
    ("board.banked[player], ROW)", "board.banked[0], ROW)"),
    (
        "player != turn.player and board.banked[player][column] == height",
        "board.banked[player][column] > height",
    ),
    (
        "for player in range(book.players):\n        if",
        "for player in range(min(book.players, 2)):\n        if",
    ),
    ("if book.occupied == JUMP", "if book.occupied != STACK"),
    ("while rival_at(", "if rival_at("),
    ("turn.free -= (here & ~turn.held) != 0", "turn.free -= 1"),
    ("-<uint32_t>(turn.free != 0)", "-<uint32_t>(turn.free > 1)"),
    ("(height == book.top[column]))", "(height > book.top[column]))"),
    ("not (turn.playable & roll.sums)", "not ((turn.playable | turn.held) & roll.sums)"),
    ("if roll.sums >> 14:  #", "if roll.sums >> 15:  #"),
    ("roll.possible[3][columns >> 20]", "roll.possible[3][columns >> 20 & 15]"),
    ("(turn.free < 2)", "(turn.free < 3)"),
    ("turn.playable & ~turn.held & -", "turn.playable & -"),
    ("offered ^= 0b110000", "offered |= 0b010000"),
    ("landing(book, board, turn, column) == book.top", "turn.reach[column] + 1 == book.top"),
    ("0x0FC, 0x1FF", "0x0FC, 0x1FB"),
    ("turn.roll = 0\n    turn.phase = DECIDE", "turn.phase = DECIDE"),
    ("    turn.playable &= ~bit(column)\n", ""),
    ("+ (entered & entered - 1 == 0) - 2", "- 1"),
    (" and first == second):", "):"),
    ("    turn.reach[0] = 0", "    turn.reach[0] += 0"),
    ("if book.occupied == NO_STOP", "if book.occupied != STACK"),
    ("return False\n            rest &= rest - 1", "return False\n            rest = 0"),
    ("(following < book.players)", "(following < min(book.players, 4))"),
    ("for each in range(MAX_PLAYERS)", "for each in range(MAX_PLAYERS - 1)"),
    ("board.claim_count[player] += 1", "board.claim_count[0] += 1"),
    (">= book.columns_to_win", "== book.columns_to_win"),
    (" or board.claimed == book.columns", ""),
    ("lowest(rest))\n        rest &= rest - 1", "lowest(rest))\n        rest = 0"),
    ("* book.rolls[roll].ways", "* min(book.rolls[roll].ways, 12)"),
    ("(not has(unplayable, low) and not has(playable, high))", "(not has(unplayable, low))"),
    ("        low = min(low, total - low)\n", ""),
    ("if not has(roll.sums, low):", "if True:"),
]


def run(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"PYTHONPATH": "src", "CFLAGS": "-O0 -w"}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300
    )


def first_failure(folder: Path) -> str | None:
    """Build, and name the first test that fails."""
    build = run(folder, "setup.py", "build_ext", "--inplace", "--force")
    if build.returncode:
        sys.exit(f"a fault must compile:\n{build.stderr}")
    tests = run(folder, "-m", "pytest", "-qx", "--tb=no", *TESTS)
    if tests.returncode > 1:
        sys.exit(f"the tests did not run:\n{tests.stdout}")
    failed = [line.split()[1] for line in tests.stdout.splitlines() if line.startswith("FAILED")]
    return None if tests.returncode == 0 else [*failed, "a crash"][0]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "source")
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "*.so"))
        for extension in copy.glob("src/**/*.pyx"):
            if extension.stem not in BUILT:
                extension.unlink()
        kernel = copy / "src/cantstop/_engine/_kernel.pxd"
        sound = kernel.read_text()
        if stale := [right for right, _ in FAULTS if sound.count(right) != 1]:
            sys.exit(f"these do not stand exactly once in the kernel: {stale}")
        if failure := first_failure(copy):
            sys.exit(f"{failure} fails without a fault")
        chosen = [int(number) for number in sys.argv[1:]] or range(len(FAULTS))
        missed = 0
        for number in chosen:
            kernel.write_text(sound.replace(*FAULTS[number]))
            failure = first_failure(copy)
            missed += failure is None
            print(f"{number:2} {FAULTS[number][0][:40]!r:46} {failure or 'MISSED'}", flush=True)
    print(f"{len(chosen) - missed} of {len(chosen)} faults caught")
    sys.exit(missed > 0)


if __name__ == "__main__":
    main()
