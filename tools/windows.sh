#!/usr/bin/env bash
# Cross-compile for Windows with MinGW, and run the tests and the command under Wine. Arguments go
# to pytest. Needs the dev extra and micromamba. Uses ccache if there is one.
source "$(dirname "$0")/common.sh"

version=3.11
gcc=x86_64-w64-mingw32-gcc
windows=$cache/windows-$version
need_debian $gcc gcc-mingw-w64-x86-64-win32
need_debian wine wine wine64
need_conda "$windows" --platform win-64 --no-pyc "python=$version"
# pip reads markers for the system that it runs on, so it misses that pytest needs colorama.
quietly pip install --upgrade --target "$windows/Lib/site-packages" --platform win_amd64 \
  --python-version $version --only-binary :all: --requirement <(test_requirements) colorama

copy_source
reuse_generated_c
CC="$(command -v ccache || true) $gcc" \
  CFLAGS="-I$windows/include -DMS_WIN64 -DNDEBUG -fwrapv" \
  LDSHARED="$gcc -shared -static-libgcc $windows/python${version/./}.dll" \
  SETUPTOOLS_EXT_SUFFIX=.pyd quietly python setup.py build_ext --inplace

export WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe="
mkdir -p "$WINEPREFIX"
quietly wineboot # otherwise Wine's services start with Python, and hold its pipes open
# Microsoft's C runtime comes with this Python. Wine's own lacks functions that NumPy calls.
WINEDLLOVERRIDES+=";ucrtbase=n,b"
# Python under Wine cannot start on a file or a closed stream, so it gets pipes.
windows_python() { echo "${answers-}" | PYTHONPATH="Z:$PWD/src" wine "$windows/python.exe" "$@" 2>&1 | cat; }

windows_python -VV
same_as_native windows_python
# A game is begun, saved, finished and reviewed, with a name that the code page cannot show.
export LC_ALL=C.UTF-8
answers=$'r\na\nq' quietly windows_python -m cantstop play "Zoë 花" expert --seed 1 --save "my gäme.json"
answers=$(printf 's\nr\na\n%.0s' {1..300}) quietly windows_python -m cantstop play --resume "my gäme.json"
grep -a " won" "$scratch/log"
quietly windows_python -m cantstop review "my gäme.json"
quietly windows_python -m cantstop simulate expert rule28 --games 200
windows_python -m pytest -q -p wine "$@"
