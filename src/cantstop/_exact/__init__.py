"""Exact values, shared by the deep search and the solver."""
