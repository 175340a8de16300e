"""Labels in the places where people already look at their topics."""
