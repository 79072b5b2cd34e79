"""The house rules that this server plays: recipes from the cookbook, one folder up."""

import inspect
import sys
from pathlib import Path

from cantstop import Variant

sys.path.append(str(Path(__file__).resolve().parents[1]))
import cookbook

# A stored game may use any recipe. The lobby offers those that ask or draw.
KNOWN = [
    each for _, each in inspect.getmembers(cookbook, inspect.isclass) if Variant in each.__mro__[1:]
]
OFFERED = [
    cookbook.Weather,
    cookbook.Tiles,
    cookbook.RerollTokens,
    cookbook.Veto,
    cookbook.SideBet,
    cookbook.Auction,
]
