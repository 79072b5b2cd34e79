#!/usr/bin/env bash
# Run the environments under Stable-Baselines3, TorchRL, Tianshou and RLlib, in a venv of their own.
#   tools/training_libraries.sh [arguments for pytest]
source "$(dirname "$0")/common.sh"

python3 -m venv "$scratch/venv"
python="$scratch/venv/bin/python"
copy_source
"$python" -m pip install --quiet torch==2.13.0
"$python" -m pip install --quiet ".[rl]" pytest moviepy sb3-contrib tianshou torchrl
"$python" -m pytest -q tools/training_libraries.py -k "not rllib" "$@"

# RLlib pins an older Gymnasium, so it comes last.
"$python" -m pip install --quiet "ray[rllib]"
"$python" -m pytest -q tools/training_libraries.py -k rllib "$@"
