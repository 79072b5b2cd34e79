"""The immutable values: Rules, State and Variant."""
