"""Why a label stands, and when it is weak."""
