#!/usr/bin/env bash
# Run the tests in Node, on the wheel that wheel.sh has built. Arguments go to pytest. Needs the dev
# extra.
source "$(dirname "$0")/toolchain.sh"

# NumPy for Pyodide is on neither PyPI nor npm.
packages=$cache/pyodide-$pyodide_version/packages
quietly pip install --upgrade --target "$packages" --platform $platform --only-binary :all: \
  --python-version $python_version --requirement <(test_requirements | grep -v ^numpy)

wasm_python() {
  node "$root/tools/wasm/python.mjs" "$pyodide" "$root"/wheelhouse/*_wasm32.whl "$packages" "$@"
}

copy_source
rm -r src
same_as_native wasm_python
wasm_python -m pytest -q --capture=sys "$@"
