"""Measures, each with an interval."""
