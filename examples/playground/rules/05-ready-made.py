"""Ready-made: jump rivals, and use every marker."""

from cantstop import Rules, variants

rules = Rules(
    players=2,
    columns_to_win=4,
    occupied="jump",
    variants=[variants.UseAllMarkers()],
)
