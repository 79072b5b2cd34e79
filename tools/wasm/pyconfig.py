"""Print Pyodide's pyconfig.h, which its npm package lacks, from the settings of its sysconfig.

python tools/wasm/pyconfig.py PYTHON_STDLIB_ZIP
"""

import ast
import sys
import zipfile


def settings(stdlib: str) -> dict[str, object]:
    with zipfile.ZipFile(stdlib) as archive:
        (name,) = (name for name in archive.namelist() if name.startswith("_sysconfigdata"))
        module = ast.parse(archive.read(name))
    table = next(node for node in ast.walk(module) if isinstance(node, ast.Dict))
    return {
        str(key.value): value.value
        for key, value in zip(table.keys, table.values, strict=True)
        if isinstance(key, ast.Constant) and isinstance(value, ast.Constant)
    }


if __name__ == "__main__":
    print("#pragma once\n#define _GNU_SOURCE 1")
    for name, value in settings(sys.argv[1]).items():
        # sysconfig records an undefined macro as 0, and the Makefile's variables as text.
        if isinstance(value, int) and value:
            print(f"#define {name} {value}")
