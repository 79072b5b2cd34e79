#!/usr/bin/env bash
# Install and test under another CPython from conda-forge. Needs micromamba.
#   tools/other_python.sh python=3.15
#   tools/other_python.sh python-freethreading=3.14
source "$(dirname "$0")/common.sh"

micromamba create --quiet --yes --prefix "$scratch/env" --channel conda-forge "${1:?which Python?}" pip
copy_source
python="$scratch/env/bin/python"
CC=cc LDSHARED="cc -shared" "$python" -m pip install --quiet ".[test]"
"$python" -VV
"$python" -m pytest -q
