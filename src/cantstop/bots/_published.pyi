from typing_extensions import disjoint_base

from .._bot import CompiledBot

@disjoint_base
class WeightedBot(CompiledBot):
    def __init__(self) -> None: ...

class RuleOf28(WeightedBot): ...
class GlennAloi(WeightedBot): ...
