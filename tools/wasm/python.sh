#!/usr/bin/env bash
# Python in Node, with the wheel that wheel.sh has built. It sees the files of the current folder.
#   tools/wasm/python.sh examples/quickstart.py
source "$(dirname "$0")/toolchain.sh"

node "$root/tools/wasm/python.mjs" "$pyodide" "$root"/wheelhouse/*_wasm32.whl "$packages" "$@"
