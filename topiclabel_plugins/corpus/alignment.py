"""Pairing the user's texts with a host's documents by their content."""

import numpy as np
from scipy import sparse

from topiclabel_plugins.common.arrays import (
    binary,
    largest,
    leaders,
    look_up,
    normalised,
    row_numbers,
    runs,
    scramble,
    with_data,
)

# Cosines of rare words. A text and its own document differ only by how they were cut and cleaned.
_ALIKE, _ALIKE_IN_PLACE, _LEAD = 0.6, 0.3, 0.05
_STRAYS = 0.05


def align(texts: sparse.csr_array, documents: sparse.csr_array) -> np.ndarray:
    """Return the host's document for each text, or -1. Both are counts over the same units.

    The texts may be in any order, and may be fewer or more than the documents. If many texts and
    many documents are left without a partner, they are not the same collection, which is an error.
    """
    (theirs_hashed, is_unique), (ours_hashed, _) = _signatures(documents), _signatures(texts)
    partner = look_up(theirs_hashed, ours_hashed)
    filled_texts, filled_documents = np.diff(texts.indptr) > 0, np.diff(documents.indptr) > 0
    partner[~filled_texts] = -1

    def left_over() -> tuple[np.ndarray, np.ndarray]:
        free = filled_documents.copy()
        free[partner[partner >= 0]] = False
        return np.flatnonzero(filled_texts & (partner < 0)), np.flatnonzero(free)

    rows, columns = left_over()
    if len(rows) and len(columns):
        frequency = np.bincount(documents.indices, minlength=documents.shape[1])
        rarity = (np.log1p(documents.shape[0] / frequency.clip(1)) * (frequency > 0)).astype("f4")

        def vectors(counts: sparse.csr_array) -> sparse.csr_array:
            return normalised(with_data(counts, rarity[counts.indices]), 2)

        ours, theirs = vectors(texts[rows]), vectors(documents[columns])
        if _are_in_place(partner, rows, columns, ours, theirs):
            partner[rows] = columns
        else:
            for rare_words in (4, 16):
                open_rows = np.flatnonzero(partner[rows] < 0)
                open_columns = np.flatnonzero(~np.isin(columns, partner))
                found = _nearest(ours[open_rows], theirs[open_columns], rare_words)
                partner[rows[open_rows[found >= 0]]] = columns[open_columns[found[found >= 0]]]
        rows = left_over()[0]
        guess = _between_neighbours(rows, np.where(is_unique[partner], partner, -1))
        rows, guess = rows[guess >= 0], guess[guess >= 0]
        is_alike = vectors(texts[rows]).multiply(vectors(documents[guess])).sum(axis=1) > 0
        partner[rows[is_alike]] = guess[is_alike]
        rows, columns = left_over()

    matched = int((partner >= 0).sum())
    if not matched or min(len(rows), len(columns)) > _STRAYS * matched:
        raise ValueError(
            f"These are not the texts that the model was fitted on: {len(rows):,} of the "
            f"{len(partner):,} texts match none of its {documents.shape[0]:,} documents"
            + (f" (the first is number {rows[0]})" if len(rows) else "")
            + ". Pass the texts that it was fitted on, in any order. To take labels from another "
            "collection, pass that as context=."
        )
    return partner


def _between_neighbours(rows: np.ndarray, partner: np.ndarray) -> np.ndarray:
    """Where the texts on both sides of one keep their order and distance, return its place."""
    anchors = np.flatnonzero(partner >= 0)
    shifts = np.concatenate([[np.nan] * 2, partner[anchors] - anchors, [np.nan] * 2])
    around = shifts[np.searchsorted(anchors, rows)[:, None] + np.arange(4)]
    return np.where((around == around[:, :1]).all(axis=1), rows + around[:, 0], -1).astype(int)


def _signatures(counts: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Hash each row's set of words, and say which are unique.

    Equal rows are numbered, so that they pair off in order.
    """
    keys = scramble(np.arange(counts.shape[1]))
    sums = np.zeros(counts.shape[0], np.uint64)
    for start, stop in runs(counts.indptr, 1 << 22):
        edges = counts.indptr[start : stop + 1]
        totals = np.zeros(edges[-1] - edges[0] + 1, np.uint64)
        np.cumsum(keys[counts.indices[edges[0] : edges[-1]]], out=totals[1:])
        sums[start:stop] = np.diff(totals[edges - edges[0]])
    order = np.argsort(sums, kind="stable")
    repeat = np.empty(len(sums), np.uint64)
    repeat[order] = np.arange(len(sums)) - np.searchsorted(sums[order], sums[order])
    return sums + repeat, ~np.isin(sums, sums[repeat > 0])


def _are_in_place(
    partner: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    ours: sparse.csr_array,
    theirs: sparse.csr_array,
) -> bool:
    """Say whether pairing the rest in order keeps the whole order and pairs only likes."""
    if len(rows) != len(columns):
        return False
    trial = partner.copy()
    trial[rows] = columns
    in_order = np.all(np.diff(trial[trial >= 0]) > 0)
    return bool(in_order and ours.multiply(theirs).sum(axis=1).min() >= _ALIKE_IN_PLACE)


def _nearest(ours: sparse.csr_array, theirs: sparse.csr_array, rare_words: int) -> np.ndarray:
    """Find each row's clear, unshared nearest row, among those that have one of its rare words."""
    found, cosine = np.full(ours.shape[0], -1), np.zeros(ours.shape[0])
    by_word = theirs.T.tocsr()
    present = with_data(ours, ours.data * (np.diff(by_word.indptr) > 0)[ours.indices])
    probes = largest(present, rare_words)
    work = np.concatenate([[0], np.cumsum(binary(probes) @ np.diff(by_word.indptr) + 500.0)])
    for start, stop in runs(work, 1 << 22):
        near = largest(probes[start:stop] @ by_word, 3)
        exact = ours[start + row_numbers(near)].multiply(theirs[near.indices]).sum(axis=1)
        near = with_data(near, np.asarray(exact, np.float32))
        first, rows = leaders(near), row_numbers(near)
        is_first = near.indices == first[rows]
        top, second = np.zeros(stop - start), np.zeros(stop - start)
        top[rows[is_first]] = near.data[is_first]
        # Equal cosines mean copies of one document, and any of them will do.
        np.maximum.at(second, rows, np.where(near.data < top[rows] - 1e-6, near.data, 0))
        found[start:stop] = np.where((top >= _ALIKE) & (top - second >= _LEAD), first, -1)
        cosine[start:stop] = top
    claims = np.zeros(theirs.shape[0] + 1)
    np.maximum.at(claims, found, cosine)
    return np.where(cosine >= claims[found] - 1e-6, found, -1)
