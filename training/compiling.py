"""Compiles the trainer for this processor. The flags change its speed, and none of its results."""

import platform
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from Cython.Build import cythonize
from setuptools import Distribution, Extension

import cantstop

HERE = Path(__file__).resolve().parent


def flags() -> list[str]:
    if sys.platform == "win32":
        return []
    native = ["-march=native"] if platform.machine() == "x86_64" else []
    return ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", *native]


def load_selfplay(folder: str) -> ModuleType:
    extensions = cythonize(
        [Extension("selfplay", [str(HERE / "selfplay.pyx")], extra_compile_args=flags())],
        build_dir=folder,
        include_path=[str(HERE), str(Path(cantstop.__file__).parents[1])],
        language_level=3,
        quiet=True,
    )
    build = Distribution({"ext_modules": extensions}).get_command_obj("build_ext")
    build.build_lib = build.build_temp = folder
    build.ensure_finalized()
    build.run()
    sys.path.insert(0, folder)
    return import_module("selfplay")
