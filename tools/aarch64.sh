#!/usr/bin/env bash
# Cross-compile for 64-bit Arm, and run the tests of perft, dice and seeded results under qemu.
# Needs micromamba, Debian's qemu-user-static, the dev extra, and `pip install ziglang`.
source "$(dirname "$0")/common.sh"

version=3.14
arm="$scratch/arm"
micromamba create --quiet --yes --prefix "$arm" --platform linux-aarch64 --channel conda-forge \
  --no-pyc "python=$version" sysroot_linux-aarch64
pip install --quiet --target "$scratch/packages" --platform manylinux_2_28_aarch64 \
  --platform manylinux2014_aarch64 --python-version $version --only-binary :all: pytest hypothesis numpy

copy_source
python setup.py --quiet --version > /dev/null # this runs Cython
(cd build/c && find src -name '*.c') | xargs -P "$(nproc)" -I FILE bash -ec '
  python -m ziglang cc -target aarch64-linux-gnu.2.28 -shared -fPIC -O2 -ffp-contract=off -w \
    -I "$1" -I "$(dirname FILE)" build/c/FILE -o "$(echo FILE | sed s/c$/so/)"' _ "$arm/include/python$version"

run() {
  PYTHONPATH="src:$scratch/packages" qemu-aarch64-static \
    -L "$arm/aarch64-conda-linux-gnu/sysroot" "$arm/bin/python$version" "$@"
}
run -c 'import platform; print(platform.machine(), platform.python_version())'
run -m pytest -q tests/core/test_{perft,rulings}.py tests/game/test_dice.py \
  tests/test_{stored_formats,readme}.py "$@"
