"""The public surface is the recorded one, and is documented."""

import inspect

import public_api
import pytest


@pytest.mark.slow
def test_the_surface_is_recorded():
    recorded = public_api.SNAPSHOT.read_text().splitlines()
    assert public_api.lines() == recorded, "run python tests/public_api.py; log any break"


@pytest.mark.slow
def test_every_public_name_has_a_docstring():
    # Sphinx reads the docstrings of attributes from the source; they are not seen here.
    kinds = inspect.ismodule, inspect.isclass, inspect.isroutine, inspect.isgetsetdescriptor
    bare = [
        name
        for name, value in public_api.public_objects()
        if isinstance(value, property) or any(is_kind(value) for is_kind in kinds)
        if not inspect.getdoc(value)
    ]
    assert bare == []
