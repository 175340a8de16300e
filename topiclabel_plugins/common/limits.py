"""Limits on input, set well above what real models and corpora reach."""

LIMITS = {
    "topics": (20_000, "Reduce the number of topics, or label a Topics made of some rows of phi."),
    "words in the vocabulary": (5_000_000, "Fit the model without its rarest words."),
    "characters in one text": (200_000_000, "Split it into the documents that the model saw."),
    "candidate names": (1_000_000, "Pass a shorter list."),
}


def check_limit(what: str, amount: int) -> None:
    """Refuse an amount that is past its limit."""
    limit, cure = LIMITS[what]
    if amount > limit:
        raise ValueError(f"There are {amount:,} {what}, and the limit is {limit:,}. {cure}")
