"""What the methods that start from the default's labels have in common."""

NO_NAME_FITS = "no candidate fits this topic"
