"""Variants: declaring, calling, checking and caching their hooks."""
