"""Pictures of a position, as text and as SVG."""

from collections.abc import Sequence

from .. import State
from ._caption import Caption
from ._svg import draw_svg
from ._text import draw_text

__all__ = ["svg", "text"]


def text(
    state: State, names: Sequence[str] | None = None, *, color: bool = False, captions: bool = True
) -> str:
    """Draw a position in lines of at most 80 columns. ``str(state)`` is ``text(state)``.

    The picture is ASCII, apart from names and what variants supply.

    :param names: one for each player; by default ``player 0``, ``player 1`` and so on.
    :param color: add ANSI colours for a terminal. In seat order the players are red, blue,
        green, yellow, magenta and cyan.
    :param captions: ``False`` leaves out all English, for a host that words things itself.

    >>> state = State(Rules(heights=(2, 3, 2), columns_to_win=2))
    >>> print(render.text(state.roll((1, 1, 1, 2)).advance((2, 3)), ["Ann", "Bo"]))
          ^
      ^   .   ^
      *   *   .
    -------------
      2   3   4
    <BLANKLINE>
    > A  Ann  0 of 2
      B  Bo   0 of 2
    Ann to roll or stop
    """
    return draw_text(state, Caption(state, names, captions), color)


def svg(state: State, names: Sequence[str] | None = None, *, captions: bool = True) -> str:
    """Draw a position as one ``<svg>`` element, to save as a file or to put into a page.

    It has its own background, and no scripts, style sheets, links or ids.

    :param names: as for :func:`text`. They are escaped, so they may come from anyone.
    :param captions: as for :func:`text`.

    >>> "<title>Ann &amp; Al to roll</title>" in render.svg(State(), ["Ann & Al", "Bo"])
    True
    """
    return draw_svg(state, Caption(state, names, captions))
