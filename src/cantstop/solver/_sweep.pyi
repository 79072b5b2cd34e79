from collections.abc import Callable

from .._rules import Rules
from ._table import Table

def memory_needed(rules: Rules) -> int: ...
def solve_table(rules: Rules, report: Callable[[int], object]) -> Table: ...
