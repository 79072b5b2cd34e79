#!/usr/bin/env bash
# Run the tests in Node, on the wheel that wheel.sh has built. Arguments go to pytest. Needs the dev
# extra.
source "$(dirname "$0")/toolchain.sh"

# NumPy for Pyodide is on neither PyPI nor npm.
quietly pip install --upgrade --target "$packages" --platform $platform --only-binary :all: \
  --python-version $python_version --requirement <(test_requirements | grep -v ^numpy)

copy_source
rm -r src
same_as_native "$root/tools/wasm/python.sh"
"$root/tools/wasm/python.sh" -m pytest -q --capture=sys "$@"
