# Shared by the scripts here: strict mode, $root, a $scratch folder that is removed at exit, and a
# $cache folder where toolchains stay between runs.
set -euo pipefail
callers_path=${PYTHONPATH-}
unset PYTHONPATH
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/cantstop
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Copy the files that git knows of, so that a special build cannot mix with the checkout's own.
copy_source() {
  mkdir -p "$scratch/source"
  git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -C "$root" --null -T - -cf - | tar -C "$scratch/source" -xf -
  cd "$scratch/source"
}

# After copy_source. Cython's C is the same for every platform, and is made again where it is stale.
reuse_generated_c() {
  [ -d "$root/build/c" ] || return 0
  (cd "$root" && find build/c -name '*.c' | tar -T - -cf -) | tar -xf -
}

# Run a command quietly, unless it fails.
quietly() {
  "$@" > "$scratch/log" 2>&1 || { cat "$scratch/log"; return 1; }
}

# need_debian COMMAND PACKAGE...: install the packages if the command is missing.
need_debian() {
  command -v "$1" > /dev/null && return
  quietly apt-get update
  DEBIAN_FRONTEND=noninteractive quietly apt-get install --yes --no-install-recommends "${@:2}"
}

# need_conda FOLDER ARGUMENT...: make an environment from conda-forge, unless it is there already.
need_conda() {
  [ -e "$1/.complete" ] && return
  rm -rf "$1"
  quietly micromamba create --yes --prefix "$1" --channel conda-forge "${@:2}"
  touch "$1/.complete"
}

# Print what the test extra names, one requirement a line.
test_requirements() {
  python -c 'import sys, tomllib
project = tomllib.load(sys.stdin.buffer)["project"]
print(*project["optional-dependencies"]["test"], sep="\n")' < "$root/pyproject.toml"
}

# same_as_native COMMAND...: that Python must give the seeded results that the installed build gives.
same_as_native() {
  PYTHONPATH=$callers_path python "$root/tests/support/seeded_results.py" > "$scratch/native"
  "$@" tests/support/seeded_results.py | diff --strip-trailing-cr "$scratch/native" -
  echo "$(wc -l < "$scratch/native") seeded results equal the native ones"
}
