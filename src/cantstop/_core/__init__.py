"""The immutable values: Rules, State and Variant, with their errors, notation and dicts."""
