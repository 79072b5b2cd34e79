"""The learned player behind ``bots.Expert`` and ``analysis``."""

from .._core._core import vector_path

vector_path()  # refuses an impossible CANTSTOP_VECTOR_PATH
