#!/usr/bin/env bash
# Cross-compile for 64-bit Arm, and test the rules, seeded results and the NEON path under qemu.
# Arguments go to pytest. Needs the dev extra and micromamba. Uses ccache if there is one.
source "$(dirname "$0")/common.sh"

version=3.14
gcc=aarch64-linux-gnu-gcc
arm=$cache/aarch64-$version
need_debian $gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross
need_debian qemu-aarch64-static qemu-user-static
need_conda "$arm" --platform linux-aarch64 --no-pyc "python=$version"
quietly pip install --upgrade --target "$arm/lib/python$version/site-packages" \
  --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 --python-version $version \
  --only-binary :all: --requirement <(test_requirements)

copy_source
reuse_generated_c
CC="$(command -v ccache || true) $gcc" CFLAGS="-I$arm/include/python$version -DNDEBUG -fwrapv" \
  LDSHARED="$gcc -shared" SETUPTOOLS_EXT_SUFFIX=.so quietly python setup.py build_ext --inplace

arm_python() {
  PYTHONPATH=src qemu-aarch64-static -L /usr/aarch64-linux-gnu "$arm/bin/python$version" "$@"
}
arm_python -c 'import cantstop; assert cantstop.vector_path() == "neon"'
same_as_native arm_python
# qemu does not follow a test into a second process.
arm_python -m pytest -q -k 'not process and not system' tests/core/test_{perft,rulings}.py \
  tests/game/test_dice.py tests/test_{stored_formats,readme}.py tests/engine/test_vector_path.py \
  tests/simulation/test_vector_lanes.py "$@"
