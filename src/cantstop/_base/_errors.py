"""The package's exceptions, and how their messages quote what a caller passed."""

TYPE_CHECKING = False  # importing typing would take longer than importing the engine
if TYPE_CHECKING:
    from typing import Any

    from .. import _base


class CantStopError(ValueError):
    """The base of the errors that the engine raises for a wrong value."""

    __module__ = "cantstop"


class IllegalActionError(CantStopError):
    """An action that the rules do not allow here.

    Its attributes hold the facts of its message, so that a client can word its own.

    >>> try:
    ...     State().roll((3, 4, 2, 6)).advance((7,))
    ... except IllegalActionError as error:
    ...     error.reason, error.cause, error.column, error.legal_moves
    ('illegal_move', 'more_is_playable', 8, ((5, 10), (6, 9), (7, 8)))
    """

    __module__ = "cantstop"

    reason: "_base.Reason"
    """A code to pass to a client: ``wrong_phase``, ``game_over``, ``bad_dice``, ``illegal_move``,
    ``illegal_choice``, ``must_roll``, ``not_your_turn``, ``malformed`` or ``limit``."""
    cause: "_base.Cause"
    """A :ref:`finer code <causes>`, or else the reason again."""
    column: int | None
    """The column that the cause concerns, if there is one."""
    legal_moves: tuple[tuple[int, ...], ...]
    """The moves that could have been played."""
    legal_choices: tuple[str, ...]
    """The choices that could have been taken."""

    def __init__(
        self,
        message: str,
        reason: str,
        *,
        cause: "_base.Cause | None" = None,
        column: int | None = None,
        legal_moves: tuple[tuple[int, ...], ...] = (),
        legal_choices: tuple[str, ...] = (),
    ) -> None:
        super().__init__(message)
        self.reason = reason  # type: ignore[assignment]  # a host may raise one with its own
        self.cause, self.column = cause or self.reason, column
        self.legal_moves, self.legal_choices = legal_moves, legal_choices

    def to_dict(self) -> "dict[str, Any]":
        """The ``message`` and the attributes, ready for JSON."""
        # A column that does not exist is the client's own number, and may be of any size.
        known = self.column is not None and abs(self.column) < 2**53
        return {
            "message": str(self),
            "reason": self.reason,
            "cause": self.cause,
            "column": self.column if known else None,
            "legal_moves": [list(move) for move in self.legal_moves],
            "legal_choices": list(self.legal_choices),
        }

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.args[0], self.reason), self.__dict__


class InvalidRulesError(CantStopError):
    """Rules outside the engine's limits."""

    __module__ = "cantstop"


class InvalidStateError(CantStopError):
    """A position that cannot exist under its rules."""

    __module__ = "cantstop"


class FormatError(CantStopError):
    """Text or saved data that cannot be read."""

    __module__ = "cantstop"


class VariantError(CantStopError):
    """A variant's hook returned something impossible."""

    __module__ = "cantstop"


def check_version(name: str, version: int, newest: int) -> None:
    """Refuse stored data of a format version that this release does not know."""
    if not 1 <= version <= newest:
        known = "1" if newest == 1 else f"1 to {newest}"
        raise FormatError(
            f"{name} has format version {show(version)}, but this release reads {known}"
            + ("; it needs a newer cantstop" if version > newest else "")
        )


def show(value: object) -> str:
    """A short repr that is safe to print, however large or broken the value."""
    import reprlib

    short = reprlib.Repr()
    short.maxlevel, short.maxstring, short.maxother = 3, 60, 120
    try:
        text = short.repr(value)
    except Exception:  # an int with too many digits, for one
        return f"<{type(value).__name__}>"
    text = "".join(letter if letter.isprintable() else "?" for letter in text[:201])
    return text if len(text) <= 200 else text[:197] + "..."


def show_move(move: tuple[int, ...]) -> str:
    """A move as players write it: ``7+8``."""
    return "+".join(map(show, move)) or "()"
