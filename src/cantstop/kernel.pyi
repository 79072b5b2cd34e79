from collections.abc import Sequence

from typing_extensions import disjoint_base

__all__: list[str] = []

@disjoint_base
class Hooks:
    def __init__(self, keys: Sequence[str] = ()) -> None: ...
