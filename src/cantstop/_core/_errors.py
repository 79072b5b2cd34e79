"""The package's exceptions, and how their messages quote what a caller passed."""


class CantStopError(ValueError):
    """The base of the errors that the engine raises for a wrong value."""

    __module__ = "cantstop"


class IllegalActionError(CantStopError):
    """An action that the rules do not allow here."""

    __module__ = "cantstop"

    reason: str
    """A code to pass to a client: ``wrong_phase``, ``game_over``, ``bad_dice``,
    ``illegal_move``, ``must_roll``, ``not_your_turn`` or ``malformed``."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason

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


def check_version(name: str, version: int, known: int) -> None:
    """Refuse stored data of another format version."""
    if version != known:
        raise FormatError(
            f"{name} has format version {show(version)}, but this release reads {known}"
            + ("; it needs a newer cantstop" if version > known else "")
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
