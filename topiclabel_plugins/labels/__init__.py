"""Labels with their evidence: the result, its files, and how it follows a changing model."""
