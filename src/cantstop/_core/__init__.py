"""The immutable values: Rules, State and Variant, with their errors, notation and dicts."""

TYPE_CHECKING = False  # importing typing would take longer than importing the engine
if TYPE_CHECKING:
    from ._types import Cause as Cause
    from ._types import Reason as Reason
else:

    def __getattr__(name: str) -> object:
        """Let `get_type_hints` resolve the annotations of IllegalActionError."""
        if name not in ("Cause", "Reason"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _types

        return getattr(_types, name)
