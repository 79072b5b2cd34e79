"""The house rules that this server plays: recipes from the cookbook, one folder up."""

import sys
from pathlib import Path

from cantstop import Variant

sys.path.append(str(Path(__file__).resolve().parents[1]))
import cookbook

# A stored game may use any recipe. The lobby offers those that suit the standard board.
KNOWN = [
    each
    for each in vars(cookbook).values()
    if isinstance(each, type) and each in Variant.__subclasses__()
]
OFFERED = [cookbook.RerollTokens]
