"""Where possible labels come from."""
