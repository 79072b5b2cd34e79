# Pyodide from npm, in $pyodide, and the versions of Emscripten and Python that it was built with.
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

pyodide_version=0.29.5
emscripten_version=4.0.9
python_version=3.13
platform=pyodide_2025_0_wasm32

pyodide=$cache/pyodide-$pyodide_version/node_modules/pyodide
packages=$cache/pyodide-$pyodide_version/packages # pure Python, for the tests
mkdir -p "$packages"
if [ ! -d "$pyodide" ]; then
  need_debian npm npm
  quietly npm install --prefix "$cache/pyodide-$pyodide_version" "pyodide@$pyodide_version"
fi
