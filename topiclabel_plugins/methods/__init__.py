"""The back ends, each of which ranks labels for topics."""
