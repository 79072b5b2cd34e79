"""Builds the extensions and the description for PyPI. Everything else is in pyproject.toml."""

import gc
import os
import re
import sys
from pathlib import Path

# No -march: a wheel must run on any machine of its platform. No fused multiply-add: seeded
# results must not depend on the processor. CFLAGS with -O0 or -O1 asks for a build to debug.
FLAGS = [] if sys.platform == "win32" else ["-ffp-contract=off", "-Wno-sign-compare"]
OPTIMISES = FLAGS and {"-O0", "-O1"}.isdisjoint(os.environ.get("CFLAGS", "").split())
# The modules that gain nothing from -O3, and only take longer to compile with it.
AT_O2 = {"_arguments", "_core", "_game", "_search", "kernel"}

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "autotestdict": False,
    "freethreading_compatible": True,
    "emit_code_comments": False,
    "optimize.unpack_method_calls": False,  # much code at every call, for what CPython does anyway
    # Plain C methods are the fastest to call; the embedded text gives them a signature.
    "binding": False,
    "embedsignature": True,
    "embedsignature.format": "clinic",
}

RELATIVE = r"(?![a-z]+:|#)"


def flags_for(source: Path) -> list[str]:
    level = "-O2" if source.stem in AT_O2 else "-O3"
    return [level, *FLAGS, "-g0"] if OPTIMISES else FLAGS


def for_pypi(readme: str, source_url: str | None) -> str:
    """The README without relative links, which lead nowhere on PyPI.

    They lead into `source_url`, where the files can be browsed. Without one, links become their
    text, and pictures are left out.
    """

    def link(found: re.Match[str]) -> str:
        if found["path"] is None:
            return found[0]
        if not source_url:
            return "" if found["image"] else found["text"]
        raw = "?raw=true" if found["image"] else ""
        return f"{found['image']}[{found['text']}]({source_url}/{found['path']}{raw})"

    code = r"```.*?```|`[^`]*`"  # matched only to be passed over
    links = rf"(?P<image>!?)\[(?P<text>[^][]*)\]\({RELATIVE}(?P<path>[^)\s]+)\)"
    readme = re.sub(f"{code}|{links}", link, readme, flags=re.DOTALL)
    return re.sub(
        rf'(<img [^>]*?src="){RELATIVE}([^"]+)("[^>]*>)',
        lambda found: f"{found[1]}{source_url}/{found[2]}?raw=true{found[3]}" if source_url else "",
        readme,
    )


if __name__ == "__main__":  # Cython's worker processes and the tests import this file
    from Cython.Build import cythonize
    from setuptools import Extension, setup

    gc.disable()  # it would find little to free, and search Cython's trees again and again
    # Cython sees the headers that it names, but not those that they include.
    headers = sorted(header.as_posix() for header in Path("src").rglob("*.h"))
    extensions = [
        Extension(
            ".".join(source.relative_to("src").with_suffix("").parts),
            [source.as_posix()],
            include_dirs=["src"],
            depends=headers,
            extra_compile_args=flags_for(source),
        )
        for source in sorted(Path("src").rglob("*.pyx"))
    ]
    cores = os.cpu_count() or 1
    readme = Path("README.md").read_text(encoding="utf-8")
    setup(
        long_description=for_pypi(readme, os.environ.get("CANTSTOP_SOURCE_URL")),
        long_description_content_type="text/markdown",
        ext_modules=cythonize(
            extensions,
            build_dir="build/c",
            include_path=["src"],
            compiler_directives=DIRECTIVES,
            nthreads=cores if sys.platform == "linux" else 0,
        ),
        options={"build_ext": {"parallel": cores}},
    )
