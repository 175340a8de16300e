"""θ for the user's texts: the host's own where it has one, and otherwise inferred."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Fitted, Matrix, TokenLists
from topiclabel_adapters.inference import fold_in
from topiclabel_adapters.notices import warn
from topiclabel_adapters.topics import BLOCK_CELLS, row_blocks
from topiclabel_plugins.common.arrays import (
    binary,
    dense,
    largest,
    pairs,
    row_numbers,
    runs,
    side_by_side,
)
from topiclabel_plugins.corpus import order_checks
from topiclabel_plugins.corpus.alignment import align
from topiclabel_plugins.corpus.record import PART_SIZE
from topiclabel_plugins.scenes.record import Scene

Mix = Callable[[Scene, int], sparse.csr_array]
_CELLS = 1 << 24


def room_for(texts: int) -> int:
    """Return how many topics to keep for each text: all, unless θ would be very large."""
    return max(8, _CELLS // max(1, texts))


def given(theta: Matrix, partner: np.ndarray | None = None) -> Mix:
    """Look θ up: in row ``partner[text]`` (-1 for none), or else in the text's own row."""

    def mix(scene: Scene, count: int) -> sparse.csr_array:
        rows = scene.rows if partner is None else partner[scene.rows]
        found = np.flatnonzero(rows >= 0)
        kept = _trimmed(row_blocks(theta[rows[found]]), count, theta.shape[1])
        return pairs(found, np.arange(len(found)), (len(rows), len(found))) @ kept

    return mix


def inferred(fitted: Fitted) -> Mix:
    """Infer θ from each text's own words."""

    def mix(scene: Scene, count: int) -> sparse.csr_array:
        assert fitted.phi is not None
        infer = fitted.infer or fold_in(fitted.phi)
        return _trimmed(_infer(infer, _term_counts(scene), scene), count, len(fitted.ids))

    return mix


def trained_on(fitted: Fitted, bags: sparse.csr_array) -> Fitted:
    """Give a host its training documents, unless it has kept them."""
    if fitted.theta is not None and (fitted.tokens is not None or fitted.bags is not None):
        return fitted
    assert fitted.phi is not None
    infer = fitted.infer or fold_in(fitted.phi)
    return replace(
        fitted, bags=bags, theta=fitted.theta or (lambda: map(infer, _blocks(bags, fitted)))
    )


def with_own_theta(scene: Scene, are_the_hosts: bool) -> Scene:
    """Pair each text with the host's θ for it, if the host has any."""
    fitted = scene.fitted
    if fitted.theta is None:
        return scene
    if are_the_hosts:
        return scene.with_theta(given(_hosts_theta(scene)))
    # The texts are counted while the host is read.
    hosts, counts = side_by_side(
        lambda: (_documents(scene), _hosts_theta(scene)), lambda: scene.counts
    )
    documents, theta = hosts
    if documents is None:
        return _in_order(scene, theta)
    order_checks.check_count(documents.shape[0], theta.shape[0])
    partner = align(counts, documents)
    strays = np.flatnonzero((partner < 0) & (np.diff(counts.indptr) > 0))
    if len(strays) > 0.01 * len(partner):
        warn(
            f"{len(strays):,} of the texts (the first is number {strays[0]}) are not among the "
            "model's documents, so they have no topic."
        )
    return scene.with_theta(given(theta, partner))


def _hosts_theta(scene: Scene) -> Matrix:
    """Read θ now, so that it still goes with φ if the model is trained further."""
    assert scene.fitted.theta is not None
    blocks, topics = scene.fitted.theta(), len(scene.ids)
    if (room := room_for(len(scene.corpus))) < topics:
        return _trimmed(blocks, room, topics)
    return np.concatenate([np.zeros((0, topics), "f4"), *map(dense, blocks)], dtype=np.float32)


def _in_order(scene: Scene, theta: Matrix) -> Scene:
    """With no documents to go by, the texts must be in θ's order; only empty ones may be extra."""
    is_filled, partner = np.diff(scene.counts.indptr) > 0, None
    if len(scene.corpus) != theta.shape[0] == is_filled.sum():
        partner = np.where(is_filled, np.cumsum(is_filled) - 1, -1)
    else:
        order_checks.check_count(len(scene.corpus), theta.shape[0])
    scene = scene.with_theta(given(theta, partner))
    order_checks.check_keywords(scene.counts, largest(scene.top, 20), scene.leading)
    return scene


def _documents(scene: Scene) -> sparse.csr_array | None:
    """Return the host's own documents, as counts of units."""
    fitted, parts = scene.fitted, scene.tie.vocabulary.parts
    if fitted.tokens is None:
        return None if fitted.bags is None else binary(fitted.bags) @ parts
    return sparse.vstack(list(_token_counts(fitted.tokens, parts)), format="csr")


def _token_counts(lists: TokenLists, parts: sparse.csr_array) -> Iterable[sparse.csr_array]:
    units = parts.copy()
    units.resize((len(lists.words), parts.shape[1]))
    for start, stop in runs(lists.starts, PART_SIZE):
        edges = lists.starts[start : stop + 1].astype(np.int64)
        ids = lists.ids[edges[0] : edges[-1]].astype(np.int32)
        arrays = (np.ones(len(ids), np.float32), ids, (edges - edges[0]).astype(np.int32))
        yield sparse.csr_array(arrays, shape=(stop - start, len(lists.words))) @ units


def _term_counts(scene: Scene) -> Iterable[sparse.csr_array]:
    """Yield the texts as the host would have counted them, part by part."""
    fitted, vocabulary, corpus = scene.fitted, scene.tie.vocabulary, scene.corpus
    # A vectorizer that was fed stems or lemmas would miss the written words.
    if fitted.vectorize is not None and corpus.kind == "text" and scene.tie.preparation == "plain":
        for part in corpus.parts():
            yield fitted.vectorize([part.text(number) for number in range(len(part))])
    elif vocabulary.is_plain and len(corpus.tokens) <= PART_SIZE:
        yield scene.counts
    else:
        for part in corpus.parts():
            if vocabulary.is_plain:
                yield part.word_matrix() @ scene.word_units
            else:
                stream = scene.word_units[part.word_ids]
                texts = part.document_ids[row_numbers(stream)]
                yield vocabulary.phrase_counts(stream.indices, texts, len(part))


def _blocks(counts: sparse.csr_array, fitted: Fitted) -> Iterable[sparse.csr_array]:
    step = max(1, BLOCK_CELLS // len(fitted.ids))
    return (counts[start : start + step] for start in range(0, counts.shape[0], step))


def _infer(
    infer: Callable[[sparse.csr_array], np.ndarray], parts: Iterable[sparse.csr_array], scene: Scene
) -> Iterable[Matrix]:
    for part in parts:
        for block in _blocks(part, scene.fitted):
            # A text with none of the model's words has no topic, rather than the prior's.
            yield infer(block) * (np.diff(block.indptr) > 0)[:, None]
            scene.progress.advance("Finding topics in texts", block.shape[0], len(scene.corpus))


def _trimmed(blocks: Iterable[Matrix], count: int, topics: int) -> sparse.csr_array:
    def trim(block: Matrix) -> sparse.csr_array:
        if count >= topics or (not isinstance(block, np.ndarray) and block.nnz <= block.shape[0]):
            return sparse.csr_array(block, dtype=np.float32)
        return largest(dense(block), count)

    empty = sparse.csr_array((0, topics), dtype=np.float32)
    return sparse.vstack([empty, *map(trim, blocks)], format="csr", dtype=np.float32)
