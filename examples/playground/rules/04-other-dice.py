"""Other dice: roll five d8, and leave one out."""

from cantstop import Rules

# Columns 2 to 16 call for dice of eight sides.
heights = [2, 3, 4, 5, 6, 7, 8, 9, 8, 7, 6, 5, 4, 3, 2]

rules = Rules(players=3, dice=5, heights=heights)
