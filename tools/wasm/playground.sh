#!/usr/bin/env bash
# Put the playground in build/site/play, where the manual's build finds it, with the wheel that
# wheel.sh has built. With --test, play it in Chromium too, which needs the dev extra.
source "$(dirname "$0")/toolchain.sh"

cd "$root"
rm -rf build/site/play
python examples/playground/build.py wheelhouse/*_wasm32.whl "$pyodide" build/site/play
du -sh build/site/play

if [ "${1-}" = --test ]; then
  need_debian chromium chromium
  PYTHONPATH=$callers_path pytest -q --no-skips --playground=build/site/play \
    tests/platforms/test_playground_page.py "${@:2}"
fi
