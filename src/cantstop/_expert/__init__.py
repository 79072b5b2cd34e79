"""The learned player behind ``bots.Expert`` and ``analysis``."""
