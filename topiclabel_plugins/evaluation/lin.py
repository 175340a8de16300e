"""The symmetric Lin score (Kou, Li and Baldwin 2015, equations 12 and 13)."""

from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np
import Stemmer

from topiclabel_plugins.corpus.tokens import fold, letter_runs


def lin_score(label: str, gold: str) -> float:
    """Return how near two English labels are in meaning, from 0 to 1.

    Each word of either label is matched with the nearest word of the other, and the score is the
    mean. Words with the same Porter stem score 1. Others score the highest Lin similarity of their
    noun senses or verb senses in WordNet, with information content from the Brown corpus.

    Raises
    ------
    LookupError
        If nltk lacks WordNet or its information content. Nothing is downloaded.
    """
    for name, text in (("label", label), ("gold", gold)):
        if not isinstance(text, str):
            raise TypeError(f"{name} is a {type(text).__name__}. Pass one label, as a string.")
    wordnet()
    ours, theirs = (letter_runs(fold(text).replace("'s", "")) for text in (label, gold))
    if not ours or not theirs:
        return 0.0
    table = np.array([[_similarity(one, other) for other in theirs] for one in ours])
    return float((table.max(axis=0).sum() + table.max(axis=1).sum()) / sum(table.shape))


@cache
def wordnet() -> tuple[Any, Any]:
    """Return nltk's WordNet and its information content, or say how to get them."""
    from nltk import corpus

    try:
        corpus.wordnet.ensure_loaded()
        return corpus.wordnet, corpus.wordnet_ic.ic("ic-brown.dat")
    except LookupError:
        raise LookupError(
            "The Lin score needs WordNet and its information content, which nltk cannot find. Get "
            "them with: python -m nltk.downloader wordnet wordnet_ic\n"
            "If you have them already, set NLTK_DATA to the folder that holds corpora/."
        ) from None


@lru_cache(maxsize=1 << 16)
def _similarity(one: str, other: str) -> float:
    if len(set(Stemmer.Stemmer("porter", 0).stemWords([one, other]))) == 1:
        return 1.0
    words, content = wordnet()
    nearest = 0.0
    for kind in "nv":  # Only nouns and verbs have a hierarchy.
        for ours, theirs in product(words.synsets(one, kind), words.synsets(other, kind)):
            # nltk would divide 0 by 0 for the root, "entity", against itself.
            nearest = max(nearest, 1.0 if ours == theirs else ours.lin_similarity(theirs, content))
    return nearest
