#!/usr/bin/env bash
# Coverage-guided fuzzing of the readers, under ASan: tools/fuzz.sh [SECONDS_EACH [READER...]]
# A failing input is left in tests/data/fuzzed/READER/, where the tests replay it.
# Needs clang, the dev extra, and `pip install atheris`.
source "$(dirname "$0")/common.sh"

seconds=${1:-180}
readers=("${@:2}")
[ ${#readers[@]} -gt 0 ] || readers=(notation dicts forms saved_games pickles weights act)

copy_source
# Without clang's counters, the fuzzer would see nothing inside the extensions.
CC=clang LDSHARED="clang -shared" \
  CFLAGS="-O1 -g1 -w -fsanitize=address,fuzzer-no-link -DCYTHON_USE_FREELISTS=0" \
  python setup.py --quiet build_ext --inplace > /dev/null
runtime=$(python -c 'import atheris; print(atheris.path())')/asan_with_fuzzer.so

status=0
for reader in "${readers[@]}"; do
  found="$root/tests/data/fuzzed/$reader"
  mkdir -p "$found" "$scratch/$reader"
  if LD_PRELOAD=$runtime ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONPATH=src:tests/support \
    python tools/fuzz.py "$reader" "$scratch/$reader" -max_total_time="$seconds" -timeout=20 \
    -artifact_prefix="$found/" > "$scratch/log" 2>&1; then
    echo "$reader: $(grep DONE "$scratch/log")"
  else
    tail -n 40 "$scratch/log"
    status=1
  fi
  rmdir --parents --ignore-fail-on-non-empty "$found"
done
exit $status
