"""The compiled part of the environments: their seeds, and many games stepped in C."""
