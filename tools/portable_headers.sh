#!/usr/bin/env bash
# Take the headers' branches for MSVC, and for a compiler that they do not know. Both must be
# standard C. Then build the package on MSVC's branches, and compare its seeded results on every
# vector path with the installed build's; --check-only leaves that out. Needs gcc on x86-64.
source "$(dirname "$0")/common.sh"

copy_source
reuse_generated_c
# The system's headers must still see gcc, so ours are made to ask for other names.
find src -name '*.h' -exec sed -i -E \
  's/\b(__GNUC__|__clang__|__x86_64__|__SSE2__|__linux__|_MSC_VER|_M_X64)\b/AS\1/g' {} +
mkdir "$scratch/msvc"
cat > "$scratch/msvc/intrin.h" << 'EOF'
#include <cpuid.h> /* which has __cpuidex */
static inline unsigned long long read_register(unsigned number) {
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(number));
    return (unsigned long long)high << 32 | low;
}
#undef _xgetbv
#define _xgetbv read_register
EOF
msvc="-isystem $scratch/msvc -DAS_MSC_VER=1940 -DAS_M_X64 -D__forceinline=inline"
python_headers=$(python -c 'import sysconfig; print(sysconfig.get_path("include"))')

# The headers that Cython includes; the others come in through them.
headers=$(grep -rhoP 'extern from "\Kcantstop/[^"]+\.h' src | sort -u)
for compiler in "$msvc" ""; do
  for header in $headers; do
    printf '#include <Python.h>\n#include "%s"\n' "$header" > "$scratch/one.c"
    flags=(-std=c11 -Isrc -isystem "$python_headers" $compiler "$scratch/one.c")
    gcc -fsyntax-only -pedantic-errors -Werror=vla -Werror=implicit-function-declaration \
      -Wno-psabi "${flags[@]}"
    # -pedantic lets these pass. This keeps our own lines, before any macro is expanded.
    gcc -E -fdirectives-only "${flags[@]}" |
      awk '/^# [0-9]+ "/ { ours = $3 ~ /^"src\//; file = $3 }
        ours && /__attribute__|__builtin_|__asm__|__typeof__|__int128|_Pragma/ {
          print file ": only GNU C has this: " $0; failed = 1
        }
        END { exit failed }'
  done
done
echo "$(wc -w <<< "$headers") headers are standard C on the branches for other compilers"
[ "${1-}" != --check-only ] || exit 0

# MSVC takes any intrinsic in any function, and gcc has to be told.
sed -i -E 's/(#define CANTSTOP_FOR_AVX2)( \/\*.*)?$/\1 __attribute__((target("avx2")))/
  s/(#define CANTSTOP_FOR_AVX512)$/\1 __attribute__((target("avx512bw,avx512dq,avx512vl")))/' \
  src/cantstop/_engine/simd/_vectors.h
CFLAGS="-O1 -g0 $msvc" quietly python setup.py build_ext --inplace

list_paths='from cantstop._core._core import PATHS; print(*PATHS)'
paths=$(PYTHONPATH=$PWD/src python -c "$list_paths")
diff <(cd "$scratch" && PYTHONPATH=$callers_path python -c "$list_paths") - <<< "$paths"
for path in $paths; do
  printf '%s: ' "$path"
  same_as_native env PYTHONPATH="$PWD/src" CANTSTOP_VECTOR_PATH="$path" python
done
