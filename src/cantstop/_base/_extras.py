"""Imports of optional dependencies that say what to install."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(importer: str, extra: str) -> Iterator[None]:
    """Add the install command to a failed import in the block."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f'{importer} needs {error.name}: pip install "cantstop-engine[{extra}]"',
            name=error.name,
        ) from error
