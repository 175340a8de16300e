"""Finding wording that nearly every text repeats."""

import numpy as np

from topiclabel_plugins.common.arrays import chain, ranges, scramble
from topiclabel_plugins.corpus.record import Corpus

_SHARE, _LENGTH, _FEWEST_TEXTS = 0.7, 3, 8


def boilerplate(corpus: Corpus, is_content: np.ndarray) -> np.ndarray:
    """Return the positions of tokens in runs that most of the texts have word for word."""
    needed = max(_FEWEST_TEXTS, _SHARE * np.count_nonzero(np.diff(corpus.starts) > 1))
    frequent = corpus.word_counts >= needed
    if corpus.kind == "bags":
        return np.zeros(0, int)
    words = corpus.word_ids
    anchors = np.flatnonzero((frequent & is_content).take(words))
    starts = np.unique(ranges(anchors - _LENGTH + 1, np.full(len(anchors), _LENGTH)))
    starts = starts[(starts >= 0) & (starts + _LENGTH <= len(words))]
    hashes = np.zeros(len(starts), np.uint64)
    for step in range(_LENGTH):
        keep = frequent[words[starts + step]]
        starts = starts[keep]
        hashes = chain(hashes[keep], scramble(words[starts + step]))
    _, run = np.unique(hashes, return_inverse=True)
    texts = np.bincount(np.unique(run * len(corpus) + corpus.document_ids[starts]) // len(corpus))
    starts = starts[texts[run] >= needed]
    return ranges(starts, np.full(len(starts), _LENGTH))
