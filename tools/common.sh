# Shared by the scripts here: strict mode, $root, and a $scratch folder that is removed at exit.
set -euo pipefail
unset PYTHONPATH
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Copy the files that git knows of, so that a special build cannot mix with the checkout's own.
copy_source() {
  mkdir -p "$scratch/source"
  git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -C "$root" --null -T - -cf - | tar -C "$scratch/source" -xf -
  cd "$scratch/source"
}
