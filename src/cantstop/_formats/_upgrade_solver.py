"""Old pickles of solutions."""

from typing import Any


def upgraded_solution(version: int, stored: tuple[Any, ...]) -> tuple[Any, ...]:
    """Version 1 had no goal, and version 2 no record of how an explored solution's rules behave."""
    lacks_last = version == 1 or (version == 2 and len(stored) > 4)
    return (*stored, None) if lacks_last else stored
