"""Gather the playground's static files in a folder, which any web host can serve.

python examples/playground/build.py WHEEL PYODIDE_FOLDER OUTPUT_FOLDER
"""

import ast
import json
import shutil
import sys
from pathlib import Path

HERE = Path(__file__).parent
SHARED = ["board.css", "board.js", "parts.js"]  # with the web example
PYODIDE = [
    "package.json",  # names Pyodide's licence and its source
    "pyodide-lock.json",
    "pyodide.asm.js",
    "pyodide.asm.wasm",
    "pyodide.mjs",
    "python_stdlib.zip",
]


def examples() -> list[dict[str, str | None]]:
    sources = (path.read_text(encoding="utf-8") for path in sorted(HERE.glob("rules/*.py")))
    return [{"title": ast.get_docstring(ast.parse(text)), "source": text} for text in sources]


def build(wheel: Path, pyodide: Path, site: Path) -> None:
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(HERE / "static", site, ignore=ignore, dirs_exist_ok=True)
    for name in SHARED:
        shutil.copy(HERE.parent / "webapp" / "static" / name, site)
    (site / "pyodide").mkdir(exist_ok=True)
    for name in PYODIDE:
        shutil.copy(pyodide / name, site / "pyodide")
    shutil.copy(wheel, site)
    # By these the page knows a download that was cut short. A host may rewrite what is text.
    binaries = [wheel.name, "pyodide/pyodide.asm.wasm", "pyodide/python_stdlib.zip"]
    sizes = {name: (site / name).stat().st_size for name in binaries}
    contents = {"wheel": wheel.name, "sizes": sizes, "examples": examples()}
    (site / "site.json").write_text(json.dumps(contents), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    build(*map(Path, sys.argv[1:]))
