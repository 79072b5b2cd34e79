"""A released name, argument or flag never goes."""

import inspect

import public_api
import pytest


@pytest.mark.slow
def test_the_released_surface_stands():
    assert public_api.breaks(public_api.released(), public_api.current()) == []


@pytest.mark.slow
def test_additions_are_recorded():
    assert public_api.current() == public_api.released(), "run: python tests/public_api.py"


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


@pytest.mark.parametrize(
    ("new", "breaks"),
    [
        ("(a, b=1, *, c=2)", False),
        ("(a=0, b=1, d=3, *, c=2, e=4)", False),
        ("(a, b=1, c=2)", False),
        ("(a, b=1)", True),
        ("(x, b=1, *, c=2)", True),
        ("(a, *, b=1, c=2)", True),
        ("(a, b=5, *, c=2)", True),
        ("(a, b, *, c=2)", True),
        ("(a, b=1, *, c=2, d)", True),
        ("", True),
        (None, True),
    ],
)
def test_what_counts_as_a_break(new, breaks):
    now = {} if new is None else {"f": new}
    assert bool(public_api.breaks({"f": "(a, b=1, *, c=2)"}, now)) == breaks
