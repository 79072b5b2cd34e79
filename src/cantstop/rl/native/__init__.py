"""The compiled part of the environments: their seeds, and many games stepped in C."""

from ..._core._core import vector_path

vector_path()  # refuses an impossible CANTSTOP_VECTOR_PATH
