"""Builds the extensions. Everything else is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# No -march: a wheel must run on any machine of its platform. No fused multiply-add: seeded
# results must not depend on the processor. CFLAGS with -O0 or -O1 asks for a build to debug.
FLAGS = [] if sys.platform == "win32" else ["-ffp-contract=off", "-Wno-sign-compare"]
if FLAGS and {"-O0", "-O1"}.isdisjoint(os.environ.get("CFLAGS", "").split()):
    FLAGS = ["-O3", *FLAGS, "-g0"]

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "autotestdict": False,
    "freethreading_compatible": True,
    # Plain C methods are the fastest to call; the embedded text gives them a signature.
    "binding": False,
    "embedsignature": True,
    "embedsignature.format": "clinic",
}

if __name__ == "__main__":  # Cython's worker processes import this file
    extensions = [
        Extension(
            ".".join(source.relative_to("src").with_suffix("").parts),
            [source.as_posix()],
            extra_compile_args=FLAGS,
        )
        for source in sorted(Path("src").rglob("*.pyx"))
    ]
    cores = os.cpu_count() or 1
    setup(
        ext_modules=cythonize(
            extensions,
            build_dir="build/c",
            include_path=["src"],
            compiler_directives=DIRECTIVES,
            nthreads=cores if sys.platform == "linux" else 0,
        ),
        options={"build_ext": {"parallel": cores}},
    )
