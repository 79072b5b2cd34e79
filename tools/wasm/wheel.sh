#!/usr/bin/env bash
# Build a wheel for Pyodide in wheelhouse/. Needs micromamba. Uses ccache if there is one.
# CFLAGS=-O1 builds sooner.
source "$(dirname "$0")/toolchain.sh"

emscripten=$cache/emscripten-$emscripten_version
need_conda "$emscripten" "emscripten=$emscripten_version" "python=$python_version" pip
export PATH=$emscripten/bin:$PATH

headers=$cache/pyodide-$pyodide_version/include
mkdir -p "$headers"
cp -rp "$emscripten/include/python$python_version/." "$headers"
python "$root/tools/wasm/pyconfig.py" "$pyodide/python_stdlib.zip" > "$headers/pyconfig.h"

copy_source
reuse_generated_c
command -v ccache > /dev/null && export EM_COMPILER_WRAPPER=ccache
flags="-I$headers -DNDEBUG -fwrapv -fvisibility=hidden -fwasm-exceptions -sSUPPORT_LONGJMP"
# The link is at -O1 because conda-forge's Binaryen fails at -O2.
CC=emcc CFLAGS="$flags ${CFLAGS-}" \
  LDSHARED="emcc -O1 -sSIDE_MODULE=1 -sWASM_BIGINT" \
  SETUPTOOLS_EXT_SUFFIX=".cpython-${python_version/./}-wasm32-emscripten.so" \
  quietly python -m pip wheel --no-deps --wheel-dir "$scratch/dist" \
  --config-settings="--build-option=--plat-name=$platform" .

mkdir -p "$root/wheelhouse"
rm -f "$root"/wheelhouse/*_wasm32.whl
cp "$scratch"/dist/*.whl "$root/wheelhouse"
ls -l "$root"/wheelhouse/*_wasm32.whl
