"""Imports point down the layers, and `import cantstop` stays light."""

import re
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import cantstop

SOURCE = Path(__file__).parents[1] / "src" / "cantstop"

LAYERS = [
    "_engine",
    "_base",
    "_core",
    "_play kernel",
    "_formats",
    "_game events",
    "_simulation bots odds variants",
    "_exact",
    "_expert",
    "analysis encoding render solver testing",
    "__init__ __main__ _cli _pyinstaller openspiel rl",
]
LAYER_OF = {name: number for number, names in enumerate(LAYERS) for name in names.split()}

# These run only on use: a State is displayed, saved data names a shipped variant, and the Expert
# is asked for under its public name.
UPWARD = {("_core", "render"), ("_core", "_formats"), ("_formats", "variants"), ("bots", "_expert")}
APART = {("solver", "_expert")}  # what they share is in _exact

IMPORT = re.compile(
    r"^ *(?:from +(\.+|cantstop\b\.?)([\w.]*) +c?import +(\([^)]*\)|.*)"
    r"|c?import +cantstop\b\.?(\w*))",
    re.MULTILINE,
)


def home_of(name):
    """Which of the package's top-level modules stands behind `from cantstop import name`."""
    if name in LAYER_OF:
        return name
    if name == "__version__":
        return "_base"
    lazy = cantstop._HOMES.get(name)
    eager = re.search(rf"^from \.(\w+)[\w.]* import (\([^)]*|.*)\b{name}\b", package_text(), re.M)
    return lazy.split(".")[0] if lazy else eager[1]


def package_text():
    return (SOURCE / "__init__.py").read_text(encoding="utf-8")


def imports_of(code, depth):
    """The package's top-level modules that some code imports, its docstrings aside."""
    code = re.sub(r'""".*?"""|#[^\n]*', "", code, flags=re.DOTALL)
    for start, module, names, dotted in IMPORT.findall(code):
        if not start:
            yield dotted or "__init__"
        elif start.startswith("cantstop") or len(start) == depth:
            listed = re.findall(r"\b(?!as\b)(?<!as )\w+", names)
            yield from [module.split(".")[0]] if module else map(home_of, listed)


@pytest.mark.skipif(not SOURCE.exists(), reason="needs the source tree")
@pytest.mark.parametrize(
    ("code", "depth", "found"),
    [
        ("from . import Game", 1, ["_game"]),
        ("from .. import (\n    State as S,\n    simulate,\n)", 2, ["_core", "_simulation"]),
        ("from cantstop import Phase, analysis", 2, ["_core", "analysis"]),
        ("    from ..render._svg import draw_svg", 2, ["render"]),
        ("cimport cantstop._expert.model", 2, ["_expert"]),
        ("import cantstop", 2, ["__init__"]),
        ("from . import Game", 2, []),
    ],
)
def test_every_form_of_import_is_seen(code, depth, found):
    assert list(imports_of(code, depth)) == found


def sources():
    """Each file of code, with the path of the module that it is part of."""
    for path in SOURCE.rglob("*"):
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd", ".pxi"):
            module = path
            if path.suffix == ".pxi":
                module = next(each for folder in path.parents for each in folder.glob("*.pyx"))
            yield path, module.relative_to(SOURCE).with_suffix("").parts


@pytest.mark.skipif(not SOURCE.exists(), reason="needs the source tree")
def test_imports_point_down():
    upward = set()
    for path, module in sources():
        assert module[0] in LAYER_OF, f"give {module[0]} a layer"
        for imported in imports_of(path.read_text(encoding="utf-8"), len(module)):
            if LAYER_OF[imported] > LAYER_OF[module[0]] or (module[0], imported) in APART:
                upward.add((module[0], imported))
    assert upward == UPWARD


@pytest.mark.skipif(not SOURCE.exists(), reason="needs the source tree")
def test_no_modules_import_each_other_in_a_circle():
    needs = {module: set() for _, module in sources()}
    for path, module in sources():
        code = "" if path.suffix == ".pyi" else path.read_text(encoding="utf-8")
        code = re.sub(r'""".*?"""|^if TYPE_CHECKING:.*?(?=^\S)', "", code, flags=re.S | re.M)
        for dots, dotted, names, _ in IMPORT.findall(code.replace("cimport", "")):
            if dots.startswith("."):
                home = (*module[: -len(dots)], *filter(None, dotted.split(".")))
                named = [home, *((*home, name) for name in re.findall(r"\w+", names))]
                named += [(*home, "__init__")] * bool(dotted)
                found = {each for each in named if each in needs and each != module}
                needs[module] |= {each for each in found if (module[0], each[0]) not in UPWARD}
    assert needs["_game", "__init__"], "the imports were not found"
    TopologicalSorter(needs).prepare()


@pytest.mark.skipif(not SOURCE.exists(), reason="needs the source tree")
def test_each_folder_is_small_and_has_at_most_one_compiled_module():
    files = [path for path, _ in sources() if path.suffix != ".pyi"] + list(SOURCE.rglob("*.h"))
    assert max(Counter(path.parent for path in files).values()) <= 24
    compiled = [path.parent for path in files if path.suffix == ".pyx"]
    assert len(set(compiled)) == len(compiled) <= 16


def modules_loaded_by(code):
    code = f"import sys; old = set(sys.modules); {code}; print(*sys.modules.keys() - old)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_importing_loads_only_the_bottom_layers():
    loaded = modules_loaded_by("import cantstop")
    assert {LAYER_OF[name.split(".")[1]] for name in loaded if name.startswith("cantstop.")} < {
        0,
        1,
        2,
    }
    assert loaded.isdisjoint({"typing", "dataclasses", "re", "json"})


def test_only_the_extras_need_other_packages():
    packages = {name.split(".")[0] for name in modules_loaded_by("from cantstop import *")}
    others = packages - sys.stdlib_module_names - {"cantstop", "cython_runtime"}
    assert {name for name in others if not name.startswith("_")} == set()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "needs"), [("encoding", "numpy"), ("rl", "pettingzoo"), ("openspiel", "pyspiel")]
)
def test_the_adapters_load_on_first_use(name, needs):
    pytest.importorskip(needs)
    assert f"cantstop.{name}" in modules_loaded_by(f"import cantstop; cantstop.{name}.__all__")
