"""What is not about the game: errors, arguments, options, files and tables."""

TYPE_CHECKING = False  # importing typing would take longer than importing the engine
if TYPE_CHECKING:
    from ._reasons import Cause as Cause
    from ._reasons import Reason as Reason
else:

    def __getattr__(name: str) -> object:
        """Let `get_type_hints` resolve the annotations of IllegalActionError."""
        if name not in ("Cause", "Reason"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _reasons

        return getattr(_reasons, name)
