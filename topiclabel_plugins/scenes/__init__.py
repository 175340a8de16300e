"""A model and its texts brought together, which is all that a method sees."""
