"""Stored and sent forms: notation, dicts and schemas."""
