"""Checking the order of texts against hosts that keep a topic for each document, but no words."""

from itertools import chain

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Clustering
from topiclabel_plugins.common.arrays import (
    best,
    binary,
    leaders,
    offsets,
    pairs,
    row_numbers,
    with_data,
)
from topiclabel_plugins.corpus.record import Corpus

_SAME_ORDER = (
    "Pass exactly the texts that the model was fitted on, in that order: "
    "was the table sorted, filtered or shuffled after fitting?"
)
_WINDOWS, _CERTAIN = 8, 6.0


def check_count(texts: int, documents: int) -> None:
    """Refuse texts that are more or fewer than the model's documents."""
    if texts != documents:
        raise ValueError(
            f"There are {texts:,} texts, but the model has topics for {documents:,} documents. "
            + _SAME_ORDER
        )


def check_keywords(counts: sparse.csr_array, keywords: sparse.csr_array, led: np.ndarray) -> None:
    """Refuse texts that hold their own topic's keywords no more often than chance has it.

    ``counts`` is texts × words, ``keywords`` is topics × words, and ``led`` is each text's topic
    or -1. Stretches of the texts are tested too, since a dropped row shifts only those after it.
    """
    rows = np.flatnonzero(led >= 0)[:: 1 + len(led) // 50_000]
    held, led = binary(counts[rows]), led[rows]
    if len(np.unique(led)) < 2:
        return
    frequency = np.bincount(held.indices, minlength=held.shape[1])
    rarity = np.log(len(rows) / frequency.clip(1)).astype(np.float32)
    hits = (held @ with_data(keywords, rarity[keywords.indices]).T).tocsr()
    usual = np.asarray(hits.sum(axis=0)) / len(rows)
    sizes = np.bincount(led, minlength=len(usual)) / len(rows)
    # What a text would score if it were given the topic of another, drawn at random.
    chance = hits @ sizes - usual @ sizes

    def excess(topics: np.ndarray) -> np.ndarray:
        return np.asarray(hits[np.arange(len(rows)), topics]).ravel() - usual[topics] - chance

    def significance(values: np.ndarray) -> float:
        return float(values.mean() * np.sqrt(len(values)) / (values.std() + 1e-9))

    own, attainable = excess(led), excess(leaders(hits).clip(0))
    wrong = significance(attainable) > _CERTAIN and significance(own) < 3
    wrong &= own.mean() < 0.3 * attainable.mean()
    expected = (np.bincount(led, own) / np.bincount(led).clip(1))[led]
    for window in np.array_split(np.arange(len(rows)), _WINDOWS):
        if len(window) >= 25 and own[window].mean() < 0.2 * expected[window].mean():
            shortfall = (expected[window].mean() - own[window].mean()) * np.sqrt(len(window))
            wrong |= shortfall > _CERTAIN * own.std() / 2 and own[window].mean() < 0.1 * (
                attainable[window].mean()
            )
    if wrong:
        raise ValueError(
            "The texts do not hold the words of the topics that the model gave them, so they are "
            "not in the model's order. " + _SAME_ORDER
        )


def place(corpus: Corpus, clustering: Clustering) -> tuple[np.ndarray, bool]:
    """Return each text's cluster, and whether that is certain rather than only not disproved."""
    given = clustering.assignments
    if clustering.assign is not None and corpus.kind == "text" and len(corpus) != len(given):
        return clustering.assign([corpus.text(number) for number in range(len(corpus))]), True
    if clustering.occurs is None or clustering.analyzer is None or corpus.kind != "text":
        check_count(len(corpus), len(given))
        return given, False
    if len(corpus) == len(given):
        misfits, are_swapped = _misfits(corpus, clustering)
        if not are_swapped:
            return given, misfits < 2

    holders, sizes = _holders(corpus, clustering, np.arange(len(corpus)))
    found = np.where(sizes > 0, leaders(holders), -1)
    room = np.bincount(given[given >= 0], minlength=holders.shape[1])
    certain = np.all(np.diff(holders.indptr)[sizes > 0] == 1) and sizes.any()
    if certain and np.all(np.bincount(found[found >= 0], minlength=len(room)) <= room):
        return found, True
    check_count(len(corpus), len(given))
    raise ValueError(
        "Some texts have words that the model never saw in the topic at their position, but did "
        "see in another, so they are not in the model's order. " + _SAME_ORDER
    )


def _misfits(corpus: Corpus, clustering: Clustering) -> tuple[int, bool]:
    """Count texts with words that their topic never saw, and say whether they fit each other's."""
    assert clustering.occurs is not None
    given, seen = clustering.assignments, binary(clustering.occurs(corpus.words))
    known = np.bincount(seen.indices, minlength=seen.shape[1]) > 0
    seen.sort_indices()
    strangeness, done = np.zeros(len(corpus)), 0
    for part in corpus.parts():
        # Hosts cut words at punctuation in their own ways, so only free-standing ones count here.
        alone = (part.tokens | np.roll(part.tokens, -1)) & 1 == 0
        at = np.flatnonzero(alone & known[part.word_ids])
        texts = part.document_ids[at]
        if len(at):
            absent = np.asarray(seen[given[done + texts], part.word_ids[at]]).ravel() == 0
            totals = np.bincount(texts, minlength=len(part))
            strangeness[done : done + len(part)] = np.bincount(texts, absent, len(part)) / (
                totals + 3
            )
        done += len(part)
    suspects = best(np.where((strangeness > 0) & (given >= 0), strangeness, -np.inf), 100)
    if len(suspects) < 2:
        return len(suspects), False
    holders, _ = _holders(corpus, clustering, suspects)
    misfits = np.asarray(holders[np.arange(len(suspects)), given[suspects]]).ravel() == 0
    # Texts that were cleaned before fitting misfit too, but then no other topic holds them either.
    elsewhere = holders[np.flatnonzero(misfits)]
    homes = np.diff(elsewhere.indptr) > 0
    swapped = np.isin(elsewhere.indices, given[suspects[misfits]]).sum() >= 2
    return int(misfits.sum()), bool(misfits.sum() >= 2 and homes.mean() >= 0.9 and swapped)


def _holders(
    corpus: Corpus, clustering: Clustering, rows: np.ndarray
) -> tuple[sparse.csr_array, np.ndarray]:
    """Return texts × topics, 1 where a topic has all a text's terms; and how many those are."""
    assert clustering.occurs is not None and clustering.analyzer is not None
    lists = [dict.fromkeys(clustering.analyzer(corpus.text(row))) for row in rows]
    index: dict[str, int] = {}
    ids = np.array([index.setdefault(term, len(index)) for term in chain(*lists)], np.int32)
    seen = binary(clustering.occurs(list(index))).T.tocsr()
    known = (np.diff(seen.indptr) > 0).astype(np.float32)
    edges = offsets([len(terms) for terms in lists])
    terms = sparse.csr_array((known[ids], ids, edges), shape=(len(rows), len(index)))
    sizes, shared = np.asarray(terms.sum(axis=1)), terms @ seen
    texts = row_numbers(shared)
    whole = shared.data == sizes[texts]
    return pairs(texts[whole], shared.indices[whole], shared.shape), sizes
