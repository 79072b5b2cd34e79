from collections.abc import Callable

from .._core._core import Rules
from ._table import ValueTable

def memory_needed(rules: Rules, threads: int) -> int: ...
def solve_share(
    table: ValueTable,
    share: int,
    shares: int,
    report: Callable[[int], object],
    meet: Callable[[], object],
    rounds: int = 12,
) -> None: ...
