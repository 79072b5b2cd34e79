"""A pytest plugin that skips tests for what WebAssembly lacks: threads, processes and NumPy.

A test is skipped only when its own code asks for the missing thing. If the library starts a thread
there, the test fails.
"""

import builtins
import concurrent.futures
import multiprocessing
import os
import subprocess
import sys
import threading
import types
from pathlib import Path

import pytest

import cantstop

TESTS = Path(__file__).parents[1]
LIBRARY = Path(cantstop.__file__).parent
NO_NUMPY = "numpy is not installed"


def asked_by_the_library():
    """Whether the nearest caller outside the standard library is cantstop."""
    frame = sys._getframe(2)
    while (package := frame.f_globals["__name__"].partition(".")[0]) in sys.stdlib_module_names:
        frame = frame.f_back
    return package == "cantstop"


def skipping(what):
    def refuse(*args, **options):
        if asked_by_the_library():
            pytest.fail(f"cantstop asked for {what}, and WebAssembly has none")
        pytest.skip(f"WebAssembly has no {what}")

    return refuse


def pytest_configure():
    threading.Thread.__init__ = threading.active_count = skipping("threads")
    concurrent.futures.ThreadPoolExecutor.__init__ = skipping("threads")
    concurrent.futures.ProcessPoolExecutor.__init__ = skipping("processes")
    multiprocessing.get_context = skipping("processes")
    subprocess.Popen.__init__ = skipping("processes")
    os.openpty = skipping("terminals")
    os.mkfifo = skipping("named pipes")
    builtins.__import__ = import_or_skip


class Absent(types.ModuleType):
    """Stands for NumPy, and for whatever a test module makes with it while it is imported."""

    collecting = True

    def __getattr__(self, name):
        if name.startswith("_") or name == "pytestmark":
            raise AttributeError(name)
        return self()

    def __call__(self, *args, **options):
        if not Absent.collecting:
            pytest.skip(NO_NUMPY)
        return self


def import_or_skip(name, globals=None, *args, _import=builtins.__import__, **options):
    """A module that uses NumPy here and there still runs its other tests."""
    try:
        return _import(name, globals, *args, **options)
    except ModuleNotFoundError as error:
        importer = Path((globals or {}).get("__file__") or "")
        in_tests = importer.is_relative_to(TESTS)
        if error.name == "numpy" and in_tests:
            return Absent(name)
        if error.name in ("numpy", "sqlite3") and (in_tests or importer.is_relative_to(LIBRARY)):
            pytest.skip(f"{error.name} is not installed", allow_module_level=True)
        raise


def pytest_collection_finish():
    Absent.collecting = False


def holds_absent(value, depth=4):
    if type(value) is dict:
        value = [*value.values()]
    if type(value) in (list, tuple) and depth:
        return any(holds_absent(each, depth - 1) for each in value)
    return type(value) is Absent


def pytest_runtest_setup(item):
    if hasattr(item, "callspec") and holds_absent(item.callspec.params):
        pytest.skip(NO_NUMPY)
