"""The shipped models, and the files that hold models."""
