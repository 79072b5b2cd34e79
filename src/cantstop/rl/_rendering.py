"""The render modes."""

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .. import render
from .._base._errors import CantStopError, show
from .._core._core import State
from ._frame import draw_frame

RENDER_MODES = ["ansi", "human", "rgb_array"]
METADATA = {"render_modes": RENDER_MODES, "render_fps": 2}

_NAMES = ", ".join(map(repr, RENDER_MODES))


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and not isinstance(mode, str):
        raise TypeError(f"render_mode must be a string or None, not {show(mode)}")
    if mode is not None and mode not in RENDER_MODES:
        raise CantStopError(f"render_mode must be {_NAMES} or None, not {show(mode)}")
    return mode


def rendered(position: State, mode: str | None) -> str | NDArray[np.uint8] | None:
    """What ``render`` returns, after printing the board if a person is watching."""
    if mode == "rgb_array":
        return draw_frame(position)
    if mode == "ansi":
        return render.text(position)
    if mode == "human":
        print(render.text(position))
    else:
        gymnasium.logger.warn(f"render() shows nothing without a render_mode: {_NAMES}")
    return None
