"""Texts as integer arrays, with their language and their tie to a model's vocabulary."""
