"""Imports point down the layers, and `import cantstop` stays light."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1] / "src" / "cantstop"

LAYERS = [
    "_kernel _random",
    "_arguments _dicts _errors _hooks _moves _notation _outcome _perft _phase _position _public"
    " _refusals _replace _rolls _rules _state _transitions _types _variant",
    "_bot_protocol _game events",
    "_bot _expert _simulation _variant_fields bots kernel odds variants",
    "_audit _extras _layout _observation analysis encoding render solver testing",
    "__init__ __main__ _cli openspiel rl",
]
LAYER_OF = {name: number for number, names in enumerate(LAYERS) for name in names.split()}

# These run only when called: a State is displayed, or saved data names a shipped variant.
UPWARD = {("_state", "render"), ("_dicts", "variants")}

IMPORT = re.compile(
    r"^ *(?:from +(\.+|cantstop\b\.?)([\w.]*) +c?import +(\([^)]*\)|.*)|c?import +cantstop\.(\w+))",
    re.MULTILINE,
)


def imports_of(path):
    """The package's top-level modules that a file imports, its docstrings aside."""
    depth = len(path.relative_to(SOURCE).parts)
    code = re.sub(r'""".*?"""', "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
    for start, module, names, dotted in IMPORT.findall(code):
        if dotted:
            yield dotted
        elif start.startswith("cantstop") or len(start) == depth:
            yield from [module.split(".")[0]] if module else re.findall(r"(?<!as )\b\w+", names)


@pytest.mark.skipif(not SOURCE.exists(), reason="needs the source tree")
def test_imports_point_down():
    upward = set()
    for path in SOURCE.rglob("*"):
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd", ".pxi"):
            importer = path.relative_to(SOURCE).parts[0].split(".")[0]
            assert importer in LAYER_OF, f"give {importer} a layer"
            for imported in imports_of(path):
                if LAYER_OF.get(imported, 0) > LAYER_OF[importer]:
                    upward.add((importer, imported))
    assert upward == UPWARD


def modules_loaded_by(code):
    code = f"import sys; old = set(sys.modules); {code}; print(*sys.modules.keys() - old)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_importing_loads_only_the_bottom_layers():
    loaded = modules_loaded_by("import cantstop")
    assert {LAYER_OF[name.split(".")[1]] for name in loaded if name.startswith("cantstop.")} == {1}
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
