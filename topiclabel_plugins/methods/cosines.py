"""What the methods of Kou, Li and Baldwin (2015) share: chunks, cosines and the entropy filter."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Matrix
from topiclabel_adapters.topics import row_blocks
from topiclabel_plugins.candidates.chunks import NounPhrases
from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.candidates.tally import words_at
from topiclabel_plugins.common.arguments import check_number
from topiclabel_plugins.common.arrays import dense, pairs, with_data
from topiclabel_plugins.corpus.tokens import is_word
from topiclabel_plugins.methods.base import Ranking, Request
from topiclabel_plugins.methods.shortlists import ranked

MaxEntropy = float | Literal["auto"] | None
NO_CHUNK = "no theme: no chunk in its texts holds two of its top ten words"
DIFFUSE = "no theme: the topic's entropy is too high"


def ranked_by_cosine(
    request: Request, cosines: Callable[[Candidates], np.ndarray], max_entropy: MaxEntropy
) -> dict[int, Ranking]:
    """Rank the user's candidates or each topic's chunks, and mark meaningless topics."""
    candidates = (request.source or NounPhrases(per_topic=True)).candidates(request.scene)
    rankings = ranked(request, candidates, cosines)
    is_diffuse = too_diffuse(request.scene.phi, max_entropy)
    for topic, ranking in rankings.items():
        if is_diffuse[topic]:
            rankings[topic] = replace(ranking, reason=DIFFUSE)
        elif request.source is None and not candidates.open_to(topic).any():
            rankings[topic] = replace(ranking, reason=NO_CHUNK)
    return rankings


def words_of(candidates: Candidates) -> tuple[sparse.csr_array, list[str]]:
    """Return candidates × words, and those words in lower case, in the model or not."""
    scene = candidates.scene
    rows = np.array([c for c in range(len(candidates)) if c not in candidates.names], int)
    first = candidates.edges[rows]
    found = words_at(scene.corpus, candidates.starts[first], candidates.lengths[first]).tocoo()
    items = [
        (row, scene.corpus.words[word], count)
        for row, word, count in zip(rows[found.row], found.col, found.data, strict=True)
    ]
    split = zip(candidates.names, scene.split(list(candidates.names.values())), strict=True)
    items += [(row, word, 1) for row, words in split for word in words]
    index: dict[str, int] = {}
    cells = [(row, index.setdefault(w, len(index)), n) for row, w, n in items if is_word(w)]
    owners, columns, counts = np.array(cells, float).reshape(-1, 3).T
    return pairs(owners, columns, (len(candidates), len(index)), counts), list(index)


def check_max_entropy(value: Any) -> None:
    """Refuse what is not "auto", None or a number."""
    if value is not None and value != "auto":
        check_number("max_entropy", value)


def entropies(phi: Matrix) -> np.ndarray:
    """Return −Σ φ log φ for each topic, in nats."""

    def terms(p: np.ndarray) -> np.ndarray:
        return -p * np.log(np.where(p > 0, p, 1))

    if not isinstance(phi, np.ndarray):
        return dense(with_data(phi, terms(phi.data.astype(float))).sum(axis=1))
    return np.concatenate([terms(block).sum(axis=1, dtype=float) for block in row_blocks(phi)])


def too_diffuse(phi: Matrix, max_entropy: MaxEntropy) -> np.ndarray:
    """Say which topics have an entropy above a limit, which "auto" takes from the model."""
    if max_entropy is None:
        return np.zeros(phi.shape[0], bool)
    found = entropies(phi)
    if max_entropy != "auto":
        return found > max_entropy
    # Ratios of perplexity need no tuning to a corpus: over half that of all topics together, and
    # over twice that of the sharper ones.
    pooled = np.asarray(phi.sum(axis=0)).reshape(1, -1)
    whole = entropies(pooled / max(pooled.sum(), 1))[0]
    real = found[np.asarray(phi.sum(axis=1)) > 0]
    sharp = np.quantile(real, 0.25, method="lower") if len(real) else 0
    return found > max(whole - np.log(2), sharp + np.log(2))
