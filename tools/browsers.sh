#!/usr/bin/env bash
# Run the tests of the web game and of the playground in Chromium, Firefox and WebKit, or in those
# that BROWSERS names. Arguments go to pytest. Needs the dev extra, micromamba, and the wheel that
# tools/wasm/wheel.sh builds.
#   BROWSERS=webkit tools/browsers.sh -k draft
source "$(dirname "$0")/common.sh"

cd "$root"
tools/wasm/playground.sh
failed=()
for browser in ${BROWSERS:-chromium firefox webkit}; do
  screen=()
  case $browser in
    chromium) need_debian chromium chromium ;;
    firefox)
      need_debian firefox-esr firefox-esr
      need_conda "$cache/geckodriver" geckodriver
      PATH=$PATH:$cache/geckodriver/bin
      ;;
    webkit) # it has no headless mode
      need_debian WebKitWebDriver webkit2gtk-driver
      need_debian xvfb-run xvfb xauth
      screen=(xvfb-run --auto-servernum --server-args="-screen 0 1600x1200x24")
      ;;
    *) echo "BROWSERS may name chromium, firefox and webkit, not $browser" >&2 && exit 2 ;;
  esac
  echo "== $browser"
  BROWSER_UNDER_TEST=$browser PYTHONPATH=$callers_path "${screen[@]}" python -m pytest -q --slow \
    --no-skips --playground=build/site/play tests/webapp/test_browser.py \
    tests/platforms/test_playground_page.py "$@" || failed+=("$browser")
done
[ ${#failed[@]} = 0 ] || { echo "failed in: ${failed[*]}" >&2 && exit 1; }
