#!/usr/bin/env bash
# The tests under AddressSanitizer and UndefinedBehaviorSanitizer. Needs gcc and the dev extra.
source "$(dirname "$0")/common.sh"

copy_source
# Python's own -fwrapv would hide signed overflow, and freelists would hide use after free.
CFLAGS="-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-wrapv \
  -DCYTHON_USE_FREELISTS=0" python setup.py --quiet build_ext --inplace > /dev/null
# With --capture=sys, a sanitizer's report is not lost when it ends the process.
LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
  ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc PYTHONPATH="$PWD/src" \
  python -m pytest -q --capture=sys "$@"
