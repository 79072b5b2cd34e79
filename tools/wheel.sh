#!/usr/bin/env bash
# Build the sdist and, from it, a manylinux wheel in wheelhouse/. Test the wheel outside the
# checkout, then install the last commit from a git URL. Needs the dev extra.
source "$(dirname "$0")/common.sh"

copy_source
quietly python -m build --outdir "$scratch/dist" .
quietly auditwheel repair --strip --wheel-dir "$scratch/repaired" "$scratch"/dist/*.whl
sdist=$(echo "$scratch"/dist/*.tar.gz)
wheel=$(echo "$scratch"/repaired/*manylinux*.whl)
python tools/check_contents.py "$sdist" "$wheel"

# The tests come from the sdist, without the source beside them.
mkdir "$scratch/away" && cd "$scratch/away"
tar -xf "$sdist" --strip-components=1 && rm -r src
python -m venv "$scratch/venv"
"$scratch/venv/bin/pip" install --quiet --no-index "$wheel" # it must need nothing else
"$scratch/venv/bin/python" examples/quickstart.py | tail -n 1
"$scratch/venv/bin/pip" install --quiet "${wheel}[test]"
"$scratch/venv/bin/pytest" -q

python -m venv "$scratch/from-git"
CFLAGS=-O0 "$scratch/from-git/bin/pip" install --quiet "git+file://$root" # -O0 only saves time
"$scratch/from-git/bin/python" examples/quickstart.py | tail -n 1

mkdir -p "$root/wheelhouse" && cp "$sdist" "$wheel" "$root/wheelhouse"
ls -l "$root/wheelhouse"
