"""Sentences, details and placeholders."""
