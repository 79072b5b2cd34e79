"""The manual's cookbook, importable, with the rules that each recipe is meant for."""

import sys
from pathlib import Path

from cantstop import Rules

sys.path.append(str(Path(__file__).parents[2] / "examples"))

import cookbook

RECIPES = {
    "DropOne": Rules(dice=5, variants=[cookbook.DropOne()]),
    "WildOnes": Rules(variants=[cookbook.WildOnes()]),
    "Triples": cookbook.TRIPLES,
    "Weather": Rules(variants=[cookbook.Weather()]),
    "Tiles": Rules(variants=[cookbook.Tiles()]),
    "RerollTokens": Rules(variants=[cookbook.RerollTokens()]),
    "LearnableRerolls": Rules(variants=[cookbook.LearnableRerolls()]),
    "KnockOneOff": Rules(3, variants=[cookbook.KnockOneOff()]),
    "Veto": Rules(variants=[cookbook.Veto()]),
    "SideBet": Rules(variants=[cookbook.SideBet()]),
    "Auction": Rules(3, variants=[cookbook.Auction()]),
    "TurnLimit": Rules(3, variants=[cookbook.TurnLimit()]),
    "Cooperative": Rules(variants=[cookbook.Cooperative()]),
}

# Those that ask or draw, in the forms that the RL adapters take.
LEARNABLE = {
    "Weather": Rules(variants=[cookbook.LearnableWeather()]),
    "Tiles": Rules(variants=[cookbook.LearnableTiles()]),
    "RerollTokens": RECIPES["LearnableRerolls"],
    "KnockOneOff": RECIPES["KnockOneOff"],
    "Veto": Rules(variants=[cookbook.LearnableVeto()]),
    "SideBet": Rules(variants=[cookbook.LearnableSideBet()]),
    "Auction": Rules(3, variants=[cookbook.LearnableAuction()]),
}
