"""Check that an sdist and its wheel hold what they should, and nothing else.

Run from the root of the source: python tools/check_contents.py SDIST WHEEL
"""

import re
import sys
import tarfile
import zipfile
from pathlib import Path

GENERATED = re.compile(r"PKG-INFO|setup\.cfg|src/[^/]+\.egg-info/.+")
JUNK = re.compile(r".*(\.(so|pyd|pyc|o|sqlite3)|__pycache__.*|_build/.*)|src/.*\.c")


def sdist_faults(path: str) -> list[str]:
    with tarfile.open(path) as sdist:
        names = {member.name.partition("/")[2] for member in sdist if member.isfile()}
    names = {name for name in names if not GENERATED.fullmatch(name)}
    stray = {name for name in names if JUNK.fullmatch(name) or not Path(name).is_file()}
    missing = {file.as_posix() for file in package_files()} - names
    return [f"stray in the sdist: {name}" for name in stray] + [
        f"missing from the sdist: {name}" for name in missing
    ]


def wheel_faults(path: str) -> list[str]:
    with zipfile.ZipFile(path) as wheel:
        names = [name for name in wheel.namelist() if not name.endswith("/")]
    # Each extension stands for its .pyx.
    found = {re.sub(r"\.[^./]+\.so$", ".pyx", name) for name in names if ".dist-info/" not in name}
    expected = {
        file.relative_to("src").as_posix() for file in package_files() if file.suffix != ".pxi"
    }
    return [
        *(f"stray in the wheel: {name}" for name in found - expected),
        *(f"stray in the wheel: {name}" for name in names if name.endswith(".pyx")),
        *(f"missing from the wheel: {name}" for name in expected - found),
    ]


def package_files() -> list[Path]:
    files = Path("src/cantstop").rglob("*")
    return [file for file in files if file.is_file() and not JUNK.fullmatch(file.as_posix())]


if __name__ == "__main__":
    sys.exit("\n".join(sorted(sdist_faults(sys.argv[1]) + wheel_faults(sys.argv[2]))) or None)
