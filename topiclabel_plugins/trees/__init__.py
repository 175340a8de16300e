"""Topic trees: their shape, and the naming of their parents."""
